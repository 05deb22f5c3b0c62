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
  static_cast<void>(find(key, type));
  entries_.push_back({key.hash, place_, &type, value});
}

const void* Blackboard::find(Name key, const std::type_info& type) const {
  const bool wantsFinal = std::ranges::any_of(reads_, [&](const Read& read) {
    return read.resource == key && read.version == Read::Version::Final;
  });
  const Entry* newest = nullptr;
  for (const Entry& entry : entries_) {
    if (entry.key != key.hash) continue;
    if (*entry.type != type) {
      throw Error(ErrorCode::InvalidArgument,
                  fmt::format("two keys named '{}' differ in type", key.text),
                  {.resource = std::string(key.text), .remedy = "give each a name of its own"});
    }
    const bool visible = wantsFinal || entry.place <= place_;
    if (visible && (newest == nullptr || entry.place >= newest->place || entry.place == place_))
      newest = &entry;
  }
  return newest != nullptr ? newest->value : nullptr;
}

void Blackboard::throwMissing(Name key) {
  throw Error(
      ErrorCode::MissingWriter, fmt::format("no module has published '{}'", key.text),
      {.resource = std::string(key.text),
       .remedy = "list it in the module's reads, so that its producer runs, and runs first"});
}

}  // namespace weft
