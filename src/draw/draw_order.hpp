#pragma once

#include "drawable_store.hpp"

namespace weft::draw {

/// All the drawables, sorted so that a frame need not visit them on the CPU. It holds for one
/// structure of the scene.
class DrawOrder {
 public:
  explicit DrawOrder(const Device& device);

  /// Sorts again if the structure has changed.
  void update(const DrawableStore& drawables);
  /// For weft/internal/cull.wgsl.
  void bind(Commands& commands) const;

  [[nodiscard]] std::uint32_t opaqueCount() const { return opaqueCount_; }
  /// The opaque batches, with those that share their state together. Each is one indirect draw.
  [[nodiscard]] std::span<const std::uint32_t> batches() const { return batches_; }
  /// Runs of `batches` that share it.
  [[nodiscard]] std::span<const Range> runs() const { return runs_; }
  [[nodiscard]] std::span<const std::uint32_t> opaqueBins() const { return bins_; }

 private:
  void sortBatches(const DrawableStore& drawables, std::span<const std::uint32_t> counts);

  std::uint64_t structure_ = 0;
  std::uint32_t opaqueCount_ = 0;
  std::vector<std::uint32_t> batches_;
  std::vector<Range> runs_;
  std::vector<std::uint32_t> bins_;
  GrowingBuffer entries_;
  GrowingBuffer draws_;
};

}  // namespace weft::draw
