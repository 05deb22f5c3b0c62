#include "signals.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "text_table.hpp"

namespace weft::app {
namespace {

using declared::Kind;
using declared::Lifetime;

/// The modules whose passes write and read a resource, in order of first use.
struct Users {
  std::vector<std::string> writers;
  std::vector<std::string> readers;
};

void addOnce(std::vector<std::string>& list, const std::string& word) {
  if (std::ranges::count(list, word) == 0) list.push_back(word);
}

std::string switchOf(const FrameReport& frame, const std::string& type) {
  const auto module = std::ranges::find(frame.modules, type, &ModuleStatus::type);
  return module == frame.modules.end() ? "" : module->disabledBy;
}

std::string howToDisable(const FrameReport& frame, const GraphReport::Resource& resource,
                         const Users& users) {
  if (users.writers.empty() && users.readers.empty()) return "already unused";
  if (resource.output && resource.lifetime == Lifetime::External) return "always needed";
  const std::string& owner = (users.writers.empty() ? users.readers : users.writers).front();
  if (owner.empty()) return "always needed";
  if (std::string own = switchOf(frame, owner); !own.empty()) return own;

  // A signal that only optional modules read is there because they ask for it.
  std::vector<std::string> switches;
  for (const std::string& reader : users.readers) addOnce(switches, switchOf(frame, reader));
  if (!switches.empty() && std::ranges::count(switches, "") == 0) return joined(switches, " and ");
  return fmt::format("remove module {}", owner);
}

std::string formatOf(const GraphReport::Resource& resource) {
  if (resource.kind == Kind::Texture) return std::string(infoOf(resource.shape.format).name);
  return resource.kind == Kind::Buffer ? "buffer" : "token";
}

std::string lifetimeOf(const GraphReport::Resource& resource) {
  if (resource.lifetime == Lifetime::Transient) return "transient";
  return resource.lifetime == Lifetime::History ? "history" : "external";
}

}  // namespace

std::vector<Signal> signalsOf(const FrameReport& frame) {
  const GraphReport& graph = *frame.graph;
  std::vector<Signal> signals(graph.resources.size());
  std::vector<Users> users(signals.size());
  for (const GraphReport::Pass& pass : graph.passes) {
    if (pass.culled) continue;
    for (const GraphReport::Access& access : pass.accesses) {
      if (access.writes) {
        addOnce(signals[access.resource].producers, pass.name);
        addOnce(users[access.resource].writers, pass.module);
      }
      if (consumes(access)) {
        addOnce(signals[access.resource].consumers, pass.name);
        addOnce(users[access.resource].readers, pass.module);
      }
    }
  }
  for (std::size_t index = 0; index < signals.size(); ++index) {
    const GraphReport::Resource& resource = graph.resources[index];
    signals[index].format = formatOf(resource);
    signals[index].lifetime = lifetimeOf(resource);
    signals[index].disabledBy = howToDisable(frame, resource, users[index]);
  }
  return signals;
}

}  // namespace weft::app
