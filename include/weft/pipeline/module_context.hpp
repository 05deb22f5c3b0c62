#pragma once

#include <weft/core/settings.hpp>
#include <weft/draw/draw_context.hpp>
#include <weft/draw/render_queue.hpp>
#include <weft/frame/history.hpp>
#include <weft/frame/pass_context.hpp>
#include <weft/pipeline/frame_resources.hpp>
#include <weft/pipeline/render_module.hpp>

namespace weft {

/// When a view's frame happens.
struct FrameTime {
  double time = 0;          ///< The caller's, in seconds.
  double deltaTime = 0;     ///< Since the view's last frame; 0 after a reset.
  std::uint32_t index = 0;  ///< Counts frames and samples, to seed noise.
  bool afterReset = false;  ///< It follows a cut, so nothing can be reprojected.
  /// An offline image is made of `sampleCount` frames of one instant, from reset history. Only the
  /// last one's picture is used. A real-time frame is sample 0 of 1.
  bool offline = false;
  std::uint32_t sample = 0;
  std::uint32_t sampleCount = 1;

  [[nodiscard]] bool isLastSample() const { return sample + 1 == sampleCount; }
};

/// Keeps passes with side effects in order, when no resource does.
class OrderingChain {
 public:
  /// Puts the pass after the last one that joined, and keeps it from being culled.
  void join(PassBuilder& pass);

 private:
  Token last_;
};

/// All that a module has to build its part of a frame. What it refers to lasts until the frame has
/// been submitted, so execute callbacks may capture these members by reference.
class ModuleContext {
 public:
  Graph& graph;
  Blackboard& blackboard;
  const DrawContext& draw;
  const RenderQueue& renderQueue;  ///< Culled for the view's camera.
  const Settings& settings;
  const FrameTime frame;
  History& history;  ///< The view's.
  History& shared;   ///< The renderer's, for work that no view depends on.
  /// The view's target, and the same as it is imported into the graph.
  const Texture& finalTarget;
  const TextureHandle backbuffer;
  OrderingChain ordering{};

  /// Whether an enabled module requires the key, or reads it other than optionally.
  [[nodiscard]] bool isRequired(Name key) const;
  /// Whether a module of the pipeline declares that it writes the key.
  [[nodiscard]] bool isOffered(Name key) const;

  /// Samples the key's texture under the key's name. Throws MissingWriter if there is none.
  TextureHandle read(PassBuilder& pass, const Key<TextureHandle>& key) const;
  /// The same, but empty if there is none, which the shader can tell by `#if has(name)`.
  TextureHandle readIfPresent(PassBuilder& pass, const Key<TextureHandle>& key) const;

  /// Declares all that weft/lighting.wgsl and SceneRenderer use. The module's own reads must
  /// include `lightingReads()`.
  void readLighting(PassBuilder& pass) const;
  /// Adds what screen-space passes have found out about the visible opaque surfaces.
  void readScreenLighting(PassBuilder& pass) const;

  /// Completes a pass that makes a new texture like `sceneColor` with weft/pixel_pass.wgsl, and
  /// publishes it as that. It has the size of the one that it replaces.
  void shadeSceneColor(PassBuilder& pass, const Shader& shader) const;

  /// Where a writer of `presentedColor` should draw: the backbuffer if it is the last, so that
  /// nothing is copied, and otherwise a new texture.
  [[nodiscard]] TextureHandle presentationTarget(PassBuilder& pass) const;
  /// Completes a pass that fills that target with weft/pixel_pass.wgsl, and publishes it. The
  /// shader returns the values to store; an sRGB format does not encode them again.
  void present(PassBuilder& pass, const Shader& shader) const;

  /// What FrameAssembler has found out so far.
  struct Assembly {
    std::vector<const ModuleDesc*> modules;
    std::vector<Name> required;
    bool presentsLast = true;
  };
  const Assembly& assembly;
};

/// The optional reads behind readLighting and readScreenLighting, and then `others`.
std::vector<Read> lightingReads(std::vector<Read> others = {});

}  // namespace weft
