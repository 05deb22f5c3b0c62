#pragma once

#include <memory>
#include <unordered_map>
#include <weft/scene/scene.hpp>

// What a scene refuses to hold. Each function throws InvalidArgument.
namespace weft {

void validate(const ImageSource& source);
void validate(const Material& material, const Scene& scene);
void validate(const Node& node, const Scene& scene);
void validateTransform(const dmat4& transform, std::string_view nodeName);
void validateInstances(std::span<const mat4> instances, std::string_view nodeName);
void validateMorphWeights(std::span<const float> weights, std::string_view nodeName);

/// Validates and bounds each geometry once, however many primitives share it.
class GeometryChecker {
 public:
  /// Returns each primitive's bounds.
  std::vector<Bounds> check(const Mesh& mesh, const Scene& scene);

 private:
  struct Checked {
    /// Tells a geometry from a later one at the same address.
    std::weak_ptr<const Geometry> geometry;
    Bounds bounds;
  };

  Bounds boundsOf(const std::shared_ptr<const Geometry>& geometry);

  std::unordered_map<const Geometry*, Checked> checked_;
  std::size_t sweepAt_ = 0;
};

}  // namespace weft
