#include "drawable_store.hpp"

#include <fmt/core.h>

#include <atomic>
#include <glm/geometric.hpp>
#include <utility>
#include <weft/core/error.hpp>
#include <weft/core/parallel.hpp>

namespace weft::draw {
namespace {

bool mirrors(const dmat4& world) {
  return glm::dot(glm::cross(dvec3(world[0]), dvec3(world[1])), dvec3(world[2])) < 0;
}

std::uint32_t jointJumpsOf(const Scene& scene, const Node& node) {
  std::uint32_t jumps = 0;
  if (!node.skin) return jumps;
  for (const NodeId joint : node.skin->joints) jumps += scene.poseAt(joint.index).jumps;
  return jumps;
}

/// 0 for a rigid node, and 1 for one that only morphs.
std::size_t jointCountOf(const Node& node) {
  if (!node.deforms()) return 0;
  return node.skin ? node.skin->joints.size() + 1 : 1;
}

Range allocate(RangeAllocator& space, std::uint64_t count, std::string_view what) {
  if (!space.canAllocate(count)) {
    throw Error(ErrorCode::LimitExceeded,
                fmt::format("the scene has more than {} {}, which is this device's limit",
                            space.capacity(), what),
                {.remedy = "merge small meshes"});
  }
  return space.allocate(static_cast<std::uint32_t>(count));
}

}  // namespace

DrawableStore::DrawableStore(const Device& device, const MaterialStore& materials)
    : materials_(materials),
      geometry_(device),
      deformer_(device, geometry_),
      instanceSpace_(static_cast<std::uint32_t>(maxSceneBuffer(device) / sizeof(InstanceRecord))),
      recordSpace_(static_cast<std::uint32_t>(maxSceneBuffer(device) / sizeof(DrawRecord))),
      poses_(device),
      records_(device, "draw records"),
      batchBoxes_(device, "batch boxes") {
  changeStructure();
}

void DrawableStore::beginInstant(const dvec3& origin) {
  boxes_.forgetChanges();
  breaks_.clear();
  ++instants_;
  originShift_ = std::exchange(origin_, origin) - origin;
  if (originShift_ != dvec3(0)) poses_.shift(originShift_);
}

std::vector<std::uint32_t> DrawableStore::moveNodes(const Scene& scene,
                                                    std::span<const std::uint32_t> nodes) {
  // Each run of nodes is noted as one change.
  constexpr std::size_t mostRuns = 24;
  const std::size_t length = std::max<std::size_t>(divideUp(nodes.size(), mostRuns), 1);
  std::array<Bounds, mostRuns> swept;
  std::vector<Slide> slides(nodes.size());
  forEachRunInParallel(nodes.size(), length, [&](std::size_t first, std::size_t end) {
    Bounds own;
    for (std::size_t at = first; at < end; ++at) slides[at] = slideNode(scene, nodes[at], own);
    swept.at(first / length) = own;
  });
  for (const Bounds& bounds : swept) {
    if (!bounds.empty()) boxes_.noteChange(bounds);
  }
  std::vector<std::uint32_t> others;
  for (std::size_t at = 0; at < nodes.size(); ++at) {
    if (slides[at] == Slide::Refused) others.push_back(nodes[at]);
    if (slides[at] != Slide::Moved) continue;
    const Placement& place = placements_[nodes[at]];
    poses_.markMoved(place.instances.first);
    for (std::uint32_t record = place.records.first; record < place.records.end(); ++record)
      boxes_.markMoved(record);
  }
  return others;
}

DrawableStore::Slide DrawableStore::slideNode(const Scene& scene, std::uint32_t index,
                                              Bounds& swept) {
  if (index >= placements_.size()) return Slide::Refused;
  const Placement& place = placements_[index];
  const auto [world, edits, jumps] = scene.poseAt(index);
  if (!place.isPlain || edits != place.edits || jumps != place.jumps) return Slide::Refused;
  if (place.records.count == 0) return Slide::Still;
  if (batches_[boxes_[place.records.first].batch].mirrored != mirrors(world)) return Slide::Refused;

  if (!poses_.slide(place.instances.first, world)) return Slide::Still;
  for (std::uint32_t record = place.records.first; record < place.records.end(); ++record)
    boxes_.slide(record, batches_[boxes_[record].batch].piece.bounds, world, swept);
  return Slide::Moved;
}

void DrawableStore::updateNode(const Scene& scene, std::uint32_t index, bool rebuild) {
  static const Node removed;
  nodes_.resize(std::max<std::size_t>(nodes_.size(), index + 1));
  placements_.resize(nodes_.size());
  NodeState& state = nodes_[index];
  Placement& place = placements_[index];
  const NodeId id = scene.nodeAt(index);
  const Node& node = id ? scene.node(id) : removed;
  const auto [world, edits, jumps] = scene.poseAt(index);
  const bool hasJumped = std::exchange(place.jumps, jumps) != jumps;
  place.edits = edits;
  place.isPlain = !node.light && node.instances.empty();
  if (!node.mesh && !state.mesh) return;

  const std::size_t count = node.mesh ? std::max<std::size_t>(node.instances.size(), 1) : 0;
  const bool isOther = id != state.id || node.mesh != state.mesh || count != place.instances.count;
  bool isNew = isOther || hasJumped;
  const Bounds before = isNew || rebuild ? boxes_.boundsOf(place.records) : Bounds();
  if (isOther) {
    instanceSpace_.free(std::exchange(place.instances, {}));
    place.instances = allocate(instanceSpace_, count, "instances");
    state.id = id;
    state.mesh = node.mesh;
  }
  const auto deformed = deformed_.find(index);
  const std::size_t jointsBefore = deformed == deformed_.end() ? 0 : deformed->second.jointCount;
  if (isOther || rebuild || jointCountOf(node) != jointsBefore) {
    const std::size_t corners = state.corners;
    rebuildNode(scene, index);
    isNew |= state.corners != corners;
  }
  if (isNew) noteBreak(node.mesh ? id : NodeId(), before);
  if (deformed_.contains(index)) {
    deformed_.at(index).isNew |= isNew;
    place.isPlain = false;
  } else if (node.mesh) {
    poseNode(scene, index, world, isNew, false);
  }
}

void DrawableStore::updateDeformed(const Scene& scene, bool redisplace) {
  for (auto& [index, node] : deformed_) {
    const NodeState& state = nodes_[index];
    Deformation next = Deformation::of(scene, state.id);
    const std::uint32_t jumps = jointJumpsOf(scene, scene.node(state.id));
    if (std::exchange(node.jointJumps, jumps) != jumps && !std::exchange(node.isNew, true))
      noteBreak(state.id, boxes_.boundsOf(placements_[index].records));
    const bool reshaped = node.isNew || next.joints != node.deformation.joints ||
                          next.morphWeights != node.deformation.morphWeights ||
                          (node.displaces && redisplace);
    const std::vector<Primitive>& primitives = scene.mesh(state.mesh).primitives;
    for (std::size_t at = 0; reshaped && at < primitives.size(); ++at) {
      const MaterialId material = primitives[at].material;
      deformer_.pose(state.geometries[at], next, scene.material(material),
                     materials_.state(MaterialStore::slotOf(material)), node.isNew);
    }
    poseNode(scene, index, next.toWorld, std::exchange(node.isNew, false), reshaped);
    node.deformation = std::move(next);
  }
}

bool DrawableStore::displaces() const {
  return std::ranges::any_of(deformed_, [](const auto& entry) { return entry.second.displaces; });
}

bool DrawableStore::displaces(const Mesh& mesh) const {
  return std::ranges::any_of(mesh.primitives, [&](const Primitive& primitive) {
    return materials_.state(MaterialStore::slotOf(primitive.material)).variant->displaces;
  });
}

void DrawableStore::rebuildNode(const Scene& scene, std::uint32_t index) {
  Placement& place = placements_[index];
  for (std::uint32_t record = place.records.first; record < place.records.end(); ++record)
    vacateRecord(record);
  recordSpace_.free(std::exchange(place.records, {}));
  // The old geometries are released last, so that those which stay are not uploaded again.
  const std::vector<std::uint32_t> old = std::exchange(nodes_[index].geometries, {});
  std::vector<Drawable> pieces = acquirePieces(scene, index);
  for (const std::uint32_t geometry : old) {
    deformer_.remove(geometry);
    geometry_.release(geometry);
  }

  place.records = allocate(recordSpace_, pieces.size() * place.instances.count, "drawn primitives");
  boxes_.resize(recordSpace_.end());
  if (drawables_.use_count() > 1) drawables_ = std::make_shared<std::vector<Drawable>>(*drawables_);
  drawables_->resize(recordSpace_.end());
  std::uint32_t record = place.records.first;
  for (std::uint32_t instance = 0; instance < place.instances.count; ++instance) {
    for (Drawable& drawable : pieces) {
      drawable.instance = instance;
      (*drawables_)[record++] = drawable;
    }
  }
  changeStructure();
}

/// Gives the node its geometries, and returns a drawable for each of their pieces.
std::vector<Drawable> DrawableStore::acquirePieces(const Scene& scene, std::uint32_t index) {
  NodeState& state = nodes_[index];
  const auto before = deformed_.extract(index);
  state.corners = 0;
  if (!state.mesh) return {};

  const Mesh& mesh = scene.mesh(state.mesh);
  const DeformedNode node{.jointCount = jointCountOf(scene.node(state.id)),
                          .displaces = displaces(mesh),
                          .isNew = before && before.mapped().isNew,
                          .jointJumps = before ? before.mapped().jointJumps : 0};
  const bool deforms = node.jointCount > 0 || node.displaces;
  const Deformation deformation = deforms ? Deformation::of(scene, state.id) : Deformation();
  if (deforms) deformed_[index] = node;
  std::vector<Drawable> pieces;
  for (const Primitive& primitive : mesh.primitives) {
    const MaterialState& material = materials_.state(MaterialStore::slotOf(primitive.material));
    const std::uint32_t geometry =
        geometry_.acquire(primitive.geometry, material.variant->tangentUvSet, deforms);
    if (deforms) deformer_.add(geometry, deformation);
    const Drawable drawable{state.id, static_cast<std::uint32_t>(state.geometries.size()), 0,
                            primitive.material};
    pieces.insert(pieces.end(), geometry_.pieces(geometry).size(), drawable);
    state.geometries.push_back(geometry);
    state.corners += primitive.geometry->cornerCount();
  }
  return pieces;
}

void DrawableStore::noteBreak(NodeId node, const Bounds& before) {
  // Before the first instant, no frame has seen anything else.
  if (instants_ > 1)
    breaks_.push_back({node, {before.min + originShift_, before.max + originShift_}});
}

void DrawableStore::poseNode(const Scene& scene, std::uint32_t index, const dmat4& nodeWorld,
                             bool isNew, bool reshaped) {
  const Node& node = scene.node(nodes_[index].id);
  const Placement& place = placements_[index];
  std::uint32_t record = place.records.first;
  for (std::uint32_t at = 0; at < place.instances.count; ++at) {
    const std::uint32_t instance = place.instances.first + at;
    const dmat4 world = node.instances.empty() ? nodeWorld : nodeWorld * dmat4(node.instances[at]);
    if (isNew) poses_.place(instance, world, node.id);
    const bool moves = isNew || poses_.move(instance, world, node.id);
    for (const std::uint32_t geometry : nodes_[index].geometries) {
      for (const Piece& piece : geometry_.pieces(geometry)) {
        const std::uint32_t batch = boxes_[record].batch;
        if (batch == CullBox::vacant || batches_[batch].mirrored != mirrors(world)) {
          fillRecord(record, piece, instance, world);
        } else if (moves || reshaped) {
          if (reshaped) batchBoxes_.edit(batch) = BatchBox(piece.bounds);
          boxes_.move(record, piece.bounds, world);
        }
        ++record;
      }
    }
  }
}

void DrawableStore::fillRecord(std::uint32_t record, const Piece& piece, std::uint32_t instance,
                               const dmat4& world) {
  if (boxes_[record].batch != CullBox::vacant) {
    vacateRecord(record);
    changeStructure();
  }
  const bool mirrored = mirrors(world);
  const bool isDeformed = piece.vertices.count > piece.vertexCount;
  const std::uint32_t slot = MaterialStore::slotOf((*drawables_)[record].material);
  const MaterialState& material = materials_.state(slot);
  const std::uint64_t variant = material.variant->key;
  const bool colored = (piece.flags & flag::color) != 0;
  const std::uint32_t batch = batches_.acquire(
      {variant, piece.page, piece.vertices.first, material.doubleSided, mirrored}, [&] {
        const std::uint32_t bin = bins_.acquire({variant, piece.page, colored}, [&] {
          return Bin{material.variant, piece.page, colored};
        });
        return Batch{piece,
                     bin,
                     material.alphaMode,
                     material.doubleSided,
                     mirrored,
                     material.variant->transmits};
      });
  boxes_.fill(record, batch, piece.bounds, world);
  indexCount_ += piece.indexCount;
  if (!batches_[batch].isOpaque()) transparent_.insert(record);
  batchBoxes_.edit(batch) = BatchBox(piece.bounds);
  records_.edit(record) = {instance,
                           slot,
                           batches_[batch].bin,
                           piece.flags | (mirrored ? flag::mirrored : 0),
                           piece.firstIndex,
                           piece.words.first,
                           piece.vertices.first,
                           piece.vertices.first + (isDeformed ? piece.vertexCount : 0)};
}

void DrawableStore::vacateRecord(std::uint32_t record) {
  if (boxes_[record].batch == CullBox::vacant) return;
  const std::uint32_t index = boxes_.vacate(record);
  indexCount_ -= batches_[index].piece.indexCount;
  transparent_.erase(record);
  batches_.release(index, [&](const Batch& batch) { bins_.release(batch.bin, [](const Bin&) {}); });
}

void DrawableStore::changeStructure() {
  static std::atomic<std::uint64_t> last = 0;
  structure_ = ++last;
}

void DrawableStore::flush(double time) {
  geometry_.flush();
  deformer_.flush(time);
  poses_.flush();
  records_.flush();
  batchBoxes_.flush();
}

void DrawableStore::bind(Commands& commands) const {
  commands.bind("instances", poses_.current());
  commands.bind("previousInstances", poses_.previous());
  commands.bind("drawRecords", records_.buffer());
  commands.bind("batchBoxes", batchBoxes_.buffer());
}

Range DrawableStore::recordsOf(NodeId node) const {
  const bool isKnown = node.index < nodes_.size() && nodes_[node.index].id == node;
  return isKnown ? placements_[node.index].records : Range();
}

}  // namespace weft::draw
