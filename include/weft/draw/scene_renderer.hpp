#pragma once

#include <deque>
#include <optional>
#include <weft/draw/draw_context.hpp>
#include <weft/draw/render_queue.hpp>

namespace weft {

struct DrawOptions {
  /// By default the camera that the queue was culled for, or else the view's.
  std::optional<Camera> camera{};
  /// Replaces every drawable's material. Its maps must be used by a material in the scene too.
  std::optional<Material> material{};
  /// By default, surfaces are tested with NearerOrEqual, and write depth and replace colour unless
  /// their material blends.
  std::optional<DepthTest> depthTest{};
  std::optional<bool> depthWrite{};
  std::optional<Blend> blend{};
  bool depthClamp = false;
  bool doubleSided = false;  ///< Draws both sides of every surface, whatever its material says.
  /// The camera is outside all meshes, so the back faces of closed ones need not be drawn.
  bool fromOutside = false;
};

/// Draws scene geometry into the framebuffer of the pass that is executing. A pass that draws lit
/// surfaces declares ModuleContext::readLighting.
///
///     pass.setExecute([&draw](PassContext& gpu) {
///       SceneRenderer renderer(draw, gpu);
///       renderer.renderScene(renderer.cull(mirrorCamera));
///     });
class SceneRenderer {
 public:
  SceneRenderer(const DrawContext& context, Commands& commands)
      : context_(context), commands_(commands) {}

  /// These queues last as long as this object, which is to say the pass.
  const RenderQueue& cull(const Camera& camera, const DrawableFilter& filter = {});
  RenderQueue& createQueue();
  /// A queue for the caller to fill and keep.
  [[nodiscard]] static RenderQueue createPersistentQueue() { return {}; }

  /// Opaque and then transparent.
  void renderScene(const RenderQueue& queue, const DrawOptions& options = {});
  void renderOpaque(const RenderQueue& queue, const DrawOptions& options = {});
  void renderTransparent(const RenderQueue& queue, const DrawOptions& options = {});
  /// Opaque and masked surfaces. A colour attachment, if there is one, gets linear depth.
  void renderDepth(const RenderQueue& queue, const DrawOptions& options = {});

  /// The same for surfaces with transmission.
  void renderGlassDepth(const RenderQueue& queue, const DrawOptions& options = {});

  enum class Phase : std::uint8_t {
    Coverage,       ///< Opaque draws, with only as much of each material as `isCovered` needs.
    GlassCoverage,  ///< The same for surfaces with transmission.
    Opaque,
    Transparent,
    Visibility,  ///< Coverage, for a shader that numbers triangles as weft/forward.wgsl says.
  };

  /// Draws with a shader of the caller's, which includes weft/forward.wgsl for its vertex stage.
  void render(const RenderQueue& queue, Phase phase, const Shader& shader,
              const DrawOptions& options = {});
  /// The same for the coverage of an IndirectQueue's buffers, with the view's camera.
  void renderIndirect(const Buffer& records, const Buffer& draws, const Shader& shader,
                      Phase phase = Phase::Coverage, const DrawOptions& options = {});
  /// What `renderDepth` draws with.
  [[nodiscard]] Shader depthShader() const;

 private:
  void renderLit(const RenderQueue& queue, Phase phase, const DrawOptions& options);

  const DrawContext& context_;
  Commands& commands_;
  std::deque<RenderQueue> queues_;
};

}  // namespace weft
