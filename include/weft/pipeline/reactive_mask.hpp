#pragma once

#include <span>
#include <vector>
#include <weft/gpu/texture.hpp>
#include <weft/graph/handles.hpp>
#include <weft/pipeline/blackboard.hpp>
#include <weft/scene/bounds.hpp>
#include <weft/scene/ids.hpp>

namespace weft {

/// The pixels that any of its members covers. With none, it is the whole frame.
struct ResetRegion {
  std::vector<NodeId> nodes{};  ///< Where their own meshes show.
  std::vector<Bounds> boxes{};  ///< Where the view looks into them. They are in world space.
  Texture mask{};               ///< Stretched over the picture. Red is the share to drop.

  [[nodiscard]] bool empty() const { return nodes.empty() && boxes.empty() && !mask; }
};

/// A region in which one frame rejects colour history.
struct RejectedRegion {
  ResetRegion region{};
  bool geometric = false;  ///< Occlusion history goes too.
};

namespace FrameResources {

/// The frame's, if it has any. They are published before any module is prepared.
inline constexpr Key<std::span<const RejectedRegion>> rejectedRegions{"rejectedRegions"};
/// The share of history to drop at each of this frame's pixels: of colour in red, and of occlusion
/// in green. It exists only in frames that have such pixels, so read it optionally.
inline constexpr Key<TextureHandle> reactiveMask{"reactiveMask"};

}  // namespace FrameResources
}  // namespace weft
