#include "draw_order.hpp"

#include <cmath>
#include <limits>
#include <utility>

#include "changes.hpp"

namespace weft::draw {
namespace {

/// As in weft/internal/cull.wgsl.
struct LevelDraw {
  Commands::IndexedDraw slab;
  std::uint32_t level;
};

/// weft/internal/splat_depth.wgsl sees one page and no material, and gives a drawable few threads.
std::uint32_t splatTrianglesOf(const Batch& batch, const DetailLevel& level) {
  // With more, a thread could pass the 65,535 turns at which older lavapipes end its loops.
  constexpr std::uint32_t mostTriangles = 400;
  const bool isPlain = batch.piece.page == 0 && batch.alphaMode == AlphaMode::Opaque;
  return isPlain && level.indexCount <= 3 * mostTriangles ? level.indexCount / 3 : 0;
}

}  // namespace

DrawOrder::DrawOrder(const Device& device)
    : entries_(device, "draw order"),
      details_(device, "detail levels"),
      draws_(device, "batch draws") {}

void DrawOrder::update(const DrawableStore& drawables) {
  const BoxTable& boxes = drawables.boxes();
  const std::uint64_t detailRevision = drawables.geometry().detailRevision();
  if (revision_ == boxes.log().revision() && detailRevision_ == detailRevision) return;
  drawsAreStale_ |= std::exchange(detailRevision_, detailRevision) != detailRevision;

  entryOf_.resize(std::max(entryOf_.size(), boxes.all().size()), none);
  slabs_.resize(drawables.batchLimit());
  keys_.resize(drawables.batchLimit());
  std::vector<std::uint32_t> records = takeChanges(boxes.log(), entryOf_.size(), revision_);
  for (const std::uint32_t record : records) remove(record);
  std::erase_if(records, [&](std::uint32_t record) {
    return record >= boxes.all().size() || boxes[record].batch == CullBox::vacant ||
           !drawables.batch(boxes[record].batch).isOpaque();
  });
  for (const std::uint32_t record : records) ++slabs_[boxes[record].batch].arriving;
  for (const std::uint32_t record : records) {
    const std::uint32_t batch = boxes[record].batch;
    Slab& slab = slabs_[batch];
    if (slab.arriving > 0) makeRoom(batch, drawables);
    place(slab.entries.first + slab.used++, {record, batch});
  }
  if (std::exchange(drawsAreStale_, false)) listDraws(drawables);
  entries_.flush();
}

/// The slab's last entry fills the hole.
void DrawOrder::remove(std::uint32_t record) {
  const std::uint32_t hole = entryOf_[record];
  if (hole == none) return;
  const std::uint32_t batch = entries_[hole].batch;
  Slab& slab = slabs_[batch];
  const std::uint32_t last = slab.entries.first + --slab.used;
  place(hole, Entry(entries_[last]));
  entries_.edit(last) = {};
  entryOf_[record] = none;
  if (slab.used > 0) return;
  entrySpace_.free(std::exchange(slab.entries, {}));
  sorted_.erase(keys_[batch]);
  drawsAreStale_ = true;
}

void DrawOrder::makeRoom(std::uint32_t batch, const DrawableStore& drawables) {
  Slab& slab = slabs_[batch];
  const std::uint32_t needed = slab.used + std::exchange(slab.arriving, 0);
  if (needed <= slab.entries.count) return;
  const Range old = std::exchange(slab.entries, entrySpace_.allocate(needed + slab.used / 4));
  for (std::uint32_t index = 0; index < slab.entries.count; ++index) {
    entries_.edit(slab.entries.first + index) = {};
    if (index < slab.used)
      place(slab.entries.first + index, std::exchange(entries_.edit(old.first + index), {}));
  }
  entrySpace_.free(old);
  drawsAreStale_ = true;
  if (slab.used > 0) return;

  // Small meshes go first, since they tend to stand before large ones such as a ground or a room.
  // Solids therefore gather only among meshes of about their size.
  const Batch& own = drawables.batch(batch);
  const double radius = std::isfinite(own.piece.bounds.radius()) ? own.piece.bounds.radius() : 0;
  const State state(own.alphaMode == AlphaMode::Mask ? own.bin + 1 : 0, own.piece.page,
                    own.doubleSided, own.mirrored, std::ilogb(radius) >> 2, own.isSolid());
  sorted_.insert(keys_[batch] = {state, radius, batch});
}

void DrawOrder::place(std::uint32_t index, const Entry& entry) {
  entries_.edit(index) = entry;
  entryOf_[entry.record] = index;
}

void DrawOrder::listDraws(const DrawableStore& drawables) {
  runs_.clear();
  drawCount_ = 0;
  levelCount_ = 1;
  std::vector<bool> hasBin(drawables.binLimit());
  for (const auto& [state, radius, index] : sorted_) {
    const Batch& batch = drawables.batch(index);
    const Range slab = slabs_[index].entries;
    if (runs_.empty() || std::get<State>(keys_[runs_.back().batch]) != state)
      runs_.push_back({index, {drawCount_, 0}});
    hasBin[batch.bin] = true;

    BatchDetail& detail = details_.edit(index);
    detail.errors.fill(std::numeric_limits<float>::max());
    detail.isSolid = batch.isSolid() ? 1 : 0;
    std::uint32_t level = 0;
    for (const DetailLevel& each : *batch.piece.levels) {
      detail.errors.at(level) = each.error;
      detail.firstTriangles.at(level) = each.firstTriangle;
      detail.splatTriangles.at(level) = splatTrianglesOf(batch, each);
      draws_.stage<LevelDraw>(drawCount_++, 1)[0] = {batch.draw(slab.first, slab.count, level),
                                                     level};
      ++level;
    }
    runs_.back().draws.count += level;
    levelCount_ = std::max(levelCount_, level);
  }
  bins_.clear();
  for (std::uint32_t bin = 0; bin < hasBin.size(); ++bin) {
    if (hasBin[bin]) bins_.push_back(bin);
  }
  details_.flush();
  draws_.flush();
}

void DrawOrder::bind(Commands& commands) const {
  commands.bind("orderEntries", entries_.buffer());
  commands.bind("orderDraws", draws_.buffer());
  commands.bind("batchDetails", details_.buffer());
}

}  // namespace weft::draw
