#include "draw_order.hpp"

#include <utility>

namespace weft::draw {

DrawOrder::DrawOrder(const Device& device)
    : entries_(device, "draw order"), draws_(device, "batch draws") {}

void DrawOrder::update(const DrawableStore& drawables) {
  if (structure_ == drawables.structure()) return;
  const std::span<const CullBox> boxes = drawables.boxes();
  const auto isOpaque = [&](const CullBox& box) {
    return box.batch != CullBox::vacant && drawables.batch(box.batch).isOpaque();
  };
  std::vector<std::uint32_t> counts(drawables.batchLimit());
  for (const CullBox& box : boxes) {
    if (isOpaque(box)) ++counts[box.batch];
  }
  sortBatches(drawables, counts);

  // From here on, each count is the place of its batch's next entry.
  opaqueCount_ = 0;
  Commands::IndexedDraw* draw = draws_.stage<Commands::IndexedDraw>(0, batches_.size()).data();
  for (const std::uint32_t batch : batches_) {
    *draw++ = drawables.batch(batch).draw(opaqueCount_, counts[batch]);
    opaqueCount_ += std::exchange(counts[batch], opaqueCount_);
  }
  const std::span<uvec2> entries = entries_.stage<uvec2>(0, opaqueCount_);
  for (std::uint32_t record = 0; record < boxes.size(); ++record) {
    if (isOpaque(boxes[record]))
      entries[counts[boxes[record].batch]++] = {record, boxes[record].batch};
  }
  draws_.flush();
  entries_.flush();
  structure_ = drawables.structure();
}

void DrawOrder::sortBatches(const DrawableStore& drawables, std::span<const std::uint32_t> counts) {
  batches_.clear();
  bins_.clear();
  for (std::uint32_t batch = 0; batch < counts.size(); ++batch) {
    if (counts[batch] == 0) continue;
    batches_.push_back(batch);
    bins_.push_back(drawables.batch(batch).bin);
  }
  std::ranges::sort(bins_);
  bins_.erase(std::ranges::unique(bins_).begin(), bins_.end());

  const auto stateOf = [&](std::uint32_t index) {
    const Batch& batch = drawables.batch(index);
    return std::tuple(batch.alphaMode == AlphaMode::Mask ? batch.bin + 1 : 0, batch.piece.page,
                      batch.doubleSided, batch.mirrored);
  };
  // Small meshes go first, since they tend to stand before large ones such as a ground or a room.
  std::ranges::stable_sort(batches_, {}, [&](std::uint32_t index) {
    return std::pair(stateOf(index), drawables.batch(index).piece.bounds.radius());
  });
  runs_.clear();
  for (std::uint32_t index = 0; index < batches_.size(); ++index) {
    if (index == 0 || stateOf(batches_[index]) != stateOf(batches_[index - 1]))
      runs_.push_back({index, 0});
    ++runs_.back().count;
  }
}

void DrawOrder::bind(Commands& commands) const {
  commands.bind("orderEntries", entries_.buffer());
  commands.bind("orderDraws", draws_.buffer());
}

}  // namespace weft::draw
