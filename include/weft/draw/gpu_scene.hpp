#pragma once

#include <memory>
#include <optional>
#include <span>
#include <weft/gpu/commands.hpp>
#include <weft/scene/scene.hpp>

namespace weft {

/// One primitive of one instance of a node's mesh: what is culled and drawn.
struct Drawable {
  NodeId node{};
  std::uint32_t primitive = 0;
  std::uint32_t instance = 0;
  MaterialId material{};
};

/// A light in world space.
struct PlacedLight {
  NodeId node{};
  Light light{};
  dvec3 position{0};
  vec3 direction{0, 0, -1};
};

/// A node that has appeared, gone, jumped or got another mesh. It has no velocity.
struct MotionBreak {
  NodeId node{};     ///< None if it has gone.
  Bounds vacated{};  ///< Around what its index drew in the last instant, from the present origin.
};

namespace draw {
struct SceneTables;
}

/// A device's copy of a Scene: shared geometry buffers, and tables of instances, draw records,
/// materials and lights. It is a cache, which `update` brings level at a cost set by the changes.
class GpuScene {
 public:
  explicit GpuScene(const Device& device);
  GpuScene(const GpuScene&) = delete;
  GpuScene& operator=(const GpuScene&) = delete;
  ~GpuScene();

  /// Starts a new instant, in which the last one's poses are the previous ones, if the scene has
  /// changed or `advance` is set.
  void update(const Scene& scene, bool advance, double time = 0);
  /// Counts those instants.
  [[nodiscard]] std::uint64_t instant() const;
  /// Whether any instance's pose differs from its previous one.
  [[nodiscard]] bool hasMotion() const;
  /// Whether that is partly because vertices have moved within their mesh.
  [[nodiscard]] bool hasDeformedMotion() const;
  /// Those of this instant. A scene's first instant has none.
  [[nodiscard]] std::span<const MotionBreak> motionBreaks() const;

  /// A few boxes around all that changed shape, place or coverage as this instant began, both as it
  /// was and as it is. What depends on geometry alone, such as a shadow, is unchanged elsewhere.
  [[nodiscard]] std::span<const Bounds> changedBounds() const;
  /// Changes whenever there are any.
  [[nodiscard]] std::uint64_t casterRevision() const;

  /// Binds the tables that weft/scene.wgsl, weft/material.wgsl and weft/lights.wgsl declare.
  void bind(Commands& commands, const Camera& camera);

  /// Directional lights first, and then the others with neighbours together, as in WGSL's `lights`.
  [[nodiscard]] std::span<const PlacedLight> lights() const;
  [[nodiscard]] std::uint32_t directionalLightCount() const;
  /// Around the reach of each point or spot light that has a range.
  [[nodiscard]] const Bounds& lightBounds() const;

  /// Around everything that can be drawn.
  [[nodiscard]] const Bounds& bounds() const;
  /// The same without the largest drawable that is flat along an axis. Such a floor cannot shade
  /// itself, so every ray that makes a shadow passes through these bounds.
  [[nodiscard]] const Bounds& boundsWithoutFloor() const;
  struct Floor {
    std::uint32_t record = 0;
    Bounds bounds{};
  };
  /// That drawable, if there is one.
  [[nodiscard]] std::optional<Floor> floor() const;
  /// About the most radiance that the scene's lights and emitters give a surface.
  [[nodiscard]] float peakRadiance() const;

  /// Whether any material has subsurface scattering.
  [[nodiscard]] bool hasSubsurface() const;

  /// The textures that materials show and something else draws.
  [[nodiscard]] std::span<const Texture> liveTextures() const;

  /// How many bits of a visibility texel number the triangle, and whether the record then needs a
  /// second word.
  [[nodiscard]] std::uint32_t triangleBits() const;
  [[nodiscard]] Format visibilityFormat() const;
  /// Above every draw record's index.
  [[nodiscard]] std::uint32_t drawableCount() const;
  [[nodiscard]] const Drawable& drawable(std::uint32_t record) const;
  /// All of them, as they are now and whatever becomes of the scene.
  [[nodiscard]] std::shared_ptr<const std::vector<Drawable>> drawables() const;

  /// For the draw layer's own use.
  [[nodiscard]] const draw::SceneTables& tables() const { return *tables_; }

 private:
  std::unique_ptr<draw::SceneTables> tables_;
};

}  // namespace weft
