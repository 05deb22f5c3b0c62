#include "timeline_bar.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace weft::viewer {
namespace {

constexpr double stepSeconds = 1.0 / 30;
constexpr std::array speeds{0.1, 0.25, 0.5, 1.0, 2.0, 4.0};

/// Shaders have no end, so their track is the minute that the time is in.
constexpr double openEndedSeconds = 60;

void drawTrack(Playback& playback, const Scene& scene, float width) {
  const double duration = playback.duration(scene);
  const double length = duration > 0 ? duration : openEndedSeconds;
  const double start = duration > 0 ? 0 : length * std::floor(playback.time / length);
  ImGui::InvisibleButton("track", {std::max(width, 1.0F), ImGui::GetFrameHeight()});
  const Area track = Area::ofItem();
  if (ImGui::IsItemActive()) {
    const double share = (ImGui::GetMousePos().x - track.start.x) / track.size.x;
    playback.seek(scene, start + length * std::clamp(share, 0.0, 1 - 1e-6));
    playback.playing = false;
  }
  const auto share = static_cast<float>((playback.position(scene) - start) / length);
  const vec2 knob = track.start + track.size * vec2(share, 0.5F);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImVec2 corner(track.start.x, knob.y - px(2));
  list.AddRectFilled(corner, {track.end().x, knob.y + px(2)}, colors::pressed, px(2));
  list.AddRectFilled(corner, {knob.x, knob.y + px(2)}, colors::accent, px(2));
  list.AddCircleFilled(im(knob), px(ImGui::IsItemHovered() ? 7 : 6), colors::text);
}

void drawSpeed(Playback& playback) {
  ImGui::SameLine();
  std::vector<std::string> names(speeds.size());
  std::ranges::transform(speeds, names.begin(),
                         [](double speed) { return fmt::format("{}×", speed); });
  ImGui::SetNextItemWidth(px(68));
  const auto current = std::ranges::find(speeds, playback.speed) - speeds.begin();
  if (const auto chosen = dropDown("##speed", names, current)) playback.speed = speeds.at(*chosen);
}

}  // namespace

void takeTimelineKeys(Session& session) {
  if (!session.state().isAnimated()) return;
  Playback& playback = session.playback();
  if (pressed(GLFW_KEY_SPACE)) playback.playing = !playback.playing;
  for (const auto& [key, seconds] :
       {std::pair(GLFW_KEY_LEFT, -stepSeconds), std::pair(GLFW_KEY_RIGHT, stepSeconds)}) {
    if (ImGui::GetIO().WantTextInput || !ImGui::IsKeyPressed(key)) continue;
    playback.seek(session.scene(), playback.position(session.scene()) + seconds);
    playback.playing = false;
  }
}

void drawTimelineBar(Session& session, const Area& area) {
  if (!session.state().isAnimated() || area.size.x < px(200)) return;
  Playback& playback = session.playback();
  const Scene& scene = session.scene();
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(8), px(6)});
  beginOverlay("timeline", {area.start.x + area.size.x / 2, area.end().y - px(12)}, {0.5F, 1},
               std::min(area.size.x - px(24), px(720)));
  if (iconButton("play", playback.playing ? Icon::Pause : Icon::Play, "")) {
    playback.playing = !playback.playing;
  }
  ImGui::SameLine(0, px(12));
  const bool hasSpeed = area.size.x >= px(400);
  drawTrack(playback, scene, ImGui::GetContentRegionAvail().x - px(hasSpeed ? 184 : 108));

  ImGui::SameLine();
  ImGui::Dummy({px(100), ImGui::GetFrameHeight()});
  const double duration = playback.duration(scene);
  const std::string total = duration > 0 ? fmt::format(" / {:.2f}", duration) : "";
  textIn(Area::ofItem(), fmt::format("{:.2f}{} s", playback.position(scene), total), colors::dim,
         1);

  if (hasSpeed) drawSpeed(playback);
  ImGui::End();
  ImGui::PopStyleVar();
}

}  // namespace weft::viewer
