#pragma once

#include <optional>
#include <weft/draw/draw_context.hpp>
#include <weft/graph/graph.hpp>

namespace weft {

struct DepthMapDesc {
  std::string_view name = "DrawDepthMap";  ///< Of the pass that draws.
  Camera camera{};
  TextureHandle target{};  ///< One layer of a depth texture.
  /// The texels by which a detail level may differ from its mesh. 0 draws the meshes themselves.
  double detailError = 0;
  /// If it is set, only these texels are drawn anew, at the cost of what they show.
  std::optional<Rect> region{};
  std::optional<std::uint32_t> omitted{};  ///< A draw record to leave out.
  bool fromOutside = false;                ///< As in DrawOptions.
  /// For a map that is drawn in every frame. A crowd of small things is then drawn in compute,
  /// by way of a buffer as large as the map, if that has 16 bits and the camera is orthographic.
  bool isBusy = false;
};

/// Adds the passes that clear the target and draw opaque and masked surfaces to it, whichever way
/// they face, and returns its new version. Nothing of the view shows in the result, not even its
/// origin, so it may outlast the frame. Large scenes are culled on the GPU.
[[nodiscard]] TextureHandle addDepthMap(Graph& graph, const DrawContext& context,
                                        const DepthMapDesc& desc);

}  // namespace weft
