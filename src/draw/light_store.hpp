#pragma once

#include <map>
#include <weft/draw/gpu_scene.hpp>

#include "growing_buffer.hpp"

namespace weft::draw {

/// The scene's lights, ordered for clustering.
class LightStore {
 public:
  explicit LightStore(const Device& device) : buffer_(device, "lights") {}

  void updateNode(const Scene& scene, std::uint32_t index);
  /// After the updates.
  void arrange();
  /// Uploads the lights if they have changed, or the camera has left their origin far behind.
  void bind(Commands& commands, const Camera& camera);

  [[nodiscard]] std::span<const PlacedLight> lights() const { return arranged_; }
  [[nodiscard]] std::uint32_t directionalCount() const { return directionalCount_; }
  [[nodiscard]] const Bounds& bounds() const { return bounds_; }
  [[nodiscard]] float peakIntensity() const { return peakIntensity_; }

 private:
  std::map<std::uint32_t, PlacedLight> byNode_;
  bool changed_ = true;
  std::vector<PlacedLight> arranged_;
  std::uint32_t directionalCount_ = 0;
  Bounds bounds_;
  float peakIntensity_ = 0;
  std::optional<dvec3> origin_;  ///< Of the uploaded positions.
  GrowingBuffer buffer_;
};

}  // namespace weft::draw
