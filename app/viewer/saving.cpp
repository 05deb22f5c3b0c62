#include "saving.hpp"

#include <fmt/core.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <filesystem>
#include <glm/trigonometric.hpp>
#include <utility>
#include <weft/io/image_file.hpp>
#include <weft/io/settings_file.hpp>

#include "widgets.hpp"

namespace weft::viewer {
namespace {

namespace fs = std::filesystem;

/// A link counts, wherever it leads.
bool isTaken(const std::string& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

}  // namespace

void saveScreenshot(Session& session) {
  const std::string& scene = session.state().options.scene;
  const std::string stem = scene.empty() ? "weft" : fs::path(scene).stem().string();
  std::string path;
  for (int number = 1; path.empty() || isTaken(path); ++number) {
    path = fmt::format("{}-{}.png", stem, number);
  }
  try {
    saveImage(session.picture().read(), path);
    session.notices.say("Saved " + fs::absolute(path).string());
  } catch (const std::runtime_error& error) {
    session.notices.complain("edit", error.what());
  }
}

std::string cameraOptionsOf(const Session& session) {
  const State& state = session.state();
  if (state.fileCamera) {
    const std::vector<NodeId> cameras = session.scene().cameras();
    return fmt::format("--camera {}",
                       std::ranges::find(cameras, state.fileCamera) - cameras.begin());
  }
  const Camera& camera = state.rig.camera();
  const Lens& lens = camera.lens;
  const bool isPlain =
      lens.projection == Projection::Perspective && lens.shift == dvec2(0) && lens.pixelAspect == 1;
  const dmat3 axes = camera.orientation();
  if (!isPlain || std::abs(axes[0].y) > 1e-4 || axes[1].y <= 0) return {};
  const auto point = [](dvec3 at) { return fmt::format("{:.9g},{:.9g},{:.9g}", at.x, at.y, at.z); };
  return fmt::format("--eye={} --target={} --fov {:.5g}", point(camera.position()),
                     point(state.rig.pivot()), glm::degrees(lens.yFov));
}

void SaveDialog::open(const Session& session) {
  if (path_.empty()) {
    path_ = "weft.json";
    for (const app::SettingsEdit& edit : session.state().options.settings) {
      if (!edit.file.empty()) path_ = edit.file;
    }
  }
  opening_ = true;
  warnedOf_.clear();
  failure_.clear();
}

void SaveDialog::draw(Session& session) {
  if (std::exchange(opening_, false)) ImGui::OpenPopup("save");
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize({px(420), 0});
  if (!ImGui::BeginPopupModal("save", nullptr,
                              ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize)) {
    return;
  }
  heading("Save the settings");
  text("The other commands read the file with --config.", colors::dim);
  if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-FLT_MIN);
  // Enter never replaces a file, since a key that is held repeats.
  bool wanted =
      ImGui::InputText("##path", &path_,
                       ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll) &&
      warnedOf_ != path_;
  const bool replaces = !path_.empty() && warnedOf_ == path_;
  // Its own place, so that a double click on Save does not land on it.
  if (replaces) {
    ImGui::AlignTextToFramePadding();
    text("That file exists.", colors::accent);
    ImGui::SameLine(px(204));
    wanted = ImGui::Button("Replace it", {px(96), 0});
  } else {
    wanted = ImGui::Button("Save", {px(96), 0}) || wanted;
  }
  ImGui::SameLine(px(312));
  const bool cancelled = ImGui::Button("Cancel", {px(96), 0}) ||
                         ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape));
  if (!failure_.empty()) wrappedText(failure_, colors::error);
  if (cancelled || (wanted && save(session))) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

bool SaveDialog::save(Session& session) {
  failure_.clear();
  if (isTaken(path_) && std::exchange(warnedOf_, path_) != path_) return false;
  try {
    saveSettings(session.state().settings.merged(), path_);
    session.notices.say("Saved " + fs::absolute(path_).string());
    return true;
  } catch (const std::runtime_error& error) {
    failure_ = error.what();
    return false;
  }
}

}  // namespace weft::viewer
