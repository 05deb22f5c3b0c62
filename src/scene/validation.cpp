#include "validation.hpp"

#include <algorithm>
#include <numbers>
#include <tuple>
#include <weft/core/error.hpp>

#include "checks.hpp"

namespace weft {
namespace {

void validate(const Light& light, std::string_view name) {
  const vec3 color = light.color;
  for (const float value : {color.x, color.y, color.z, light.intensity, light.range,
                            light.angularRadius, light.radius}) {
    require(value >= 0 && std::isfinite(value), "light", name,
            "its color, intensity, range and radii must be finite and not negative");
  }
  // Files round a right angle up as often as down.
  constexpr float widestCone = std::numbers::pi_v<float> / 2 + 1e-3F;
  const bool ordered = light.innerConeAngle >= 0 && light.innerConeAngle <= light.outerConeAngle &&
                       light.outerConeAngle <= widestCone;
  require(allFinite(vec2(light.innerConeAngle, light.outerConeAngle)) &&
              (light.type != LightType::Spot || ordered),
          "light", name, "it needs 0 <= innerConeAngle <= outerConeAngle <= pi / 2");
}

Bounds drawnBounds(const Geometry& geometry) {
  if (geometry.cornerCount() == 0) return {};
  vec3 low = geometry.positions[geometry.vertexAt(0)];
  vec3 high = low;
  for (std::size_t corner = 0; corner < geometry.cornerCount(); ++corner) {
    const vec3& position = geometry.positions[geometry.vertexAt(corner)];
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], position[axis]);
      high[axis] = std::max(high[axis], position[axis]);
    }
  }
  return {.min = low, .max = high};
}

}  // namespace

void validate(const ImageSource& source) {
  require(std::visit([](const auto& pointer) { return pointer != nullptr; }, source), "image", {},
          "it must not be null");
  if (const auto* image = std::get_if<std::shared_ptr<const Image>>(&source)) {
    require(!(*image)->size().empty(), "image", {}, "it must not be empty");
  }
}

void validate(const Material& material, const Scene& scene) {
  const auto check = [&](bool holds, std::string_view rule) {
    require(holds, "material", material.name, rule);
  };
  check(allFinite(material.baseColor) && allFinite(material.emissive) &&
            allFinite(material.specularColor) && allFinite(material.sheen.color) &&
            allFinite(material.transmission.attenuationColor) &&
            allFinite(material.subsurface.radius),
        "its colours must be finite");
  for (const float factor : {material.metallic,
                             material.roughness,
                             material.normalScale,
                             material.occlusionStrength,
                             material.ior,
                             material.specular,
                             material.alphaCutoff,
                             material.clearcoat.factor,
                             material.clearcoat.roughness,
                             material.clearcoat.normalScale,
                             material.sheen.roughness,
                             material.transmission.factor,
                             material.transmission.thickness,
                             material.transmission.attenuationDistance,
                             material.transmission.dispersion,
                             material.iridescence.factor,
                             material.iridescence.ior,
                             material.iridescence.thickness.x,
                             material.iridescence.thickness.y,
                             material.anisotropy.strength,
                             material.anisotropy.rotation,
                             material.subsurface.factor}) {
    check(std::isfinite(factor), "its factors must be finite");
  }
  check(
      std::ranges::all_of(material.parameters, [](const vec4& value) { return allFinite(value); }),
      "its parameters must be finite");
  const float reach = material.maxDisplacement.value_or(1);
  check(reach > 0 && std::isfinite(reach), "its maxDisplacement must be finite and positive");
  for (const MapUse& use : mapsOf(material)) {
    const TextureMap& map = use.map;
    check(map.uvSet <= 1, "a map's uvSet must be 0 or 1");
    check(allFinite(vec4(map.offset, map.scale)) && std::isfinite(map.rotation),
          "a map's offset, rotation and scale must be finite");
    if (map) std::ignore = scene.image(map.image);
  }
}

void validateTransform(const dmat4& transform, std::string_view nodeName) {
  require(allFinite(transform), "node", nodeName, "its transform must be finite");
}

void validateInstances(std::span<const mat4> instances, std::string_view nodeName) {
  require(std::ranges::all_of(instances, [](const mat4& each) { return allFinite(each); }), "node",
          nodeName, "its instances must be finite");
}

void validateMorphWeights(std::span<const float> weights, std::string_view nodeName) {
  require(std::ranges::all_of(weights, [](float weight) { return std::isfinite(weight); }), "node",
          nodeName, "its morph weights must be finite");
}

void validate(const Node& node, const Scene& scene) {
  require(!node.parent || scene.contains(node.parent), "node", node.name,
          "its parent must be in this scene");
  validateTransform(node.transform, node.name);
  validateInstances(node.instances, node.name);
  validateMorphWeights(node.morphWeights, node.name);
  if (node.skin) {
    const auto& [joints, matrices] = *node.skin;
    require(!joints.empty() &&
                std::ranges::all_of(joints, [&](NodeId joint) { return scene.contains(joint); }) &&
                (matrices.empty() || matrices.size() == joints.size()) &&
                std::ranges::all_of(matrices, [](const mat4& matrix) { return allFinite(matrix); }),
            "node", node.name,
            "its skin needs joints in this scene, with a finite matrix for each or for none");
  }
  if (node.mesh) std::ignore = scene.mesh(node.mesh);
  if (node.light) validate(*node.light, node.name);
  if (node.lens) {
    std::ignore = node.lens->matrix(1);
    require(node.lens->authoredAspect >= 0 && std::isfinite(node.lens->authoredAspect), "lens",
            node.name, "authoredAspect must be finite and not negative");
  }
}

std::vector<Bounds> GeometryChecker::check(const Mesh& mesh, const Scene& scene) {
  std::vector<Bounds> bounds;
  bounds.reserve(mesh.primitives.size());
  for (const Primitive& primitive : mesh.primitives) {
    require(primitive.geometry != nullptr, "mesh", mesh.name, "each primitive needs geometry");
    try {
      std::ignore = scene.material(primitive.material);
      bounds.push_back(boundsOf(primitive.geometry));
    } catch (const Error& error) {
      throw error.within({.resource = mesh.name});
    }
  }
  return bounds;
}

Bounds GeometryChecker::boundsOf(const std::shared_ptr<const Geometry>& geometry) {
  if (checked_.size() > sweepAt_) {
    std::erase_if(checked_, [](const auto& entry) { return entry.second.geometry.expired(); });
    sweepAt_ = 2 * checked_.size();
  }
  Checked& entry = checked_[geometry.get()];
  if (entry.geometry.expired()) {
    validate(*geometry);
    entry = {.geometry = geometry};
    entry.bounds = drawnBounds(*geometry);
  }
  return entry.bounds;
}

}  // namespace weft
