#include "sources.hpp"

#include <algorithm>
#include <utility>
#include <weft/core/file.hpp>
#include <weft/gpu/reflection.hpp>
#include <weft/io/gltf.hpp>
#include <weft/scene/shapes.hpp>

#include "camera_choice.hpp"
#include "stage.hpp"

namespace weft::viewer {
namespace {

template <class Items, class NameOf>
std::vector<std::string> namesOf(const Items& items, const NameOf& nameOf) {
  std::vector<std::string> names(items.size());
  std::ranges::transform(items, names.begin(), nameOf);
  return names;
}

/// Where the new list has what the old one had at `index`. Names may repeat, or be empty.
std::optional<std::size_t> follow(std::size_t index, const std::vector<std::string>& before,
                                  const std::vector<std::string>& after) {
  if (index < after.size() && after[index] == before[index]) return index;
  const auto found = std::ranges::find(after, before[index]);
  return found == after.end() ? std::nullopt : std::optional<std::size_t>(found - after.begin());
}

/// Watches a shader and its includes, and returns their code without comments.
std::string watchShader(const std::string& path, app::FileWatch& files) {
  files.add(path);
  std::string code;
  for (const std::string& part : Shader::fromFile(path).filesRead()) {
    files.add(part);
    if (std::filesystem::exists(part)) code += wgsl::withoutComments(readTextFile(part));
  }
  return code;
}

bool mentions(std::string_view code, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words,
                             [&](auto word) { return code.find(word) != std::string_view::npos; });
}

/// Draws the code in a scene of its own. The real one may have the material out of view, and could
/// not go back to its last good code once an include was broken.
void tryOut(const std::shared_ptr<const MaterialCode>& code, const Device& device) {
  Scene scene;
  scene.addNode({.mesh = scene.addMesh(shapes::box(), Material{.code = code})});
  View view{.camera = Camera::lookAt({0, 0, 3}, dvec3(0)), .size = {1, 1}};
  Renderer(device).render(scene, view);
}

}  // namespace

std::shared_ptr<Model> loadModel(const app::SceneOptions& options, app::FileWatch& files) {
  if (options.scene.empty()) {
    Scene empty;
    empty.environment = Environment::studio();
    return std::make_shared<Model>(std::move(empty));
  }
  const auto watch = [&](const std::string& path) { files.add(path); };
  watch(options.scene);
  return std::make_shared<Model>(
      loadGltf(options.scene, {.assetRoot = options.assetRoot, .onRead = watch}));
}

void openModel(State& state, std::shared_ptr<Model> model, Size size) {
  state.model = std::move(model);
  state.selection.reset();
  Scene& scene = state.model->scene;
  const app::SceneEdits& edits = state.options.edits;
  state.materials = state.model->materialCodes();
  state.materialsMove = false;

  state.variant = 0;
  if (edits.variant) {
    const auto names = namesOf(scene.variants, &SceneVariant::name);
    state.variant = 1 + app::findByNameOrIndex(names, *edits.variant, "--variant", "variant");
  }

  state.playback = {.clips = chooseClips(scene, edits.animation),
                    .time = edits.time.value_or(0),
                    .playing = !edits.time};
  const std::optional<Scene> outline = state.playback.outline(scene);
  app::Subject subject(outline ? *outline : scene);

  const std::optional<dvec3>& target = state.options.camera.target;
  const Camera camera = app::chooseShot(scene, state.options.camera, size, subject).camera;
  state.rig = CameraRig(camera, state.model->bounds);
  if (target) state.rig.centerOn(*target);
  const std::vector<NodeId> cameras = scene.cameras();
  const auto found =
      std::ranges::find(cameras, camera, [&](NodeId id) { return scene.camera(id); });
  state.fileCamera = found == cameras.end() ? NodeId() : *found;
}

void replaceModel(State& state, std::shared_ptr<Model> model, const Device& device) {
  const std::shared_ptr<Model> old = std::exchange(state.model, std::move(model));
  const Scene& scene = state.model->scene;
  state.selection.reset();
  // The materials keep their last good code, though its includes are read again.
  const auto materialNames = [](const Scene& of) {
    return namesOf(of.fileMaterials, [&](MaterialId id) { return of.material(id).name; });
  };
  const std::vector<std::string> oldMaterials = materialNames(old->scene);
  const std::vector<std::string> newMaterials = materialNames(scene);
  const MaterialCodes codes = std::exchange(state.materials, state.model->materialCodes());
  for (const auto& code : std::set(codes.begin(), codes.end())) {
    if (code) tryOut(code, device);
  }
  for (std::size_t index = 0; index < newMaterials.size(); ++index) {
    const auto before = follow(index, newMaterials, oldMaterials);
    if (before && scene.fileMaterials[index]) state.materials[index] = codes[*before];
  }

  state.variant =
      follow(state.variant, old->variantNames(), state.model->variantNames()).value_or(0);

  std::vector<std::size_t>& clips = state.playback.clips;
  if (clips == chooseClips(old->scene)) {
    clips = chooseClips(scene);
  } else if (!clips.empty()) {
    const auto clip = follow(clips.front(), namesOf(old->scene.animations, &AnimationClip::name),
                             namesOf(scene.animations, &AnimationClip::name));
    clips = clip ? std::vector{*clip} : chooseClips(scene);
  }

  if (!state.fileCamera) return;
  const auto cameraNames = [](const Scene& of) {
    return namesOf(of.cameras(), [&](NodeId id) { return of.node(id).name; });
  };
  const std::vector<NodeId> cameras = old->scene.cameras();
  const auto camera = follow(std::ranges::find(cameras, state.fileCamera) - cameras.begin(),
                             cameraNames(old->scene), cameraNames(scene));
  state.fileCamera = camera ? scene.cameras()[*camera] : NodeId();
}

void readMaterials(State& state, const Device& device, app::FileWatch& files) {
  const Scene& scene = state.model->scene;
  state.materialsMove = false;
  for (const auto& [name, path] : state.options.edits.materials) {
    const std::string whole = watchShader(path, files);
    if (mentions(whole, {".time"})) state.materialsMove = true;
    // A renderer tells materials' code apart by its own text, which must change with the includes.
    const auto code = std::make_shared<const MaterialCode>(
        MaterialCode{path, readTextFile(path) + "\n// " + std::to_string(hashText(whole))});
    const std::vector<MaterialId> chosen = app::findMaterials(scene, name, "--material");
    tryOut(code, device);
    for (std::size_t index = 0; index < scene.fileMaterials.size(); ++index) {
      if (std::ranges::count(chosen, scene.fileMaterials[index]) != 0)
        state.materials[index] = code;
    }
  }
}

void readEnvironment(State& state, app::FileWatch& files) {
  const std::string& choice = state.options.environment;
  files.add(choice);
  auto loading = app::startEnvironment(choice, state.settings.merged());
  state.environment = loading.valid() ? std::optional(loading.get()) : std::nullopt;
}

void readEffects(State& state, const Device& device, app::FileWatch& files) {
  const app::SceneOptions& options = state.options;
  for (const auto& [name, path] : options.effectArguments.textures) files.add(path);
  state.effectsMove = false;
  for (const app::EffectFile& effect : options.effects) {
    if (mentions(watchShader(effect.path, files), {"time", "frame", "previous"}))
      state.effectsMove = true;
  }
  state.pipeline = app::pipelineWith(device, options.effects, options.effectArguments);
}

void readSettings(State& state, app::FileWatch& files) {
  for (const app::SettingsEdit& edit : state.options.settings) {
    if (!edit.file.empty()) files.add(edit.file);
  }
  state.settings.rebase(app::settingsFrom(state.options.settings));
}

}  // namespace weft::viewer
