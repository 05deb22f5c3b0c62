#include "scene_panel.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <glm/trigonometric.hpp>
#include <weft/scene/framing.hpp>

#include "saving.hpp"
#include "widgets.hpp"

namespace weft::viewer {
namespace {

constexpr std::pair<const char*, const char*> controls[] = {
    {"Drag", "Orbit"},
    {"Middle or Shift drag", "Pan"},
    {"Wheel", "Zoom"},
    {"Right drag", "Look around"},
    {"W A S D, Q E", "Fly; faster with Shift"},
    {"Click", "Select"},
    {"Double click", "Orbit around that point"},
    {"F", "Frame the selection or scene"},
    {"Space, arrows", "Play, step"},
    {"P", "Screenshot"},
    {"H", "Hide the interface"},
    {"Drop a file", "Scene, environment, effect, LUT or settings"}};

/// To one of the file's cameras or, with none, to a view that frames the scene.
void cutTo(Session& session, NodeId camera) {
  const double aspect = session.view().size.aspect();
  session.change([&](State& state) {
    state.fileCamera = camera;
    if (camera) return;
    Model& model = *state.model;
    const std::optional<Scene> outline = state.playback.outline(model.scene);
    state.rig = CameraRig(framingCamera(outline ? *outline : model.scene, aspect), model.bounds);
  });
}

void drawCamera(Session& session) {
  heading("Camera");
  const std::vector<NodeId> cameras = session.scene().cameras();
  std::vector<std::string> names(cameras.size());
  std::ranges::transform(cameras, names.begin(),
                         [&](NodeId id) { return session.scene().node(id).name; });
  names = displayNames(names, "Camera");
  names.emplace_back("Free");
  label("View");
  const auto current = std::ranges::find(cameras, session.state().fileCamera) - cameras.begin();
  if (const auto chosen = dropDown("##camera", names, current)) {
    cutTo(session, *chosen < cameras.size() ? cameras[*chosen] : NodeId());
  }

  if (const Lens lens = session.view().camera.lens; lens.projection == Projection::Perspective) {
    auto degrees = static_cast<float>(glm::degrees(lens.yFov));
    label("Field of view");
    if (ImGui::DragFloat("##fov", &degrees, 0.2F, 1, 150, "%.1f°", ImGuiSliderFlags_AlwaysClamp)) {
      session.steer().setFieldOfView(glm::radians(degrees));
    }
  }

  const float half = (ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2;
  if (ImGui::Button("Reset the view", {half, 0})) cutTo(session, {});
  ImGui::SameLine();
  const std::string options = cameraOptionsOf(session);
  ImGui::BeginDisabled(options.empty());
  if (ImGui::Button("Copy as options", {half, 0})) {
    ImGui::SetClipboardText(options.c_str());
    session.notices.say("Copied " + options);
  }
  ImGui::EndDisabled();
  tooltip("For weft render: " + options);
}

void drawEnvironment(const Session& session, Reloader& reloader) {
  std::vector<std::string> choices{"", "studio", "sky", "none"};
  std::vector<std::string> names{"Default", "Studio", "Sky", "None"};
  const std::string& choice = session.state().options.environment;
  const auto current = std::ranges::find(choices, choice) - choices.begin();
  if (current == std::ssize(choices)) {
    names.push_back(std::filesystem::path(choice).filename().string());
  }
  label("Environment");
  if (const auto chosen = dropDown("##environment", names, current)) {
    reloader.chooseEnvironment(choices[*chosen]);
  }
}

void drawVariant(Session& session) {
  const std::vector<std::string> names = session.state().model->variantNames();
  if (names.size() == 1) return;
  label("Variant");
  if (const auto chosen =
          dropDown("##variant", displayNames(names, "Variant"), session.state().variant)) {
    session.change([&](State& state) { state.variant = *chosen; });
  }
}

void drawAnimation(Session& session) {
  const std::vector<AnimationClip>& animations = session.scene().animations;
  if (animations.empty()) return;
  std::vector<std::string> names;
  std::vector<std::vector<std::size_t>> choices;
  for (std::size_t clip = 0; clip < animations.size(); ++clip) {
    names.push_back(animations[clip].name);
    choices.push_back({clip});
  }
  names = displayNames(names, "Animation");
  if (const auto together = chooseClips(session.scene()); together.size() > 1) {
    names.emplace_back("All together");
    choices.push_back(together);
  }
  names.emplace_back("Rest pose");
  choices.emplace_back();

  Playback& playback = session.playback();
  label("Animation");
  const auto current = std::ranges::find(choices, playback.clips) - choices.begin();
  if (const auto chosen = dropDown("##animation", names, current)) {
    playback.clips = choices[*chosen];
    playback.time = 0;
    session.view().resetHistory();
  }
}

void drawSelection(const Session& session) {
  heading("Selection");
  const std::optional<PickHit>& hit = session.state().selection;
  if (!hit) {
    text("Click a surface.", colors::dim);
    return;
  }
  const Scene& scene = session.scene();
  const Node& node = scene.node(hit->drawable.node);
  const Mesh& mesh = scene.mesh(node.mesh);
  const Material& material = scene.material(mesh.primitives[hit->drawable.primitive].material);
  const auto named = [](const std::string& name) { return name.empty() ? "(no name)" : name; };
  fact("Node", named(node.name));
  fact("ID", std::to_string(node.id));
  if (!node.instances.empty()) fact("Instance", std::to_string(hit->drawable.instance));
  fact("Mesh", named(mesh.name));
  fact("Material", named(material.name));
  const dvec3& at = hit->position;
  fact("Point", fmt::format("{:.4g}, {:.4g}, {:.4g}", at.x, at.y, at.z));
}

}  // namespace

void drawScenePanel(Session& session, Reloader& reloader) {
  ImGui::BeginChild("scene");
  drawCamera(session);
  heading("Scene");
  drawEnvironment(session, reloader);
  drawVariant(session);
  drawAnimation(session);
  drawSelection(session);
  heading("Controls");
  for (const auto& [input, effect] : controls) fact(input, effect);
  ImGui::EndChild();
}

}  // namespace weft::viewer
