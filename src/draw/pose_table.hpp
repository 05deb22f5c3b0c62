#pragma once

#include <array>
#include <weft/core/math.hpp>

#include "growing_buffer.hpp"

namespace weft::draw {

/// As in weft/scene.wgsl.
struct InstanceRecord {
  std::array<vec4, 3> rows;  ///< With the translation's high part.
  vec3 translationLow;
  std::uint32_t id;

  /// At least the most by which it stretches any length.
  [[nodiscard]] float largestScale() const;
};

/// Each instance's pose in this instant and in the last. The two buffers change places whenever
/// something moves, so that a pose is uploaded once.
class PoseTable {
 public:
  explicit PoseTable(const Device& device);

  [[nodiscard]] const InstanceRecord& operator[](std::uint32_t index) const {
    return records_[index];
  }
  /// Returns whether that is a change.
  bool move(std::uint32_t index, const dmat4& world, std::uint32_t id);
  /// `move` in two steps, of which the first may run on several threads.
  bool slide(std::uint32_t index, const dmat4& world);
  void markMoved(std::uint32_t index) {
    changed_.mark(index);
    moves_ = true;
  }
  /// For an instance with no previous pose.
  void place(std::uint32_t index, const dmat4& world, std::uint32_t id);
  /// Before anything else in an instant: moves all previous poses.
  void shift(const dvec3& offset);
  /// Ends an instant.
  void flush();

  [[nodiscard]] bool hasMotion() const { return hasMotion_; }
  [[nodiscard]] const Buffer& current() const { return current_.buffer(); }
  [[nodiscard]] const Buffer& previous() const { return previous_.buffer(); }

 private:
  std::vector<InstanceRecord> records_;
  GrowingBuffer current_;
  GrowingBuffer previous_;
  ChangedBlocks<InstanceRecord> changed_;
  ChangedBlocks<InstanceRecord> stale_;  ///< Where `previous_` is not `current_`.
  bool moves_ = false;
  bool hasMotion_ = false;
};

}  // namespace weft::draw
