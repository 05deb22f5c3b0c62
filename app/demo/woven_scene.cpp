#include "woven_scene.hpp"

#include <array>
#include <cmath>
#include <functional>
#include <glm/common.hpp>
#include <numbers>
#include <weft/core/color.hpp>
#include <weft/scene/shapes.hpp>

// Lengths are in thread spacings. On the cloth, `along` counts weft rows from the fringe and
// `across` counts warp threads from the left edge.
namespace weft::demo {
namespace {

using Curve = std::function<dvec3(double)>;

constexpr double pi = std::numbers::pi;
constexpr dvec3 up(0, 1, 0);

/// A letter for each warp thread: indigo, teal, ivory or madder.
constexpr std::string_view stripes = "iiwiittttwmwttttiiwii";
constexpr int lastWarp = stripes.size() - 1;
constexpr int rows = 58;
constexpr double crimp = 0.27;  ///< How far a thread rises and dips.
constexpr double restHeight = 0.56;
constexpr double fringeLength = 11;
constexpr dvec2 warpSection(0.45, 0.27);
constexpr dvec2 weftSection(0.33, 0.27);
constexpr double ballRadius = 4.2;
constexpr dvec3 ballCenter(33, ballRadius + weftSection.y, 15.5);

Material material(std::uint32_t srgb, float roughness, float metallic = 0) {
  const auto channel = [&](int shift) { return srgbToLinear((srgb >> shift & 255U) / 255.0F); };
  return {.baseColor = {channel(16), channel(8), channel(0), 1},
          .metallic = metallic,
          .roughness = roughness};
}

/// An ellipse swept along `curve` from 0 to 1. Its second axis leans towards `outward`.
Geometry tube(
    const Curve& curve, std::uint32_t segments, dvec2 section,
    const Curve& outward = [](double) { return up; }) {
  return shapes::surface({8, segments}, [&](dvec2 uv) {
    constexpr double step = 1e-5;
    const dvec3 forward = glm::normalize(curve(uv.y + step) - curve(uv.y - step));
    const dvec3 side = glm::normalize(glm::cross(forward, outward(uv.y)));
    const dvec2 offset = section * dvec2(std::cos(2 * pi * uv.x), std::sin(2 * pi * uv.x));
    return curve(uv.y) + side * offset.x + glm::cross(side, forward) * offset.y;
  });
}

/// The band bends across the floor and lifts in two slanting folds.
dvec3 drape(double along, double across) {
  constexpr double bendRadius = 75;
  const double side = across - lastWarp / 2.0;
  const auto fold = [&](double at, double slant, double width, double height) {
    const double distance = (along - at + slant * side) / width;
    return height * std::exp(-distance * distance);
  };
  const double height =
      fold(17, 0.3, 6.5, 5.2 - 0.1 * side) + fold(39, -0.2, 7.5, 6.8 + 0.12 * side);
  // Where the cloth climbs, it covers less floor.
  const double travelled = 0.86 * along + 0.9 * std::sin(2 * pi * (along - 17) / 22);
  const double angle = travelled / bendRadius;
  const double radius = bendRadius + side;
  return {radius * std::sin(angle), restHeight + height, radius * std::cos(angle) - bendRadius};
}

/// A point `lift` above the cloth's middle surface.
dvec3 onCloth(double along, double across, double lift) {
  constexpr double step = 0.01;
  const dvec3 point = drape(along, across);
  const dvec3 normal =
      glm::cross(drape(along, across + step) - point, drape(along + step, across) - point);
  return point + glm::normalize(normal) * lift;
}

/// Over one and under one. Beyond the first row it lies loose on the floor.
dvec3 warpPoint(int thread, double along) {
  const double loose = std::max(-along, 0.0) / fringeLength;
  const double freed = glm::smoothstep(0.0, 0.25, loose);
  const double fan = 0.5 * (thread - lastWarp / 2.0) + 0.4 * std::sin(thread * 0.9 + 3 * loose);
  const double woven = -crimp * std::cos(pi * (along + thread));
  return onCloth(along, thread + fan * loose * loose,
                 glm::mix(woven, warpSection.y - restHeight, freed));
}

/// One pass of the shuttle, and its turn around the edge into the next row.
dvec3 weftPoint(int row, double share) {
  constexpr double turnLength = 2;
  const double travelled = share * (lastWarp + turnLength);
  const double turn = pi * std::max(travelled - lastWarp, 0.0) / turnLength;
  const double along = row + (1 - std::cos(turn)) / 2;
  const double inside = std::min<double>(travelled, lastWarp);
  const double reach = inside + 0.85 * std::sin(turn);
  return onCloth(along, row % 2 == 0 ? lastWarp - reach : reach,
                 crimp * std::cos(pi * (along + inside)));
}

/// Turns of thread around a slowly tilting axis, as a hand winds them.
dvec3 ballDirection(double share) {
  constexpr double turns = 26;
  const double angle = 2 * pi * turns * share;
  const double latitude = pi * (0.485 - 0.97 * share);
  const dvec3 axis = glm::normalize(dvec3(-0.55, 0.75, 0.35));
  const dvec3 east = glm::normalize(glm::cross(up, axis));
  return axis * std::sin(latitude) +
         (east * std::cos(angle) + glm::cross(axis, east) * std::sin(angle)) * std::cos(latitude);
}

/// From the start of the first row, in a loose curve over the floor, to under the ball.
dvec3 tailPoint(double share) {
  const dvec3 start = weftPoint(0, 0);
  std::array<dvec3, 6> points{start,           start + dvec3(0, 0, 9),
                              dvec3(2, 0, 23), dvec3(30, 0, 29),
                              dvec3(14, 0, 9), ballCenter};
  for (std::size_t count = points.size() - 1; count > 0; --count) {
    for (std::size_t at = 0; at < count; ++at) {
      points[at] = glm::mix(points[at], points[at + 1], share);
    }
  }
  const double height = glm::mix(start.y, weftSection.y, glm::smoothstep(0.0, 0.08, share));
  return {points[0].x, height, points[0].z};
}

void add(Scene& scene, Geometry geometry, MaterialId material, const Transform& place = {}) {
  const Primitive primitive{std::make_shared<Geometry>(std::move(geometry)), material};
  scene.addNode({.transform = place, .mesh = scene.addMesh({.primitives = {primitive}})});
}

void addWarp(Scene& scene, MaterialId beads) {
  constexpr std::string_view dyeLetters = "itwm";
  const std::array dyes{
      scene.addMaterial(material(0x16295c, 0.28F)), scene.addMaterial(material(0x0c6b78, 0.28F)),
      scene.addMaterial(material(0xece2cc, 0.35F)), scene.addMaterial(material(0xb5321e, 0.28F))};
  for (int thread = 0; thread <= lastWarp; ++thread) {
    const double first = -fringeLength * (0.9 + 0.1 * std::sin(thread * 2.4));
    const Curve curve = [&](double share) {
      return warpPoint(thread, glm::mix(first, rows + 0.5, share));
    };
    add(scene, tube(curve, 6 * (rows + fringeLength), warpSection),
        dyes.at(dyeLetters.find(stripes[thread])));
    for (const double end : {0.0, 1.0}) {
      add(scene, shapes::sphere(0.55F, 20), beads, {.translation = curve(end) + 0.2 * up});
    }
  }
}

void addWeft(Scene& scene, MaterialId gold) {
  for (int row = 0; row < rows; ++row) {
    const Curve curve = [row](double share) { return weftPoint(row, share); };
    add(scene, tube(curve, 5 * (lastWarp + 2), weftSection), gold);
  }
  add(scene, tube(tailPoint, 160, weftSection), gold);
  const Curve winding = [](double share) { return ballRadius * ballDirection(share); };
  add(scene, tube(winding, 1500, dvec2(weftSection.y), ballDirection), gold, {ballCenter});
  add(scene, shapes::sphere(ballRadius), gold, {ballCenter});
}

void addSun(Scene& scene, const dvec3& from, vec3 color, float lux) {
  scene.addNode({.transform = Camera::lookAt(from, dvec3(0)).transform,
                 .light = Light{.type = LightType::Directional, .color = color, .intensity = lux}});
}

}  // namespace

Scene wovenScene() {
  Scene scene;
  const MaterialId gold = scene.addMaterial(material(0xf7c877, 0.3F, 1));
  addWarp(scene, gold);
  addWeft(scene, gold);
  add(scene, shapes::box({220, 1, 220}), scene.addMaterial(material(0x2d3547, 0.5F)),
      {.translation = {30, -0.5, -20}});

  scene.environment = Environment::studio();
  scene.environment.radiance *= 0.55F;
  addSun(scene, {-0.75, 0.6, -0.4}, {1, 0.84F, 0.64F}, 4.5F);
  const Lens lens{.yFov = 0.465, .zNear = 1};
  scene.addNode(
      {.transform = Camera::lookAt({-9, 41, 62}, {15.5, 0.3, 2.5}, lens).transform, .lens = lens});
  return scene;
}

}  // namespace weft::demo
