#include "graph_panel.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "module_switch.hpp"
#include "text_table.hpp"
#include "widgets.hpp"

namespace weft::viewer {
namespace {

using declared::Kind;
using declared::Lifetime;

/// A row of a name, room for a bar, and a figure.
struct Row {
  bool clicked = false;
  Area bar{};

  Row(std::size_t id, bool selected, std::string_view name, std::string_view figure, ImU32 color) {
    const Area all{fromIm(ImGui::GetCursorScreenPos()),
                   {ImGui::GetContentRegionAvail().x - px(4), ImGui::GetTextLineHeight()}};
    ImGui::PushID(static_cast<int>(id));
    clicked = ImGui::Selectable("", selected);
    ImGui::PopID();
    const float nameWidth = std::floor(0.52F * all.size.x);
    textIn({all.start, {nameWidth - px(6), all.size.y}}, name, color);
    textIn(all, figure, colors::dim, 1);
    bar = {all.start + vec2(nameWidth, px(5)), all.size - vec2(nameWidth + px(70), px(10))};
  }

  /// From and to fractions of the room.
  void fill(double from, double to, ImU32 color) const {
    const float start = std::floor(bar.start.x + static_cast<float>(from) * bar.size.x);
    const float end = std::max(bar.start.x + static_cast<float>(to) * bar.size.x, start + px(2));
    ImGui::GetWindowDrawList()->AddRectFilled({start, bar.start.y}, {end, bar.end().y}, color,
                                              px(2));
  }
};

bool isViewable(const GraphReport::Resource& resource) {
  return resource.kind == Kind::Texture && resource.name != TextureTap::typeName;
}

bool isShown(const Session& session, const TextureChoice& choice) {
  const std::optional<TextureChoice>& shown = session.tap().choice();
  return shown && shown->name == choice.name && shown->occurrence == choice.occurrence &&
         shown->afterPass == choice.afterPass;
}

void toggle(Session& session, const TextureChoice& choice) {
  session.showTexture(isShown(session, choice) ? std::nullopt : std::optional(choice));
}

void drawModules(Session& session, const GraphReport& report, const SteadyTimes& times) {
  std::size_t id = 0;
  for (const ModuleSwitch& module : moduleSwitches(session)) {
    std::optional<double> time;
    for (std::size_t index = 0; index < report.passes.size(); ++index) {
      if (report.passes[index].module != module.status.type || !times.pass(index)) continue;
      time = time.value_or(0) + *times.pass(index);
    }
    ImGui::PushID(static_cast<int>(id++));
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {px(1), px(1)});
    if (bool on = module.on; ImGui::Checkbox("##on", &on)) module.flip(session);
    tooltip(module.status.disabledBy.empty() ? "" : "Off with " + module.status.disabledBy);
    ImGui::SameLine();
    ImGui::Dummy({ImGui::GetContentRegionAvail().x - px(4), ImGui::GetFrameHeight()});
    ImGui::PopStyleVar();
    ImGui::PopID();
    const Area row = Area::ofItem();
    const bool idle = module.on && !module.status.enabled;
    textIn({row.start, row.size - vec2(px(72), 0)}, module.status.type,
           module.status.enabled ? colors::text : colors::dim);
    textIn(row, idle ? "not needed" : millisecondsText(time), colors::dim, 1);
    tooltip(app::joined(module.status.notes, "\n"));
  }
}

std::string describe(const GraphReport& report, const GraphReport::Pass& pass) {
  std::string description = fmt::format("{}, of {}", pass.name, pass.module);
  if (pass.culled) description += "\nCulled: " + pass.cullReason;
  for (const bool writes : {false, true}) {
    std::vector<std::string> names;
    for (const GraphReport::Access& access : pass.accesses) {
      const std::string& name = report.resources[access.resource].name;
      if (access.writes == writes && std::ranges::count(names, name) == 0) names.push_back(name);
    }
    if (!names.empty()) description += (writes ? "\nWrites " : "\nReads ") + app::joined(names);
  }
  return description;
}

/// The first texture that it writes, as it leaves that.
std::optional<TextureChoice> resultOf(const GraphReport& report, const GraphReport::Pass& pass) {
  for (const GraphReport::Access& access : pass.accesses) {
    if (!access.writes || !isViewable(report.resources[access.resource])) continue;
    TextureChoice choice = TextureChoice::of(report, access.resource);
    choice.afterPass = pass.name;
    return choice;
  }
  return std::nullopt;
}

void drawPasses(Session& session, const GraphReport& report, const SteadyTimes& times) {
  double longest = 1e-9;
  for (std::size_t index = 0; index < report.passes.size(); ++index) {
    longest = std::max(longest, times.pass(index).value_or(0));
  }
  for (std::size_t index = 0; index < report.passes.size(); ++index) {
    const GraphReport::Pass& pass = report.passes[index];
    const std::optional<TextureChoice> result = resultOf(report, pass);
    const std::optional<double> time = times.pass(index);
    const Row row(index, result && isShown(session, *result), pass.name,
                  pass.culled ? "culled" : millisecondsText(time),
                  result && !pass.culled ? colors::text : colors::dim);
    if (time) row.fill(0, *time / longest, colors::accent);
    if (ImGui::IsItemHovered()) tooltip(describe(report, pass));
    if (row.clicked && result) toggle(session, *result);
  }
}

std::string describe(const GraphReport& report, const GraphReport::Resource& resource) {
  std::vector<std::string> lines{
      resource.name, resource.kind == Kind::Texture ? shapeText(resource.shape) : "A buffer"};
  if (!resource.domain.empty()) lines.push_back(resource.domain);
  lines.push_back(fmt::format("From {} to {}", report.passes[*resource.first].name,
                              report.passes[*resource.last].name));
  if (resource.lifetime == Lifetime::History) lines.emplace_back("Kept between frames");
  if (resource.lifetime == Lifetime::External) lines.emplace_back("Imported");
  std::vector<std::string> sharers;
  for (const GraphReport::Resource& other : report.resources) {
    if (other.slot && other.slot == resource.slot && &other != &resource)
      sharers.push_back(other.name);
  }
  if (!sharers.empty()) lines.push_back("Shares its memory with " + app::joined(sharers));
  return app::joined(lines, "\n");
}

void drawResources(Session& session, const GraphReport& report, Kind kind) {
  constexpr std::array lifetimeColors{colors::accent, colors::history, colors::dim};
  const auto passes =
      static_cast<double>(std::ranges::count(report.passes, false, &GraphReport::Pass::culled));
  for (std::size_t index = 0; index < report.resources.size(); ++index) {
    const GraphReport::Resource& resource = report.resources[index];
    if (resource.kind != kind || !resource.first) continue;
    const bool viewable = isViewable(resource);
    const TextureChoice choice = TextureChoice::of(report, index);
    const Row row(index, viewable && isShown(session, choice), resource.name,
                  app::bytesText(resource.bytes), viewable ? colors::text : colors::dim);
    row.fill(0, 1, colors::field);
    row.fill(*resource.first / passes, (*resource.last + 1) / passes,
             lifetimeColors.at(static_cast<std::size_t>(resource.lifetime)));
    if (ImGui::IsItemHovered()) tooltip(describe(report, resource));
    if (row.clicked && viewable) toggle(session, choice);
  }
}

void drawLifetimes(Session& session, const GraphReport& report) {
  text("Transient", colors::accent);
  ImGui::SameLine();
  text("History", colors::history);
  ImGui::SameLine();
  text("Imported", colors::dim);
  heading("Textures");
  drawResources(session, report, Kind::Texture);
  heading("Buffers");
  drawResources(session, report, Kind::Buffer);
}

}  // namespace

void SteadyTimes::update(const Session& session) {
  std::optional<GpuTimes> times = session.view().gpuTimes(true);
  if (!times || std::exchange(run_, times->run) == times->run) return;
  const auto blend = [](double before, double now) { return before + 0.2 * (now - before); };
  if (std::ranges::equal(passes_, times->passes, {}, &GpuTimes::Pass::name,
                         &GpuTimes::Pass::name)) {
    times->milliseconds = blend(frame_.value_or(0), times->milliseconds);
    for (std::size_t index = 0; index < passes_.size(); ++index) {
      double& time = times->passes[index].milliseconds;
      time = blend(passes_[index].milliseconds, time);
    }
  }
  frame_ = times->milliseconds;
  passes_ = std::move(times->passes);
}

std::optional<double> SteadyTimes::pass(std::size_t index) const {
  return index < passes_.size() ? std::optional(passes_[index].milliseconds) : std::nullopt;
}

void GraphPanel::draw(Session& session, const SteadyTimes& times) {
  // A click draws a frame, which replaces the session's report.
  const FrameReport frame = session.report();
  const GraphReport& report = *frame.graph;
  page_ = segments("page", {"Modules", "Passes", "Resources"}, page_).value_or(page_);
  const std::array<std::string, 3> summaries{
      "Switch any on or off.", "Click a pass to see what it draws.",
      fmt::format("{}: {} transient, {} history", app::bytesText(frame.residentBytes()),
                  app::bytesText(report.transientBytes), app::bytesText(frame.historyBytes))};
  text(summaries.at(page_), colors::dim);
  ImGui::Separator();
  ImGui::BeginChild(static_cast<ImGuiID>(page_ + 1));
  ImGui::Dummy({0, 0});
  if (page_ == 0) drawModules(session, report, times);
  if (page_ == 1) drawPasses(session, report, times);
  if (page_ == 2) drawLifetimes(session, report);
  ImGui::EndChild();
}

}  // namespace weft::viewer
