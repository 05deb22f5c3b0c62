#include "layout.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <fmt/core.h>
#include <imgui_internal.h>

#include <algorithm>
#include <filesystem>

#include "scene_panel.hpp"
#include "timeline_bar.hpp"

namespace weft::viewer {
namespace {

void drawWelcome(const Area& area) {
  beginOverlay("welcome", area.start + area.size / 2.0F, {0.5F, 0.5F});
  ImGui::PushFont(headingFont());
  text("Drop a .gltf or .glb file here");
  ImGui::PopFont();
  ImGui::End();
}

}  // namespace

void Layout::draw(std::optional<double> seconds) {
  takeKeys();
  const vec2 window = fromIm(ImGui::GetIO().DisplaySize);
  const float side = hidden_ ? 0 : std::min(px(panelWidth), window.x - 1);
  const Area picture{{0, 0}, window - vec2(side, 0)};
  viewport_.draw(session_, ui_, picture, seconds, !hidden_);
  times_.update(session_);
  if (!hidden_) {
    drawPanel({{picture.size.x, 0}, {side, window.y}}, picture);
    drawTimelineBar(session_, picture);
  }
  if (session_.state().options.scene.empty() && !reloader_.isLoading()) drawWelcome(picture);
  drawProblems(picture);
  drawMessages(picture);
  saving_.draw(session_);
  if (pressed(GLFW_KEY_ESCAPE)) ImGui::ClosePopupsExceptModals();
}

std::string Layout::sceneName() const {
  const std::string& path = session_.state().options.scene;
  return path.empty() ? "No scene" : std::filesystem::path(path).filename().string();
}

void Layout::takeKeys() {
  if (pressed(GLFW_KEY_Q, true)) quit_ = true;
  if (ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) return;
  takeTimelineKeys(session_);
  if (pressed(GLFW_KEY_H)) hidden_ = !hidden_;
  if (pressed(GLFW_KEY_P)) saveScreenshot(session_);
  if (pressed(GLFW_KEY_S, true)) saving_.open(session_);
  for (const Tab tab : {SceneTab, SettingsTab, GraphTab}) {
    if (pressed(GLFW_KEY_1 + tab)) tab_ = tab;
  }
  if (pressed(GLFW_KEY_F, true)) {
    hidden_ = false;
    tab_ = SettingsTab;
    settings_.focusSearch();
  }
}

void Layout::drawPanel(const Area& area, const Area& picture) {
  ImGui::SetNextWindowPos(im(area.start));
  ImGui::SetNextWindowSize(im(area.size));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
  ImGui::Begin("panel", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBringToFrontOnFocus);
  ImGui::PopStyleVar();

  ImGui::Dummy({ImGui::GetContentRegionAvail().x - px(98), ImGui::GetFrameHeight()});
  ImGui::PushFont(headingFont());
  textIn(Area::ofItem(), sceneName());
  ImGui::PopFont();
  tooltip(session_.state().options.scene);
  ImGui::SameLine();
  if (ImGui::Button("Screenshot", {px(90), 0})) saveScreenshot(session_);
  tab_ = segments("tab", {"Scene", "Settings", "Graph"}, tab_).value_or(tab_);

  const bool showsTexture = session_.tap().choice().has_value();
  ImGui::BeginChild("page", {0, -px(26) - (showsTexture ? textureControlsHeight_ : 0)}, false,
                    ImGuiWindowFlags_NoScrollbar);
  if (tab_ == SceneTab) drawScenePanel(session_, reloader_);
  if (tab_ == SettingsTab) settings_.draw(session_, saving_);
  if (tab_ == GraphTab) graph_.draw(session_, times_);
  ImGui::EndChild();
  if (showsTexture && session_.tap().choice()) {
    const float top = ImGui::GetCursorPosY();
    ImGui::Separator();
    viewport_.textureView().drawControls(session_, picture);
    textureControlsHeight_ = ImGui::GetCursorPosY() - top;
  }
  ImGui::Separator();
  drawStatus();
  ImGui::End();
}

void Layout::drawStatus() {
  ImGui::Dummy({ImGui::GetContentRegionAvail().x, ImGui::GetTextLineHeight()});
  const Area line = Area::ofItem();
  const bool idle = session_.hasConverged() && !reloader_.isLoading();
  const char* activity = idle ? "Idle" : "Drawing";
  ImGui::GetWindowDrawList()->AddCircleFilled(im(line.start + vec2(px(4), line.size.y / 2)), px(4),
                                              idle ? colors::good : colors::accent);
  textIn({line.start + vec2(px(16), 0), line.size}, reloader_.isLoading() ? "Loading" : activity,
         colors::dim);
  const Size size = session_.report().renderSize;
  textIn(line,
         fmt::format("{}×{}    {}", size.width, size.height, millisecondsText(times_.frame())),
         colors::dim, 1);
  tooltip("The frame's size and GPU time, on " + session_.device().adapter().name);
}

void Layout::drawProblems(const Area& area) {
  const std::map<std::string, std::string> problems = session_.notices.problems();
  if (problems.empty()) return;
  beginOverlay("problems", {area.end().x - px(12), area.start.y + px(12)}, {1, 0},
               std::clamp(area.size.x - px(24), px(120), px(560)), colors::errorPanel);
  for (const auto& [topic, message] : problems) {
    const float width = ImGui::GetContentRegionAvail().x - px(32);
    ImGui::AlignTextToFramePadding();
    wrappedText(message, colors::text, width);
    ImGui::SameLine(width + px(20));
    if (iconButton(topic.c_str(), Icon::Close, "Dismiss")) session_.notices.resolve(topic);
  }
  ImGui::End();
}

void Layout::drawMessages(const Area& area) {
  const std::vector<std::string> messages = session_.notices.recent();
  if (messages.empty()) return;
  const float above = px(session_.state().isAnimated() ? 56 : 12);
  beginOverlay("messages", {area.start.x + area.size.x / 2, area.end().y - above}, {0.5F, 1});
  for (const std::string& message : messages) {
    wrappedText(message, colors::text, std::max(area.size.x - px(48), px(100)));
  }
  ImGui::End();
}

}  // namespace weft::viewer
