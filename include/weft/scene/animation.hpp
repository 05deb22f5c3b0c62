#pragma once

#include <span>
#include <string>
#include <vector>
#include <weft/scene/ids.hpp>
#include <weft/scene/transform.hpp>

namespace weft {

class Scene;

enum class Interpolation : std::uint8_t { Step, Linear, CubicSpline };

/// Key frames of one property, as in glTF. With none, the property stays at rest.
struct Track {
  Interpolation interpolation = Interpolation::Linear;
  std::vector<float> times{};  ///< Seconds, never decreasing.
  /// The components of each key in turn. A spline has three values for a key: the incoming
  /// tangent, the value and the outgoing tangent.
  std::vector<float> values{};
};

struct NodeAnimation {
  NodeId node{};
  Transform rest{};
  std::vector<float> restWeights{};  ///< One for each morph target.
  Track translation{};
  Track rotation{};  ///< Quaternions as x, y, z, w.
  Track scale{};
  Track weights{};
};

struct AnimationClip {
  std::string name{};
  std::vector<NodeAnimation> nodes{};

  /// The time of its last key.
  [[nodiscard]] double duration() const;
};

/// One clip's part in a pose.
struct ClipState {
  std::size_t clip = 0;  ///< An index into Scene::animations.
  double time = 0;
  double weight = 1;
  bool loops = true;  ///< Otherwise it holds its first and last keys.
};

/// Sets each node that any of the scene's clips animates to a blend of `states`. Where a
/// property's weights sum to less than 1 the rest pose makes up the difference, and where they sum
/// to more they are scaled down. So with no states, it restores the rest pose.
///
/// Throws InvalidArgument for a clip that the scene lacks, or a track of the wrong length.
void poseScene(Scene& scene, std::span<const ClipState> states);
void poseScene(Scene& scene, const ClipState& state);

}  // namespace weft
