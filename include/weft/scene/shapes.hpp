#pragma once

#include <cstdint>
#include <functional>
#include <weft/scene/geometry.hpp>

/// Geometry with normals and one UV set, centred on the origin.
namespace weft::shapes {

/// In the XY plane, facing +Z, with an image upright on it.
Geometry quad(vec2 size = vec2(1));

Geometry box(vec3 size = vec3(1));

/// `segments` around the Y axis, and half as many from pole to pole.
Geometry sphere(float radius = 1, std::uint32_t segments = 64);

/// A grid over `point(uv)` for uv in the unit square. Seen from the front, u runs to the right and
/// v downwards.
Geometry surface(uvec2 cells, const std::function<dvec3(dvec2)>& point);

}  // namespace weft::shapes
