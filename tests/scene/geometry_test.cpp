#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <weft/scene/environment.hpp>
#include <weft/scene/shapes.hpp>

namespace weft {
namespace {

constexpr double pi = std::numbers::pi;

/// The unit sphere, laid out as environments are.
dvec3 directionAt(dvec2 uv) {
  const double heading = 2 * pi * (uv.x - 0.5);
  const double ring = std::sin(pi * uv.y);
  return {ring * std::cos(heading), std::cos(pi * uv.y), ring * std::sin(heading)};
}

TEST(Shapes, WindOutwardsAndEncloseTheirVolume) {
  for (const auto& [shape, expected] :
       {std::pair(shapes::box({1, 2, 3}), 6.0), std::pair(shapes::sphere(2), 32 * pi / 3)}) {
    double volume = 0;
    for (std::size_t i = 0; i < shape.indices.size(); i += 3) {
      const std::vector<vec3>& at = shape.positions;
      volume += glm::dot(at[shape.indices[i]],
                         glm::cross(at[shape.indices[i + 1]], at[shape.indices[i + 2]])) /
                6;
    }
    EXPECT_NEAR(volume, expected, expected * 0.01);
    for (const vec4 tangent : withTangents(shape, 0).tangents) EXPECT_EQ(tangent.w, 1);
  }
}

TEST(Shapes, SurfaceNormalsHoldAtPolesAndSeams) {
  const Geometry ball =
      shapes::surface({8, 4}, [](dvec2 uv) { return directionAt({1 - uv.x, uv.y}); });
  for (std::size_t i = 0; i < ball.positions.size(); ++i) {
    EXPECT_LT(glm::distance(ball.normals[i], ball.positions[i]), 1e-4);
  }
}

TEST(Tangents, FollowUWithGreenUp) {
  Geometry quad = shapes::quad();
  EXPECT_EQ(quad.positions[0], vec3(-0.5, 0.5, 0));
  EXPECT_EQ(quad.uvs[0][0], vec2(0));
  EXPECT_EQ(withTangents(quad, 0).tangents, std::vector(4, vec4(1, 0, 0, 1)));
  quad.normals.clear();
  EXPECT_EQ(withTangents(quad, 0).tangents, std::vector(6, vec4(1, 0, 0, 1)));
  EXPECT_EQ(withTangents(quad, 0).normals, std::vector(6, vec3(0, 0, 1)));
}

TEST(Tangents, SplitWhereTheMappingMirrors) {
  Geometry strip = shapes::surface({2, 1}, [](dvec2 uv) { return dvec3(uv.x, -uv.y, 0); });
  for (const vec2 uv : strip.uvs[0]) strip.uvs[1].emplace_back(std::abs(uv.x - 0.5F), uv.y);
  const Geometry split = withTangents(strip, 1);
  EXPECT_EQ(split.positions.size(), 8);
  for (std::size_t corner = 0; corner < 12; ++corner) {
    EXPECT_EQ(split.tangents[split.indices[corner]], vec4(1, 0, 0, 1) * (corner < 6 ? -1.F : 1.F));
  }
}

TEST(Tangents, AreUnitAndAcrossTheNormalWhateverTheUvs) {
  for (const float uv : {0.0F, NAN, INFINITY}) {
    Geometry box = shapes::box();
    box.uvs[0].assign(box.positions.size(), vec2(uv));
    box = withTangents(box, 0);
    for (std::size_t i = 0; i < box.positions.size(); ++i) {
      EXPECT_FLOAT_EQ(glm::length(glm::cross(vec3(box.tangents[i]), box.normals[i])), 1);
    }
  }
}

/// The radiance of a white Lambertian surface.
double diffuse(const Image& image, const dvec3& normal) {
  const Size size = image.size();
  double sum = 0;
  for (std::uint32_t y = 0; y < size.height; y += 2) {
    for (std::uint32_t x = 0; x < size.width; x += 2) {
      const dvec2 uv = (dvec2(x, y) + 0.5) / dvec2(size.width, size.height);
      sum +=
          image.at(x, y).y * std::max(0.0, glm::dot(normal, directionAt(uv))) * std::sin(pi * uv.y);
    }
  }
  return sum * 8 * pi / static_cast<double>(size.area());
}

TEST(Studio, IsCalibratedAndNeutral) {
  const Environment studio = Environment::studio();
  EXPECT_EQ(studio.radiance, vec3(1));
  EXPECT_NEAR(diffuse(*studio.image, {0, 0, 1}), 0.95, 0.02);
  EXPECT_NEAR(diffuse(*studio.image, {0, 1, 0}), 1.1, 0.02);
  EXPECT_NEAR(diffuse(*studio.image, {0, -1, 0}), 0.35, 0.02);
  EXPECT_GT(diffuse(*studio.image, {-1, 0, 0}), diffuse(*studio.image, {1, 0, 0}));
  for (std::uint32_t i = 0; i < 64; ++i) {
    EXPECT_GT(diffuse(*studio.image, directionAt({std::fmod(i * 0.618, 1), i / 63.0})), 0.25);
    const vec4 texel = studio.image->at(8 * i, 4 * i);
    EXPECT_EQ(vec3(texel), vec3(texel.y));
    EXPECT_NEAR(studio.backdrop->at(i, 4 * i).y, 0.13, 0.071);
  }
}

}  // namespace
}  // namespace weft
