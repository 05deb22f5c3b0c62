#include "drawable_store.hpp"

#include <fmt/core.h>

#include <atomic>
#include <glm/matrix.hpp>
#include <utility>
#include <weft/core/error.hpp>
#include <weft/draw/view_uniforms.hpp>

namespace weft::draw {
namespace {

InstanceRecord recordOf(const dmat4& world, std::uint32_t id) {
  const SplitPosition translation{dvec3(world[3])};
  InstanceRecord record{.translationLow = translation.low, .id = id};
  for (int row = 0; row < 3; ++row) {
    record.rows.at(row) = vec4(world[0][row], world[1][row], world[2][row], translation.high[row]);
  }
  return record;
}

InstanceRecord shifted(InstanceRecord record, const dvec3& offset) {
  const dvec3 high(record.rows[0].w, record.rows[1].w, record.rows[2].w);
  const SplitPosition translation{high + offset + dvec3(record.translationLow)};
  for (int row = 0; row < 3; ++row) record.rows.at(row).w = translation.high[row];
  record.translationLow = translation.low;
  return record;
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
      instances_(device, "instances"),
      previousInstances_(device, "previous instances"),
      records_(device, "draw records"),
      batchBoxes_(device, "batch boxes") {
  changeStructure();
}

void DrawableStore::beginInstant(const dvec3& origin) {
  for (const std::uint32_t instance : moved_)
    previousInstances_.edit(instance) = instances_[instance];
  moved_.clear();
  changed_.clear();
  breaks_.clear();
  ++instants_;
  originShift_ = std::exchange(origin_, origin) - origin;
  for (std::uint32_t instance = 0; originShift_ != dvec3(0) && instance < instanceSpace_.end();
       ++instance) {
    previousInstances_.edit(instance) = shifted(instances_[instance], originShift_);
    moved_.push_back(instance);
  }
}

void DrawableStore::noteChange(const Bounds& bounds) {
  constexpr std::size_t most = 32;
  if (changed_.size() < most) changed_.emplace_back();
  changed_.back().add(bounds);
}

void DrawableStore::updateNode(const Scene& scene, std::uint32_t index, bool rebuild) {
  if (index >= nodes_.size()) nodes_.resize(index + 1);
  NodeState& state = nodes_[index];
  const NodeId id = scene.nodeAt(index);
  const MeshId mesh = id ? scene.node(id).mesh : MeshId();
  if (!mesh && !state.mesh) return;

  const std::size_t count = mesh ? std::max<std::size_t>(scene.node(id).instances.size(), 1) : 0;
  const Bounds before = boundsBefore(state);
  bool isNew = id != state.id || count != state.instances.count;
  if (isNew) {
    instanceSpace_.free(std::exchange(state.instances, {}));
    state.instances = allocate(instanceSpace_, count, "instances");
  }
  const auto deformed = deformed_.find(index);
  const std::size_t jointsBefore = deformed == deformed_.end() ? 0 : deformed->second.jointCount;
  if (isNew || rebuild || mesh != state.mesh || jointCountOf(scene.node(id)) != jointsBefore) {
    state.id = id;
    isNew |= std::exchange(state.mesh, mesh) != mesh;
    const std::size_t corners = state.corners;
    rebuildNode(scene, id, state);
    isNew |= state.corners != corners;
  }
  const std::uint32_t jumps = scene.poseAt(index).jumps;
  isNew |= std::exchange(state.jumps, jumps) != jumps;
  if (isNew) noteBreak({mesh ? id : NodeId(), before});
  if (deformed_.contains(index)) {
    deformed_.at(index).isNew |= isNew;
  } else if (mesh) {
    poseNode(scene, state, scene.worldTransform(id), isNew, false);
  }
}

void DrawableStore::updateDeformed(const Scene& scene, bool redisplace) {
  for (auto& [index, node] : deformed_) {
    const NodeState& state = nodes_[index];
    Deformation next = Deformation::of(scene, state.id);
    const std::uint32_t jumps = jointJumpsOf(scene, scene.node(state.id));
    if (std::exchange(node.jointJumps, jumps) != jumps && !std::exchange(node.isNew, true))
      noteBreak({state.id, boundsBefore(state)});
    const bool reshaped = node.isNew || next.joints != node.deformation.joints ||
                          next.morphWeights != node.deformation.morphWeights ||
                          (node.displaces && redisplace);
    const std::vector<Primitive>& primitives = scene.mesh(state.mesh).primitives;
    for (std::size_t at = 0; reshaped && at < primitives.size(); ++at) {
      const MaterialId material = primitives[at].material;
      deformer_.pose(state.geometries[at], next, scene.material(material),
                     materials_.state(MaterialStore::slotOf(material)), node.isNew);
    }
    poseNode(scene, state, next.toWorld, std::exchange(node.isNew, false), reshaped);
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

void DrawableStore::rebuildNode(const Scene& scene, NodeId id, NodeState& state) {
  releaseRecords(state);
  // The old geometries are released last, so that those which stay are not uploaded again.
  const std::vector<std::uint32_t> old = std::exchange(state.geometries, {});
  std::vector<Drawable> pieces;
  const auto index = static_cast<std::uint32_t>(&state - nodes_.data());
  const auto before = deformed_.extract(index);
  state.corners = 0;
  if (state.mesh) {
    const DeformedNode node{{},
                            jointCountOf(scene.node(id)),
                            displaces(scene.mesh(state.mesh)),
                            before && before.mapped().isNew,
                            before ? before.mapped().jointJumps : 0};
    const bool deforms = node.jointCount > 0 || node.displaces;
    const Deformation deformation = deforms ? Deformation::of(scene, id) : Deformation();
    if (deforms) deformed_[index] = node;
    for (const Primitive& primitive : scene.mesh(state.mesh).primitives) {
      const MaterialState& material = materials_.state(MaterialStore::slotOf(primitive.material));
      const std::uint32_t geometry =
          geometry_.acquire(primitive.geometry, material.variant->tangentUvSet, deforms);
      if (deforms) deformer_.add(geometry, deformation);
      const Drawable drawable{id, static_cast<std::uint32_t>(state.geometries.size()), 0,
                              primitive.material};
      pieces.insert(pieces.end(), geometry_.pieces(geometry).size(), drawable);
      state.geometries.push_back(geometry);
      state.corners += primitive.geometry->cornerCount();
    }
  }
  for (const std::uint32_t geometry : old) {
    deformer_.remove(geometry);
    geometry_.release(geometry);
  }

  state.records = allocate(recordSpace_, pieces.size() * state.instances.count, "drawn primitives");
  boxes_.resize(std::max<std::size_t>(boxes_.size(), state.records.end()));
  if (drawables_.use_count() > 1) drawables_ = std::make_shared<std::vector<Drawable>>(*drawables_);
  drawables_->resize(boxes_.size());
  std::uint32_t record = state.records.first;
  for (std::uint32_t instance = 0; instance < state.instances.count; ++instance) {
    for (Drawable& drawable : pieces) {
      drawable.instance = instance;
      (*drawables_)[record++] = drawable;
    }
  }
  changeStructure();
}

Bounds DrawableStore::boundsBefore(const NodeState& state) const {
  Bounds bounds;
  for (const CullBox& box : std::span(boxes_).subspan(state.records.first, state.records.count)) {
    if (box.batch != CullBox::vacant) bounds.add(box.bounds());
  }
  return {bounds.min + originShift_, bounds.max + originShift_};
}

void DrawableStore::noteBreak(const MotionBreak& motionBreak) {
  if (instants_ > 1) breaks_.push_back(motionBreak);
}

void DrawableStore::releaseRecords(NodeState& state) {
  for (std::uint32_t record = state.records.first; record < state.records.end(); ++record) {
    noteChange(boxes_[record].bounds());
    transparent_.erase(record);
    releaseBatch(std::exchange(boxes_[record].batch, CullBox::vacant));
  }
  recordSpace_.free(std::exchange(state.records, {}));
}

void DrawableStore::poseNode(const Scene& scene, const NodeState& state, const dmat4& nodeWorld,
                             bool isNew, bool reshaped) {
  const Node& node = scene.node(state.id);
  std::uint32_t record = state.records.first;
  for (std::uint32_t index = 0; index < state.instances.count; ++index) {
    const std::uint32_t instance = state.instances.first + index;
    const dmat4 world =
        node.instances.empty() ? nodeWorld : nodeWorld * dmat4(node.instances[index]);
    const InstanceRecord posed = recordOf(world, node.id);
    const bool moves = isNew || posed != instances_[instance];
    if (moves) instances_.edit(instance) = posed;
    if (isNew) previousInstances_.edit(instance) = posed;
    // In the first instant, no frame has seen anything else.
    if (moves && instants_ > 1) {
      moved_.push_back(instance);
      if (isNew) previousInstances_.edit(instance).id = 0;
    }
    for (const std::uint32_t geometry : state.geometries) {
      for (const Piece& piece : geometry_.pieces(geometry)) {
        if (moves || reshaped || boxes_[record].batch == CullBox::vacant)
          placeRecord(record, piece, instance, world);
        ++record;
      }
    }
  }
}

void DrawableStore::placeRecord(std::uint32_t record, const Piece& piece, std::uint32_t instance,
                                const dmat4& world) {
  CullBox& box = boxes_[record];
  const Bounds bounds = piece.bounds.transformed(world);
  if (box.batch != CullBox::vacant) noteChange(box.bounds());
  noteChange(bounds);
  box.center = bounds.center();
  box.halfExtent = bounds.halfExtent();
  const bool mirrored = glm::determinant(dmat3(world)) < 0;
  const bool isDeformed = piece.vertices.count > piece.vertexCount;
  if (box.batch != CullBox::vacant) {
    if (batches_[box.batch].mirrored == mirrored) {
      if (isDeformed) batchBoxes_.edit(box.batch) = BatchBox(piece.bounds);
      return;
    }
    releaseBatch(std::exchange(box.batch, CullBox::vacant));
    changeStructure();
  }

  const std::uint32_t slot = MaterialStore::slotOf((*drawables_)[record].material);
  const MaterialState& material = materials_.state(slot);
  const std::uint64_t variant = material.variant->key;
  const bool colored = (piece.flags & flag::color) != 0;
  box.batch = batches_.acquire(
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
  if (!batches_[box.batch].isOpaque()) transparent_.insert(record);
  batchBoxes_.edit(box.batch) = BatchBox(piece.bounds);
  records_.edit(record) = {instance,
                           slot,
                           batches_[box.batch].bin,
                           piece.flags | (mirrored ? flag::mirrored : 0),
                           piece.words.first,
                           piece.words.first + piece.indexCount,
                           piece.vertices.first,
                           piece.vertices.first + (isDeformed ? piece.vertexCount : 0)};
}

void DrawableStore::releaseBatch(std::uint32_t index) {
  batches_.release(index, [&](const Batch& batch) { bins_.release(batch.bin, [](const Bin&) {}); });
}

void DrawableStore::changeStructure() {
  static std::atomic<std::uint64_t> last = 0;
  structure_ = ++last;
}

void DrawableStore::flush(double time) {
  geometry_.flush();
  deformer_.flush(time);
  instances_.flush();
  previousInstances_.flush();
  records_.flush();
  batchBoxes_.flush();
}

void DrawableStore::bind(Commands& commands) const {
  commands.bind("instances", instances_.buffer());
  commands.bind("previousInstances", previousInstances_.buffer());
  commands.bind("drawRecords", records_.buffer());
  commands.bind("batchBoxes", batchBoxes_.buffer());
}

Range DrawableStore::recordsOf(NodeId node) const {
  return node.index < nodes_.size() && nodes_[node.index].id == node ? nodes_[node.index].records
                                                                     : Range();
}

}  // namespace weft::draw
