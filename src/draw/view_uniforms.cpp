#include <bit>
#include <glm/matrix.hpp>
#include <weft/draw/view_uniforms.hpp>

namespace weft {
namespace {

dmat4 viewFrom(const Camera& camera, const dvec3& origin) {
  const dmat3 rotation = glm::transpose(camera.orientation());
  dmat4 matrix(rotation);
  matrix[3] = dvec4(rotation * (origin - camera.position()), 1);
  return matrix;
}

}  // namespace

SplitPosition::SplitPosition(const dvec3& position) {
  for (int axis = 0; axis < 3; ++axis) {
    // Cut to a float's 24 bits by a mask, since GCC 12's vectoriser drops a cast there and back.
    const auto cut =
        std::bit_cast<double>(std::bit_cast<std::uint64_t>(position[axis]) & (~0ULL << 29U));
    high[axis] = static_cast<float>(cut);
    low[axis] = static_cast<float>(position[axis] - cut);
  }
}

dmat4 clipFromWorld(const Camera& camera, double aspect, const dvec3& origin) {
  return camera.lens.matrix(aspect) * viewFrom(camera, origin);
}

void ViewUniforms::setCamera(const Camera& camera, const dvec3& origin, Size target,
                             vec2 pixelJitter) {
  size = vec2(target.width, target.height);
  // To sample right of a pixel's centre, the picture moves left.
  jitter = vec2(-2, 2) * pixelJitter / size;
  const dmat4 view = viewFrom(camera, origin);
  const dmat4 steady = camera.lens.matrix(target.aspect());
  dmat4 shift(1);
  shift[3] = dvec4(jitter, 0, 1);
  const dmat4 projection = shift * steady;

  viewFromWorld = view;
  clipFromWorld = projection * view;
  previousClipFromWorld = steady * view;
  orthographic = camera.lens.projection == Projection::Orthographic ? 1 : 0;
  const dvec2 scale = 1.0 / dvec2(projection[0].x, projection[1].y);
  unprojection = dvec4(scale, scale * (dvec2(projection[2]) - dvec2(projection[3])));
  // Solves depth = (P32 - P22 * distance) / (P33 - P23 * distance) for the distance.
  depthCurve = dvec4(-projection[3].w, projection[3].z, -projection[2].w, projection[2].z);

  const SplitPosition split(origin);
  originHigh = split.high;
  originLow = split.low;
  eye = camera.position() - origin;
}

}  // namespace weft
