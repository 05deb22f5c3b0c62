#include "conditions.hpp"

#include <fmt/core.h>

#include "text_table.hpp"

namespace weft::app {

double Conditions::renderScale() const {
  return static_cast<double>(frame.renderSize.width) / frame.outputSize.width;
}

std::vector<std::string> Conditions::enabledModules() const {
  std::vector<std::string> types;
  for (const ModuleStatus& module : frame.modules) {
    if (module.enabled) types.push_back(module.type);
  }
  return types;
}

std::string toText(const Conditions& conditions) {
  const FrameReport& frame = conditions.frame;
  TextTable table("ll");
  table.add({"Adapter", conditions.adapter.name});
  table.add({"Size", fmt::format("{} [{}]", sizeText(frame.outputSize), tag::authored)});
  table.add({"Render scale", fmt::format("{:.3g}, at {} [{}]", conditions.renderScale(),
                                         sizeText(frame.renderSize), tag::derived)});
  table.add({"Modules", joined(conditions.enabledModules())});
  table.add(
      {"Statistic", fmt::format("{} of {} frames, after {} to warm up [{}]", Conditions::statistic,
                                conditions.frames, conditions.warmUp, tag::authored)});
  return table.text();
}

}  // namespace weft::app
