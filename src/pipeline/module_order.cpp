#include <fmt/core.h>

#include <algorithm>
#include <weft/core/error.hpp>
#include <weft/core/ordering.hpp>
#include <weft/pipeline/module_order.hpp>

namespace weft {
namespace {

constexpr std::uint32_t none = ~0U;

class Dependencies {
 public:
  explicit Dependencies(std::span<const ModuleUse> modules) : modules_(modules) {
    for (std::uint32_t place = 0; place < modules.size(); ++place) {
      const std::vector<Read>& reads = desc(place).reads;
      for (const Read& read : reads) {
        const bool required = std::ranges::count(modules[place].requirements, read.resource) != 0;
        add(place, {read.resource, read.version, read.optional && !required});
      }
      for (const Name key : modules[place].requirements) {
        if (std::ranges::count(reads, key, &Read::resource) == 0) add(place, {key});
      }
    }
  }

  [[nodiscard]] std::vector<std::uint32_t> order() const {
    Ordering ordering = orderStably(modules_.size(), edges_);
    if (ordering.cycle.empty()) return std::move(ordering.order);
    std::string steps;
    for (const Edge& edge : ordering.cycle) {
      steps += fmt::format("{}'{}' reads '{}' from '{}'", steps.empty() ? "" : ", ",
                           desc(edge.after).type, keys_[edge.reason].text, desc(edge.before).type);
    }
    const Edge& first = ordering.cycle.front();
    throw fault(ErrorCode::Cycle, first.after, keys_[first.reason],
                "modules form a cycle: " + steps,
                "make one of the final reads current, or read that value from history");
  }

  void checkWrites(Name sink) const {
    for (std::uint32_t place = 0; place < modules_.size(); ++place) {
      for (const Name key : desc(place).creates) {
        const std::uint32_t earlier = lastWriter(key, place, none);
        if (earlier == none) continue;
        throw fault(ErrorCode::ConflictingWriters, earlier, key,
                    fmt::format("it writes '{}' before '{}' makes that from nothing", key.text,
                                desc(place).type),
                    fmt::format("insert it after '{0}', or replace '{0}'", desc(place).type));
      }
      const std::vector<Name>& written = desc(place).writes;
      const auto isTooLate = [&](Name key) {
        return key != sink && lastConsumer(place, key) != nullptr;
      };
      if (!written.empty() && desc(place).creates.empty() &&
          std::ranges::all_of(written, isTooLate)) {
        throw tooLate(place, written.front());
      }
    }
  }

 private:
  [[nodiscard]] const ModuleDesc& desc(std::uint32_t place) const { return *modules_[place].desc; }

  [[nodiscard]] std::uint32_t lastWriter(Name key, std::size_t before, std::uint32_t except) const {
    for (auto place = static_cast<std::uint32_t>(before); place-- > 0;) {
      if (place != except && writes(desc(place), key)) return place;
    }
    return none;
  }

  void add(std::uint32_t place, const Read& read) {
    const Name key = read.resource;
    const std::uint32_t last = lastWriter(key, modules_.size(), place);
    const std::uint32_t writer =
        read.version == Read::Version::Final ? last : lastWriter(key, place, none);
    if (writer != none) {
      edges_.push_back({writer, place, static_cast<std::uint32_t>(keys_.size())});
      keys_.push_back(key);
    } else if (!read.optional) {
      throw fault(ErrorCode::MissingWriter, place, key,
                  fmt::format("it reads '{}', which no enabled module {}writes", key.text,
                              last == none ? "" : "before it "),
                  last == none ? "check the name, add or enable a module that does, or make the "
                                 "read optional; for an effect's own texture, set it"
                               : fmt::format("insert it after '{}', or read the final version",
                                             desc(last).type));
    }
  }

  /// If nothing reads the module's write of a key, the read that took an earlier one for good.
  [[nodiscard]] const Edge* lastConsumer(std::uint32_t place, Name key) const {
    if (lastWriter(key, modules_.size(), none) != place) return nullptr;
    const Edge* consumed = nullptr;
    for (const Edge& edge : edges_) {
      if (keys_[edge.reason] != key) continue;
      if (edge.before == place) return nullptr;
      if (!writes(desc(edge.after), key)) consumed = &edge;
    }
    return consumed;
  }

  [[nodiscard]] Error tooLate(std::uint32_t place, Name key) const {
    const Edge* consumed = lastConsumer(place, key);
    return fault(
        ErrorCode::ConflictingWriters, place, key,
        fmt::format(
            "its '{}' never reaches the output, since '{}' has already read what '{}' wrote",
            key.text, desc(consumed->after).type, desc(consumed->before).type),
        fmt::format("insert it before '{}'", desc(consumed->after).type));
  }

  [[nodiscard]] Error fault(ErrorCode code, std::uint32_t place, Name key, std::string cause,
                            std::string remedy) const {
    return {code,
            std::move(cause),
            {.module = desc(place).type,
             .resource = std::string(key.text),
             .remedy = std::move(remedy)}};
  }

  std::span<const ModuleUse> modules_;
  std::vector<Edge> edges_;
  std::vector<Name> keys_;
};

}  // namespace

bool writes(const ModuleDesc& module, Name key) {
  return std::ranges::count(module.writes, key) + std::ranges::count(module.creates, key) != 0;
}

std::vector<std::uint32_t> orderModules(std::span<const ModuleUse> modules, Name sink) {
  const Dependencies dependencies(modules);
  dependencies.checkWrites(sink);
  return dependencies.order();
}

void checkUndeclaredWrites(std::span<const ModuleUse> modules, const Blackboard& blackboard) {
  for (const Blackboard::Publication& lost : blackboard.unseen()) {
    if (lost.place >= modules.size() || writes(*modules[lost.place].desc, lost.key)) continue;
    const auto rival = std::ranges::find_if(
        modules, [&](const ModuleUse& other) { return writes(*other.desc, lost.key); });
    if (rival == modules.end()) continue;
    throw Error(ErrorCode::UndeclaredAccess,
                fmt::format("nothing reads the '{}' that it publishes, which '{}' writes too",
                            lost.key.text, rival->desc->type),
                {.module = modules[lost.place].desc->type,
                 .resource = std::string(lost.key.text),
                 .remedy = "list it in the module's writes"});
  }
}

}  // namespace weft
