#pragma once

#include <set>
#include <tuple>
#include <weft/draw/gpu_scene.hpp>

#include "box_table.hpp"
#include "deformer.hpp"
#include "geometry_store.hpp"
#include "material_store.hpp"
#include "pose_table.hpp"

namespace weft::draw {

/// As in weft/scene.wgsl.
struct DrawRecord {
  std::uint32_t instance;
  std::uint32_t material;
  std::uint32_t bin;
  std::uint32_t flags;
  std::uint32_t firstIndex;
  std::uint32_t firstAttribute;
  std::uint32_t firstVertex;
  std::uint32_t previousFirstVertex;
};

/// As in weft/internal/cull.wgsl.
struct BatchBox {
  vec4 center{0};
  vec4 halfExtent{0};

  BatchBox() = default;
  explicit BatchBox(const Bounds& box) : center(box.center(), 0), halfExtent(box.halfExtent(), 0) {}
};

/// Drawables that one dispatch can shade.
struct Bin {
  std::shared_ptr<const MaterialVariant> variant;
  std::uint32_t page = 0;
  bool hasVertexColors = false;

  [[nodiscard]] Shader specialize(const Shader& shader) const {
    return variant->specialize(shader).defineIf(hasVertexColors, "VERTEX_COLORS");
  }
};

/// Drawables that one instanced draw can rasterise.
struct Batch {
  Piece piece;
  std::uint32_t bin = 0;
  AlphaMode alphaMode = AlphaMode::Opaque;
  bool doubleSided = false;
  bool mirrored = false;
  bool transmits = false;

  [[nodiscard]] bool isOpaque() const {
    return alphaMode != AlphaMode::Blend && !transmits && piece.topology == Topology::Triangles;
  }
  /// Whether, from outside, its front faces hide all its back faces.
  [[nodiscard]] bool isSolid() const {
    return piece.isSolid && alphaMode == AlphaMode::Opaque && !transmits;
  }
  [[nodiscard]] Commands::IndexedDraw draw(std::uint32_t first, std::uint32_t count,
                                           std::uint32_t level) const {
    const DetailLevel& detail = (*piece.levels)[level];
    return {detail.indexCount, count, piece.firstIndex + 3 * detail.firstTriangle,
            static_cast<std::int32_t>(piece.vertices.first), first};
  }
};

/// The instances and draw records of the scene's nodes. A record's index names its drawable.
class DrawableStore {
 public:
  DrawableStore(const Device& device, const MaterialStore& materials);

  /// Makes the current poses the previous ones, as they lie from the scene's present origin.
  void beginInstant(const dvec3& origin);
  /// The short way for nodes that have only moved, and have no light. Returns the others.
  std::vector<std::uint32_t> moveNodes(const Scene& scene, std::span<const std::uint32_t> nodes);
  /// `rebuild` is for a node whose mesh or materials have changed under it.
  void updateNode(const Scene& scene, std::uint32_t index, bool rebuild);
  /// After the nodes. `redisplace` is for a change of the time or of a material.
  void updateDeformed(const Scene& scene, bool redisplace);
  void flush(double time);
  void noteChange(const Bounds& bounds) { boxes_.noteChange(bounds); }
  void makeDetailLevels(bool waits) { geometry_.makeDetailLevels(waits); }
  void bind(Commands& commands) const;

  [[nodiscard]] Range recordsOf(NodeId node) const;
  [[nodiscard]] const BoxTable& boxes() const { return boxes_; }
  [[nodiscard]] const InstanceRecord& poseOf(std::uint32_t record) const {
    return poses_[records_[record].instance];
  }
  /// Of all drawables, at full detail.
  [[nodiscard]] std::uint64_t indexCount() const { return indexCount_; }
  /// The records whose batches are not opaque.
  [[nodiscard]] const std::set<std::uint32_t>& transparent() const { return transparent_; }
  [[nodiscard]] const Drawable& drawable(std::uint32_t record) const {
    return drawables_->at(record);
  }
  [[nodiscard]] std::shared_ptr<const std::vector<Drawable>> snapshot() const { return drawables_; }
  [[nodiscard]] const Batch& batch(std::uint32_t index) const { return batches_[index]; }
  [[nodiscard]] std::uint32_t batchLimit() const { return batches_.size(); }
  [[nodiscard]] const Bin& bin(std::uint32_t index) const { return bins_[index]; }
  [[nodiscard]] std::uint32_t binLimit() const { return bins_.size(); }
  [[nodiscard]] const GeometryStore& geometry() const { return geometry_; }
  [[nodiscard]] bool hasMotion() const { return poses_.hasMotion() || deformer_.hasMotion(); }
  [[nodiscard]] bool hasDeformedMotion() const { return deformer_.hasMotion(); }
  [[nodiscard]] std::span<const MotionBreak> motionBreaks() const { return breaks_; }
  [[nodiscard]] bool displaces() const;
  /// Changes whenever a record comes, goes or changes its batch. No other store has its values.
  [[nodiscard]] std::uint64_t structure() const { return structure_; }

 private:
  /// All that `slideNode` reads.
  struct Placement {
    std::uint32_t edits = 0;
    std::uint32_t jumps = 0;
    Range instances;
    Range records;
    bool isPlain = false;  ///< It is rigid, and has neither a light nor a list of instances.
  };

  struct NodeState {
    NodeId id;
    MeshId mesh;
    std::vector<std::uint32_t> geometries;  ///< For each primitive.
    std::size_t corners = 0;                ///< Of the whole mesh.
  };

  /// A node whose vertices are its own.
  struct DeformedNode {
    Deformation deformation;
    std::size_t jointCount = 0;
    bool displaces = false;
    bool isNew = false;  ///< Its instances have no previous pose.
    std::uint32_t jointJumps = 0;
  };

  enum class Slide : std::uint8_t { Refused, Still, Moved };
  /// It writes only what is the node's own, so several threads may call it.
  Slide slideNode(const Scene& scene, std::uint32_t index, Bounds& swept);
  [[nodiscard]] bool displaces(const Mesh& mesh) const;
  void rebuildNode(const Scene& scene, std::uint32_t index);
  [[nodiscard]] std::vector<Drawable> acquirePieces(const Scene& scene, std::uint32_t index);
  void noteBreak(NodeId node, const Bounds& before);
  void poseNode(const Scene& scene, std::uint32_t index, const dmat4& nodeWorld, bool isNew,
                bool reshaped);
  void fillRecord(std::uint32_t record, const Piece& piece, std::uint32_t instance,
                  const dmat4& world);
  void vacateRecord(std::uint32_t record);
  void changeStructure();

  const MaterialStore& materials_;
  GeometryStore geometry_;
  Deformer deformer_;
  std::map<std::uint32_t, DeformedNode> deformed_;
  std::vector<NodeState> nodes_;
  std::vector<Placement> placements_;
  RangeAllocator instanceSpace_;
  RangeAllocator recordSpace_;
  PoseTable poses_;
  MirroredTable<DrawRecord> records_;
  MirroredTable<BatchBox> batchBoxes_;
  std::set<std::uint32_t> transparent_;
  BoxTable boxes_;
  /// Copied before a change, if a snapshot still shares it.
  std::shared_ptr<std::vector<Drawable>> drawables_ = std::make_shared<std::vector<Drawable>>();
  SharedTable<std::tuple<std::uint64_t, std::uint32_t, bool>, Bin> bins_;
  SharedTable<std::tuple<std::uint64_t, std::uint32_t, std::uint32_t, bool, bool>, Batch> batches_;
  std::uint64_t structure_ = 0;
  std::uint64_t indexCount_ = 0;
  dvec3 origin_{0};
  std::uint64_t instants_ = 0;
  dvec3 originShift_{0};  ///< What the last instant's positions need added.
  std::vector<MotionBreak> breaks_;
};

}  // namespace weft::draw
