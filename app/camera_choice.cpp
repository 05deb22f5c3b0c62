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
  if (options.eye || cameras.empty()) return std::nullopt;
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

Camera cameraAt(const dvec3& eye, const Scene& scene, const std::optional<dvec3>& target) {
  const Bounds bounds = scene.bounds();
  const dvec3 point = target.value_or(bounds.empty() ? dvec3(0) : bounds.center());
  Lens lens;
  lens.zNear *= std::min(glm::distance(eye, point), 1.0);
  return asUsage([&] { return Camera::lookAt(eye, point, lens); });
}

}  // namespace

Shot chooseShot(const Scene& scene, const CameraOptions& options, std::optional<Size> size) {
  const std::optional<Camera> authored = fileCamera(scene, options);
  Shot shot{.size = size.value_or(sizeWithAspect(authored ? authored->lens.authoredAspect : 0))};
  std::optional<Lens> lens = explicitLens(options, shot.size);
  Camera& camera = shot.camera;
  if (options.eye) {
    camera = cameraAt(*options.eye, scene, options.target);
  } else if (authored) {
    camera = *authored;
  } else {
    const double aspect = shot.size.aspect();
    camera = lens ? framingCamera(scene, aspect, lens->yFov) : framingCamera(scene, aspect);
  }
  if (options.target && !options.eye) {
    camera.transform = cameraAt(camera.position(), scene, options.target).transform;
  }
  if (lens) {
    if (camera.lens.projection == Projection::Perspective) {
      lens->zNear = camera.lens.zNear;
      lens->zFar = camera.lens.zFar;
    }
    camera.lens = *lens;
  }
  return shot;
}

}  // namespace weft::app
