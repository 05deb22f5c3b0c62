#include "shadow_uniforms.hpp"

#include <cmath>
#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

namespace weft::shadows {
namespace {

std::array<vec4, 3> columnsOf(const dmat3& axes) {
  return {vec4(axes[0], 0), vec4(axes[1], 0), vec4(axes[2], 0)};
}

}  // namespace

SunUniforms SunUniforms::of(const Stage& stage, const Sun& sun, std::span<const Cascade> cascades,
                            std::uint32_t side, const dvec3& origin) {
  const dvec3 toLight = sun.axes[2];
  const dvec3 signs = glm::mix(dvec3(1), dvec3(-1), glm::lessThan(toLight, dvec3(0)));
  const auto corner = [&](const Bounds& box, double end, double margin) {
    return vec4(box.center() - origin + end * signs * (box.halfExtent() + margin), 0);
  };
  const double margin = widestPenumbra(stage, sun) + 6 * cascades.back().halfSide / side;
  SunUniforms uniforms{.axes = columnsOf(sun.axes),
                       .inverseDirection = signs / glm::max(glm::abs(toLight), 1e-9),
                       .tangent = static_cast<float>(std::tan(sun.angularRadius)),
                       .castersEntry = corner(stage.casters, -1, margin),
                       .castersExit = corner(stage.casters, 1, margin),
                       .sceneExit = corner(stage.scene, 1, 0)};

  const dvec3 eye = origin * sun.axes;
  for (int index = 0; const Cascade& cascade : cascades) {
    uniforms.windowX[index] = static_cast<float>(cascade.windowCenter.x - eye.x);
    uniforms.windowY[index] = static_cast<float>(cascade.windowCenter.y - eye.y);
    uniforms.windowScale[index] = static_cast<float>(1 / cascade.windowHalfSide);
    uniforms.centerX[index] = static_cast<float>(cascade.center.x - eye.x);
    uniforms.centerY[index] = static_cast<float>(cascade.center.y - eye.y);
    uniforms.texelsPerMetre[index] = static_cast<float>(side / (2 * cascade.halfSide));
    uniforms.bottom[index] = static_cast<float>(cascade.bottom - eye.z);
    uniforms.depthPerMetre[index] = static_cast<float>(1 / (cascade.top - cascade.bottom));
    ++index;
  }
  return uniforms;
}

LampUniforms LampUniforms::of(const Lamp& lamp, const PlacedLight& placed, std::uint32_t firstLayer,
                              std::uint32_t side, const dvec3& origin) {
  const Light& light = placed.light;
  const Camera camera = faceCamera(lamp, placed, 0);
  const dmat4 projection = camera.lens.matrix(1);
  const std::uint32_t faces = faceCount(light);
  return {.axes = columnsOf(faces == 1 ? camera.orientation() : dmat3(1)),
          .position = placed.position - origin,
          .strength = glm::smoothstep(0.0F, 1.0F, lamp.strength),
          .focalLength = static_cast<float>(projection[1].y * side / 2),
          .radius = light.radius,
          .depthCurve = vec2(projection[3].z, -projection[2].z),
          .firstLayer = firstLayer,
          .faces = faces};
}

}  // namespace weft::shadows
