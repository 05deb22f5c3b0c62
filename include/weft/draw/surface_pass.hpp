#pragma once

#include <span>
#include <weft/draw/draw_context.hpp>
#include <weft/draw/render_queue.hpp>
#include <weft/graph/graph.hpp>

namespace weft {

/// The opaque surfaces that a view sees, after they have been rasterised once.
struct VisibleSurfaces {
  /// Each texel names a draw record and, if `hasTriangles`, a triangle: see weft/visibility.wgsl.
  TextureHandle visibility{};
  TextureHandle depth{};
  bool hasTriangles = false;
  const RenderQueue* queue =
      nullptr;  ///< What was drawn; null if the GPU chose, which needs triangles.
  // From classifyTiles, where the scene has several bins:
  BufferHandle tileLists{};
  BufferHandle tileDispatches{};
};

/// Adds the passes that list, for each bin, the screen tiles that show it. A bin is the draws that
/// share a shader variant, textures and a geometry page, and so can be shaded by one dispatch.
void classifyTiles(Graph& graph, const DrawContext& context, VisibleSurfaces& surfaces);

struct SurfaceOutput {
  std::string_view name{};
  TextureHandle texture{};  ///< Replaced by the written version.
};

/// Completes a pass so that it runs a shader like this for each visible opaque pixel:
///
///     #include "weft/surface_pass.wgsl"
///     fn shadeSurface(fragment: Fragment) -> Outputs { ... }
///
/// `Outputs` has a vec4f for each output, and `#if OUTPUT_name` tells which there are. Other pixels
/// get zero. It runs in compute if the visibility buffer has triangles, and otherwise draws the
/// surfaces again. Define STATELESS on a shader that does not rely on its `var<private>` starting
/// afresh for each pixel, and a software adapter runs it faster.
void shadeSurfaces(PassBuilder& pass, const DrawContext& context, const VisibleSurfaces& surfaces,
                   const Shader& shader, std::span<SurfaceOutput> outputs);

/// Declares the textures that materials show and other passes draw. `shadeSurfaces` does so itself.
void readLiveTextures(PassBuilder& pass, const DrawContext& context);

}  // namespace weft
