#pragma once

#include <cstdint>
#include <vector>
#include <weft/draw/draw_context.hpp>

namespace weft::shadows {

/// A point or spot light that has maps.
struct Lamp {
  NodeId node{};
  std::uint32_t light = 0;  ///< Its index in `lights`.
  float strength = 0;       ///< Its shadow fades in and out between 0 and 1.
  double zNear = 0;
};

struct Lamps {
  std::vector<Lamp> casting;
  std::uint32_t candidates = 0;  ///< The lights that ask for shadows.
  std::uint32_t mostFaces = 0;   ///< That any choice among them could need.
};

/// The lamps that matter most to the view, up to the budget. One of `previous` keeps its place
/// until another matters much more, and then fades out before that one fades in. With no
/// `previous`, the choice depends on this frame alone.
Lamps chooseLamps(const DrawContext& draw, std::uint32_t budget, const Lamps* previous);

/// 1 for a spot light that one map can hold, and otherwise a cube's 6.
std::uint32_t faceCount(const Light& light);
Camera faceCamera(const Lamp& lamp, const PlacedLight& placed, std::uint32_t face);

}  // namespace weft::shadows
