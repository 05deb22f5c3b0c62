#pragma once

#include "drawable_store.hpp"

namespace weft::draw {

/// The opaque drawables as the GPU culls them, so that a frame need not visit them on the CPU.
/// Each batch has a slab of entries with some to spare, so a drawable comes or goes without moving
/// the others.
class DrawOrder {
 public:
  explicit DrawOrder(const Device& device);

  /// Follows the store's changes.
  void update(const DrawableStore& drawables);
  /// For weft/internal/cull.wgsl.
  void bind(Commands& commands) const;

  /// Some are vacant.
  [[nodiscard]] std::uint32_t entryCount() const { return entrySpace_.end(); }
  /// There is one indirect draw for each detail level of each batch.
  [[nodiscard]] std::uint32_t drawCount() const { return drawCount_; }
  /// The most that a batch has.
  [[nodiscard]] std::uint32_t levelCount() const { return levelCount_; }

  /// Draws that share their state with a batch.
  struct Run {
    std::uint32_t batch;
    Range draws;
  };
  [[nodiscard]] std::span<const Run> runs() const { return runs_; }
  [[nodiscard]] std::span<const std::uint32_t> opaqueBins() const { return bins_; }

 private:
  static constexpr std::uint32_t none = ~0U;

  // These two are as in weft/internal/cull.wgsl.

  struct Entry {
    std::uint32_t record = none;
    std::uint32_t batch = 0;
  };

  struct BatchDetail {
    std::array<float, maxDetailLevels> errors;
    std::array<std::uint32_t, maxDetailLevels> firstTriangles;
    std::array<std::uint32_t, maxDetailLevels> splatTriangles;
    std::uint32_t isSolid;
  };

  struct Slab {
    Range entries;
    std::uint32_t used = 0;
    std::uint32_t arriving = 0;
  };

  /// What makes a run: the bin of a masked batch, the page, double-sidedness, mirroring, a coarse
  /// size and solidity.
  using State = std::tuple<std::uint32_t, std::uint32_t, bool, bool, int, bool>;
  /// With the batch's radius and its index.
  using SortKey = std::tuple<State, double, std::uint32_t>;

  void remove(std::uint32_t record);
  void makeRoom(std::uint32_t batch, const DrawableStore& drawables);
  void place(std::uint32_t index, const Entry& entry);
  void listDraws(const DrawableStore& drawables);

  std::optional<std::uint64_t> revision_;
  std::uint64_t detailRevision_ = 0;
  std::vector<std::uint32_t> entryOf_;  ///< For each record.
  std::vector<Slab> slabs_;             ///< For each batch, as is the next.
  std::vector<SortKey> keys_;
  std::set<SortKey> sorted_;
  bool drawsAreStale_ = true;
  RangeAllocator entrySpace_{none};
  std::uint32_t drawCount_ = 0;
  std::uint32_t levelCount_ = 1;
  std::vector<Run> runs_;
  std::vector<std::uint32_t> bins_;
  MirroredTable<Entry> entries_;
  MirroredTable<BatchDetail> details_;
  GrowingBuffer draws_;
};

}  // namespace weft::draw
