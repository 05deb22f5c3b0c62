#include <glm/matrix.hpp>
#include <weft/scene/calibration.hpp>

namespace weft {

Calibration calibrationOf(const Camera& camera, Size size) {
  const dmat4 projection = camera.lens.matrix(size.aspect());
  const dvec2 half = dvec2(size.width, size.height) / 2.0;
  const dvec2 focal = dvec2(projection[0].x, projection[1].y) * half;
  const dvec2 principalPoint = (1.0 + camera.lens.shift * dvec2(1, -1)) * half - 0.5;

  dmat4 rigid(camera.orientation());
  rigid[3] = dvec4(camera.position(), 1);
  const dmat4 toWorld = flipCameraAxes(rigid);
  dmat4 toCamera(glm::transpose(dmat3(toWorld)));
  toCamera[3] = toCamera * dvec4(-camera.position(), 1);
  return {.intrinsics = {dvec3(focal.x, 0, 0), dvec3(0, focal.y, 0), dvec3(principalPoint, 1)},
          .worldToCamera = toCamera,
          .cameraToWorld = toWorld};
}

dmat4 flipCameraAxes(dmat4 toWorld) {
  toWorld[1] = -toWorld[1];
  toWorld[2] = -toWorld[2];
  return toWorld;
}

}  // namespace weft
