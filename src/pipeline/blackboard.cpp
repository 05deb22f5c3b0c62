#include <fmt/core.h>

#include <algorithm>
#include <weft/core/error.hpp>
#include <weft/pipeline/blackboard.hpp>

namespace weft {

void Blackboard::clear() {
  entries_.clear();
  arena_.reset();
  enter(0, {});
}

void Blackboard::enter(std::uint32_t place, std::span<const Read> reads) {
  place_ = place;
  reads_ = reads;
}

void Blackboard::publish(Name key, const std::type_info& type, const void* value) {
  static_cast<void>(newest(key, type));
  key.text = arena_.copy(key.text);
  entries_.push_back({key, place_, &type, value});
}

std::vector<Blackboard::Publication> Blackboard::unseen() const {
  std::vector<Publication> found;
  for (const Entry& entry : entries_) {
    if (!entry.seen) found.push_back({entry.key, entry.place});
  }
  return found;
}

const void* Blackboard::find(Name key, const std::type_info& type) const {
  const Entry* entry = newest(key, type);
  if (entry == nullptr) return nullptr;
  // Its module's earlier values went into it.
  for (const Entry& other : entries_) {
    if (other.key == key && other.place == entry->place && other.place != place_) other.seen = true;
  }
  return entry->value;
}

const Blackboard::Entry* Blackboard::newest(Name key, const std::type_info& type) const {
  const bool wantsFinal = std::ranges::any_of(reads_, [&](const Read& read) {
    return read.resource == key && read.version == Read::Version::Final;
  });
  const Entry* found = nullptr;
  for (const Entry& entry : entries_) {
    if (entry.key != key) continue;
    if (*entry.type != type) {
      throw Error(ErrorCode::InvalidArgument,
                  fmt::format("two keys named '{}' differ in type", key.text),
                  {.resource = std::string(key.text), .remedy = "give each a name of its own"});
    }
    const bool visible = wantsFinal || entry.place <= place_;
    if (visible && (found == nullptr || entry.place >= found->place || entry.place == place_)) {
      found = &entry;
    }
  }
  return found;
}

void Blackboard::throwMissing(Name key) {
  throw Error(
      ErrorCode::MissingWriter, fmt::format("no module has published '{}'", key.text),
      {.resource = std::string(key.text),
       .remedy = "list it in the module's reads, so that its producer runs, and runs first"});
}

}  // namespace weft
