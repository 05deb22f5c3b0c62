#include "widgets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <glm/common.hpp>
#include <utility>

#include "text_table.hpp"

namespace weft::viewer {
namespace {

constexpr float labelShare = 0.4F;

/// Whether the pointer has been over the last widget for a moment.
bool pointerRests() {
  static vec2 widget;
  static int lastFrame = 0;
  static double since = 0;
  const bool moved = std::exchange(widget, Area::ofItem().start) != Area::ofItem().start;
  const bool left = std::exchange(lastFrame, ImGui::GetFrameCount()) + 1 < ImGui::GetFrameCount();
  if (moved || left) since = ImGui::GetTime();
  return ImGui::GetTime() - since > 0.35;
}

void drawIcon(Icon icon, vec2 center, ImU32 color) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto at = [&](float x, float y) { return im(center + vec2(px(x), px(y))); };
  if (icon == Icon::Play) list.AddTriangleFilled(at(-4, -6), at(6, 0), at(-4, 6), color);
  if (icon == Icon::Pause) {
    list.AddRectFilled(at(-5, -5), at(-2, 5), color);
    list.AddRectFilled(at(2, -5), at(5, 5), color);
  }
  if (icon == Icon::Close) {
    list.AddLine(at(-4, -4), at(4, 4), color, px(15) / 10);
    list.AddLine(at(-4, 4), at(4, -4), color, px(15) / 10);
  }
}

}  // namespace

Area Area::ofItem() {
  return {fromIm(ImGui::GetItemRectMin()), fromIm(ImGui::GetItemRectSize())};
}

std::string shapeText(const TextureShape& shape) {
  std::string words =
      fmt::format("{}, {}×{}", infoOf(shape.format).name, shape.size.width, shape.size.height);
  if (shape.depth > 0) words += fmt::format("×{}", shape.depth);
  if (shape.layers > 1) words += fmt::format(", {} layers", shape.layers);
  if (shape.mips > 1) words += fmt::format(", {} mips", shape.mips);
  return words;
}

std::string millisecondsText(std::optional<double> time) {
  return time ? fmt::format("{:.{}f} ms", *time, *time < 10 ? 2 : 1) : "";
}

void text(std::string_view words, ImU32 color) {
  ImGui::PushStyleColor(ImGuiCol_Text, color);
  ImGui::TextUnformatted(std::string(words).c_str());
  ImGui::PopStyleColor();
}

void wrappedText(std::string_view words, ImU32 color, float width) {
  ImGui::PushTextWrapPos(width > 0 ? ImGui::GetCursorPosX() + width : 0);
  text(words, color);
  ImGui::PopTextWrapPos();
}

void heading(std::string_view words) {
  ImGui::Dummy({0, px(4)});
  ImGui::PushFont(headingFont());
  text(words);
  ImGui::PopFont();
}

void textIn(const Area& area, std::string_view words, ImU32 color, float align) {
  std::string line = app::oneLine(std::string(words));
  if (ImGui::CalcTextSize(line.c_str()).x > area.size.x) {
    const char* rest = nullptr;
    ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), area.size.x - ImGui::CalcTextSize("…").x,
                                    0, line.c_str(), nullptr, &rest);
    line = std::string(line.c_str(), rest) + "…";
  }
  const vec2 spare = area.size - fromIm(ImGui::CalcTextSize(line.c_str()));
  const vec2 start = area.start + vec2(align * std::max(spare.x, 0.0F), spare.y / 2);
  ImGui::GetWindowDrawList()->AddText(im(glm::floor(start)), color, line.c_str());
}

void tooltip(std::string_view words) {
  if (words.empty() || !ImGui::IsItemHovered() || ImGui::IsItemActive() || !pointerRests()) return;
  ImGui::BeginTooltip();
  wrappedText(words, colors::text, px(340));
  ImGui::EndTooltip();
}

void label(std::string_view words, ImU32 color) {
  const float width = std::floor(labelShare * ImGui::GetContentRegionAvail().x);
  ImGui::Dummy({width, ImGui::GetFrameHeight()});
  textIn(Area::ofItem(), words, color);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-FLT_MIN);
}

void fact(std::string_view name, std::string_view value) {
  const float start = ImGui::GetCursorPosX() + ImGui::GetStyle().ItemSpacing.x +
                      std::floor(labelShare * ImGui::GetContentRegionAvail().x);
  text(name, colors::dim);
  ImGui::SameLine(start);
  wrappedText(value);
}

std::optional<std::size_t> dropDown(const char* id, const std::vector<std::string>& names,
                                    std::size_t current) {
  const Area box{fromIm(ImGui::GetCursorScreenPos()),
                 {ImGui::CalcItemWidth(), ImGui::GetFrameHeight()}};
  std::optional<std::size_t> chosen;
  if (ImGui::BeginCombo(id, "", ImGuiComboFlags_HeightLarge | ImGuiComboFlags_NoArrowButton)) {
    for (std::size_t index = 0; index < names.size(); ++index) {
      ImGui::PushID(static_cast<int>(index));
      if (ImGui::Selectable("", index == current) && index != current) chosen = index;
      if (index == current) ImGui::SetItemDefaultFocus();
      ImGui::SameLine(0, 0);
      text(app::oneLine(names[index]));
      ImGui::PopID();
    }
    ImGui::EndCombo();
  }
  textIn({box.start + vec2(px(8), 0), box.size - vec2(px(30), 0)}, names.at(current));
  const vec2 tip(box.end().x - px(13), box.start.y + box.size.y / 2 + px(3));
  ImGui::GetWindowDrawList()->AddTriangleFilled(
      im(tip + vec2(-px(4), -px(5))), im(tip + vec2(px(4), -px(5))), im(tip), colors::dim);
  return chosen;
}

std::optional<std::size_t> segments(const char* id, const std::vector<std::string>& names,
                                    std::size_t current, float width) {
  if (width == 0) width = ImGui::GetContentRegionAvail().x;
  const Area all{fromIm(ImGui::GetCursorScreenPos()), {width, ImGui::GetFrameHeight()}};
  const float each = std::max(width / static_cast<float>(names.size()), 1.0F);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(im(all.start), im(all.end()), colors::field, px(4));
  std::optional<std::size_t> chosen;
  ImGui::PushID(id);
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (index > 0) ImGui::SameLine(0, 0);
    if (ImGui::InvisibleButton(names[index].c_str(), {each, all.size.y})) chosen = index;
    const Area part = Area::ofItem();
    if (index == current)
      list.AddRectFilled(im(part.start), im(part.end()), colors::pressed, px(4));
    const bool lit = index == current || ImGui::IsItemHovered();
    textIn(part, names[index], lit ? colors::text : colors::dim, 0.5F);
  }
  ImGui::PopID();
  return chosen;
}

bool iconButton(const char* id, Icon icon, std::string_view hint) {
  const float side = ImGui::GetFrameHeight();
  const bool clicked = ImGui::InvisibleButton(id, {side, side});
  const Area area = Area::ofItem();
  const bool lit = ImGui::IsItemHovered();
  if (lit) {
    ImGui::GetWindowDrawList()->AddRectFilled(im(area.start), im(area.end()), colors::hovered,
                                              px(4));
  }
  drawIcon(icon, area.start + area.size / 2.0F,
           lit || icon != Icon::Close ? colors::text : colors::dim);
  tooltip(hint);
  return clicked;
}

void beginOverlay(const char* id, vec2 place, vec2 pivot, float width, ImU32 color) {
  ImGui::SetNextWindowPos(im(place), ImGuiCond_Always, im(pivot));
  ImGui::SetNextWindowSize({width, 0});
  ImGui::PushStyleColor(ImGuiCol_WindowBg, color);
  ImGui::Begin(id, nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoFocusOnAppearing |
                   (width == 0 ? ImGuiWindowFlags_NoInputs : 0));
  ImGui::PopStyleColor();
}

bool pressed(int key, bool withControl) {
  const ImGuiIO& io = ImGui::GetIO();
  return io.KeyCtrl == withControl && (withControl || !io.WantTextInput) &&
         ImGui::IsKeyPressed(key, false);
}

}  // namespace weft::viewer
