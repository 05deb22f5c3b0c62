#include "camera_choice.hpp"

#include <algorithm>
#include <cmath>
#include <weft/scene/framing.hpp>

#include "scene_edits.hpp"
#include "values.hpp"

namespace weft::app {
namespace {

NodeId findCamera(const Scene& scene, const std::string& wanted) {
  const std::vector<NodeId> cameras = scene.cameras();
  std::vector<std::string> names(cameras.size());
  std::ranges::transform(cameras, names.begin(), [&](NodeId id) { return scene.node(id).name; });
  return cameras[findByNameOrIndex(names, wanted, "--camera", "camera")];
}

std::optional<Camera> fileCamera(const Scene& scene, const CameraOptions& options) {
  if (!options.name.empty()) return scene.camera(findCamera(scene, options.name));
  const std::vector<NodeId> cameras = scene.cameras();
  if (options.eye || options.transform || cameras.empty()) return std::nullopt;
  return scene.camera(cameras.front());
}

/// The longer side is the default width.
Size sizeWithAspect(double aspect) {
  const auto side = [](double share) {
    return static_cast<std::uint32_t>(
        std::clamp<double>(std::round(defaultSize.width * share), 1, defaultSize.width));
  };
  return aspect > 0 ? Size{side(aspect), side(1 / aspect)} : defaultSize;
}

std::optional<Lens> explicitLens(const CameraOptions& options, Size size) {
  if (const auto& pinhole = options.intrinsics) {
    return Lens::fromIntrinsics({pinhole->x, pinhole->y}, {pinhole->z, pinhole->w}, size);
  }
  return options.yFov ? std::optional(Lens{.yFov = *options.yFov}) : std::nullopt;
}

/// Its near plane leaves room for a subject that is closer than a metre.
Lens lensFor(double distance) {
  Lens lens;
  lens.zNear *= distance > 0 ? std::min(distance, 1.0) : 1;
  return lens;
}

Camera cameraAt(const dvec3& eye, const dvec3& target) {
  return asUsage([&] { return Camera::lookAt(eye, target, lensFor(glm::distance(eye, target))); });
}

/// It sees from the camera to the far side of the scene.
Lens madeOrthographic(Lens lens, double height, const Camera& camera, const Scene& scene) {
  const Bounds bounds = scene.bounds();
  const double reach =
      bounds.empty() ? 1 : glm::distance(camera.position(), bounds.center()) + bounds.radius();
  lens.projection = Projection::Orthographic;
  lens.halfHeight = height / 2;
  lens.zNear = 0;
  lens.zFar = 2 * reach;
  return lens;
}

}  // namespace

const dvec3& Subject::center() {
  if (center_) return *center_;
  const Bounds bounds = scene_->bounds();
  return center_.emplace(bounds.empty() ? dvec3(0) : bounds.center());
}

const Camera& Subject::framingCamera(double aspect, std::optional<double> yFov) {
  if (framedFor_ != std::pair(aspect, yFov)) {
    framing_ =
        yFov ? weft::framingCamera(*scene_, aspect, *yFov) : weft::framingCamera(*scene_, aspect);
    framedFor_ = {aspect, yFov};
  }
  return framing_;
}

Shot chooseShot(const Scene& scene, const CameraOptions& options, std::optional<Size> size) {
  Subject subject(scene);
  return chooseShot(scene, options, size, subject);
}

Shot chooseShot(const Scene& scene, const CameraOptions& options, std::optional<Size> size,
                Subject& subject) {
  const std::optional<Camera> authored = fileCamera(scene, options);
  Shot shot{.size = size.value_or(sizeWithAspect(authored ? authored->lens.authoredAspect : 0)),
            .authored = authored.has_value()};
  std::optional<Lens> lens = explicitLens(options, shot.size);
  Camera& camera = shot.camera;
  if (options.transform) {
    camera.transform = *options.transform;
    camera.lens = lensFor(glm::distance(camera.position(), subject.center()));
  } else if (options.eye) {
    camera = cameraAt(*options.eye, options.target ? *options.target : subject.center());
  } else {
    const auto yFov = lens ? std::optional(lens->yFov) : std::nullopt;
    camera = authored ? *authored : subject.framingCamera(shot.size.aspect(), yFov);
    if (options.target) camera.transform = cameraAt(camera.position(), *options.target).transform;
  }
  if (lens && camera.lens.projection == Projection::Perspective) {
    lens->zNear = camera.lens.zNear;
    lens->zFar = camera.lens.zFar;
  }
  if (options.orthographicHeight)
    lens = madeOrthographic(lens.value_or(Lens()), *options.orthographicHeight, camera, scene);
  camera.lens = lens.value_or(camera.lens);
  camera.lens.zNear = options.zNear.value_or(camera.lens.zNear);
  camera.lens.zFar = options.zFar.value_or(camera.lens.zFar);
  return shot;
}

}  // namespace weft::app
