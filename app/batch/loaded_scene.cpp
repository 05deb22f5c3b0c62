#include "batch/loaded_scene.hpp"

#include <glm/ext/matrix_transform.hpp>
#include <weft/io/gltf.hpp>

#include "batch/sweep.hpp"

namespace weft::app {
namespace {

SceneEdits editsAtStart(const RenderOptions& options) {
  SceneEdits edits = options.edits;
  edits.time = options.poseAt(0).time;
  return edits;
}

Scene load(const std::string& path, const RenderOptions& options,
           std::vector<std::string>& filesRead) {
  const auto note = [&](const std::string& file) { filesRead.push_back(file); };
  Scene scene = loadGltf(path, {.assetRoot = options.assetRoot, .onRead = note});
  applyEdits(editsAtStart(options), scene);
  return scene;
}

/// The camera goes round the other way, so that the scene's front moves to the right.
dmat4 turnAbout(const dvec3& pivot, double angle) {
  return glm::translate(glm::rotate(glm::translate(dmat4(1), pivot), -angle, dvec3(0, 1, 0)),
                        -pivot);
}

}  // namespace

LoadedScene::LoadedScene(const std::string& path, const RenderOptions& options)
    : scene(load(path, options, filesRead)),
      ownEnvironment(scene.environment),
      hasOwnLights(scene.hasLights()),
      clips_(clipsAt(scene, editsAtStart(options).time, options.edits.animation)),
      outline_(sweptOutline(scene, clips_, options.playsAnimation(), options.turntable)),
      subject_(outline_ ? *outline_ : scene),
      changes_(scene) {
  // Framing takes a while, which this thread can spare better than the one that renders.
  chooseShot(scene, options.camera, options.size, subject_);
}

double LoadedScene::loopDuration() const {
  return app::loopDuration(scene, clips_);
}

Shot LoadedScene::arrange(const Job& job, const Pose& pose) {
  changes_.undo();
  Shot shot = chooseShot(scene, pose.camera, job.size, subject_);
  const dvec3 pivot = pose.turn == 0 ? dvec3(0) : pose.camera.target.value_or(subject_.center());

  if (pose.time || pose.animation) changes_.pose(clipsAt(scene, pose.time, pose.animation), clips_);
  if (job.variant) changes_.chooseVariant(*job.variant);
  for (const MaterialChange& change : job.materials) changes_.apply(change);
  for (const NodeChange& change : pose.nodes) changes_.apply(change);
  for (const LightChange& change : job.lights) changes_.apply(change);

  if (shot.authored) shot = chooseShot(scene, pose.camera, job.size, subject_);
  if (pose.turn != 0) shot.camera.transform = turnAbout(pivot, pose.turn) * shot.camera.transform;
  return shot;
}

}  // namespace weft::app
