#pragma once

#include <vector>
#include <weft/scene/scene.hpp>

namespace weft {

/// How a node's skin and morph weights bend its mesh at present.
struct Deformation {
  /// From the space of the bent vertices. For a skin it sits at the first joint, so that the joints
  /// keep their precision as floats.
  dmat4 toWorld{1};
  /// Into that space. The last is for vertices without influences.
  std::vector<mat4> joints{};
  std::vector<float> morphWeights{};

  /// Throws InvalidArgument if one of the skin's joints has been removed.
  static Deformation of(const Scene& scene, NodeId node);

  /// The joints that move a vertex, with weights that sum to 1. Throws InvalidArgument for a joint
  /// that the skin lacks.
  void findInfluences(const Geometry& geometry, std::uint32_t vertex,
                      std::vector<Influence>& found) const;

  /// Every position, morphed and then skinned.
  [[nodiscard]] std::vector<vec3> apply(const Geometry& geometry) const;

  bool operator==(const Deformation&) const = default;
};

}  // namespace weft
