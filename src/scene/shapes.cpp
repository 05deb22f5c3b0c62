#include <fmt/core.h>

#include <cmath>
#include <glm/common.hpp>
#include <numbers>
#include <weft/core/error.hpp>
#include <weft/scene/shapes.hpp>

#include "checks.hpp"

namespace weft::shapes {
namespace {

using PointAt = std::function<dvec3(dvec2)>;

constexpr double maxGridVertices = 1 << 26;

void addCell(Geometry& geometry, std::uint32_t topLeft, std::uint32_t bottomLeft) {
  geometry.indices.insert(geometry.indices.end(), {topLeft, bottomLeft, bottomLeft + 1, topLeft,
                                                   bottomLeft + 1, topLeft + 1});
}

/// Adds a unit square, `offset` along its normal, then scales it by `size`.
void addFace(Geometry& geometry, vec3 normal, vec3 up, float offset, vec3 size) {
  const auto first = static_cast<std::uint32_t>(geometry.positions.size());
  const vec3 right = glm::cross(up, normal);
  for (const vec2 uv : {vec2(0, 0), vec2(1, 0), vec2(0, 1), vec2(1, 1)}) {
    geometry.positions.push_back((normal * offset + right * (uv.x - 0.5F) + up * (0.5F - uv.y)) *
                                 size);
    geometry.normals.push_back(normal);
    geometry.uvs[0].push_back(uv);
  }
  addCell(geometry, first, first + 2);
}

vec3 normalAt(const PointAt& point, dvec2 uv) {
  // Differences are taken just inside the square: `point` need not be defined beyond it, and at a
  // pole one of them would vanish. The error is far below anything that shading shows.
  constexpr double step = 1e-6;
  uv = glm::clamp(uv, 2 * step, 1 - 2 * step);
  const dvec3 right = point(uv + dvec2(step, 0)) - point(uv - dvec2(step, 0));
  const dvec3 up = point(uv - dvec2(0, step)) - point(uv + dvec2(0, step));
  const dvec3 normal = unitOrZero(glm::cross(right, up));
  return normal == dvec3(0) ? vec3(0, 0, 1) : vec3(normal);
}

/// A surface without its normals.
Geometry grid(uvec2 cells, const PointAt& point) {
  require(cells.x > 0 && cells.y > 0 && point, "surface", {},
          "it needs a function and at least one cell each way");
  if ((cells.x + 1.0) * (cells.y + 1.0) > maxGridVertices) {
    throw Error(ErrorCode::LimitExceeded,
                fmt::format("a surface of {}x{} cells has more than {} vertices", cells.x, cells.y,
                            maxGridVertices),
                {.remedy = "use fewer cells"});
  }
  Geometry geometry;
  const std::uint32_t row = cells.x + 1;
  for (std::uint32_t y = 0; y <= cells.y; ++y) {
    for (std::uint32_t x = 0; x <= cells.x; ++x) {
      const dvec2 uv = dvec2(x, y) / dvec2(cells);
      geometry.positions.emplace_back(point(uv));
      geometry.uvs[0].emplace_back(uv);
      if (x < cells.x && y < cells.y) addCell(geometry, y * row + x, (y + 1) * row + x);
    }
  }
  return geometry;
}

}  // namespace

Geometry quad(vec2 size) {
  Geometry geometry;
  addFace(geometry, {0, 0, 1}, {0, 1, 0}, 0, vec3(size, 1));
  return geometry;
}

Geometry box(vec3 size) {
  Geometry geometry;
  for (const float sign : {1.0F, -1.0F}) {
    addFace(geometry, {0, 0, sign}, {0, 1, 0}, 0.5F, size);
    addFace(geometry, {sign, 0, 0}, {0, 1, 0}, 0.5F, size);
    addFace(geometry, {0, sign, 0}, {0, 0, -sign}, 0.5F, size);
  }
  return geometry;
}

Geometry sphere(float radius, std::uint32_t segments) {
  require(radius > 0 && segments >= 4, "sphere", {},
          "it needs a positive radius and at least 4 segments");
  Geometry geometry = grid({segments, segments / 2}, [](dvec2 uv) {
    // Wrapping the angles makes the seam and the poles close exactly. The seam is at the back.
    const double around = 2 * std::numbers::pi * glm::fract(uv.x);
    const double ring = std::sin(std::numbers::pi * glm::fract(uv.y));
    return dvec3(-ring * std::sin(around), std::cos(std::numbers::pi * uv.y),
                 -ring * std::cos(around));
  });
  geometry.normals = geometry.positions;
  for (vec3& position : geometry.positions) position *= radius;
  return geometry;
}

Geometry surface(uvec2 cells, const PointAt& point) {
  Geometry geometry = grid(cells, point);
  for (const vec2 uv : geometry.uvs[0]) geometry.normals.push_back(normalAt(point, dvec2(uv)));
  return geometry;
}

}  // namespace weft::shapes
