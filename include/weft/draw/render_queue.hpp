#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>
#include <weft/draw/gpu_scene.hpp>

namespace weft {

/// True to keep a drawable.
using DrawableFilter = std::function<bool(const Drawable&)>;

/// Drawables sorted into instanced draws: opaque ones near to far, and blended ones far to near.
///
/// A queue that is filled with `add` follows the scene's edits, and may be kept for any number of
/// frames. One that is filled by `cull` holds until the scene's nodes, meshes or materials change.
class RenderQueue {
 public:
  /// Every primitive and instance of the node's own mesh.
  void add(NodeId node);
  void add(const Drawable& drawable);
  void clear();

  /// Replaces the contents with what the camera's frustum holds. The opaque drawables are visited
  /// when they are first asked for, so `scene` and what `filter` refers to must last until then.
  /// They take the coarsest detail level whose error is within `tolerance` of the picture's height.
  void cull(const GpuScene& scene, const Camera& camera, double aspect,
            const DrawableFilter& filter = {}, double tolerance = 0);

  /// A run of `records` that share geometry and state.
  struct Draw {
    std::uint32_t batch = 0;
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    std::uint32_t level = 0;  ///< Of detail; 0 is the mesh itself.
  };

  /// For GpuScene::drawable. After `add`, these are up to date once the queue has been rendered.
  [[nodiscard]] std::span<const std::uint32_t> records() const;
  /// Opaque and masked triangles.
  [[nodiscard]] std::span<const Draw> opaque() const;
  /// Points and lines, and then glass and blended surfaces.
  [[nodiscard]] std::span<const Draw> transparent() const { return sorted_.transparent; }
  /// Whether any of those has transmission.
  [[nodiscard]] bool hasGlass() const { return sorted_.hasGlass; }
  /// The camera that it was culled for, if it was.
  [[nodiscard]] const std::optional<Camera>& camera() const { return camera_; }

  /// Sorts what was added, if that is due. Throws StaleHandle if a culled queue no longer holds.
  void refresh(const GpuScene& scene, const Camera& camera, double aspect = 1,
               double tolerance = 0) const;

 private:
  friend class SceneRenderer;
  static constexpr std::uint32_t all = ~0U;

  struct Candidate {
    std::uint32_t record;
    std::uint32_t batch;
    float depth;
    std::uint32_t level = 0;
  };

  struct Sorted {
    std::vector<std::uint32_t> records;  ///< The transparent ones first.
    std::vector<uvec2> instances;        ///< Each record, with its detail level's first triangle.
    std::vector<Draw> opaque;
    std::vector<Draw> transparent;
    bool hasGlass = false;
    float allowedError = 0;  ///< In metres, for each unit of clip-space w.
    std::uint64_t structure = 0;
    const GpuScene* opaqueDueFrom = nullptr;
    // Scratch space, kept so that a steady frame allocates nothing.
    std::vector<Candidate> candidates;
    std::vector<Candidate> byDepth;
    std::vector<std::uint32_t> drawOfBatch;
  };

  template <class Records>
  void findCandidates(const GpuScene& scene, const Records& records, bool opaque) const;
  void findAdded(const draw::SceneTables& tables, const Camera& camera, bool opaque) const;
  void sortTransparent(const draw::SceneTables& tables) const;
  void sortOpaque(const draw::SceneTables& tables) const;

  std::vector<Drawable> added_;
  std::optional<Camera> camera_;
  double aspect_ = 1;
  DrawableFilter filter_;
  mutable Sorted sorted_;
};

}  // namespace weft
