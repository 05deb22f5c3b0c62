#include <glm/ext/quaternion_trigonometric.hpp>
#include <glm/geometric.hpp>
#include <numbers>
#include <weft/core/color.hpp>
#include <weft/scene/shapes.hpp>

#include "support/opaque_paths.hpp"

namespace weft::test {
namespace {

constexpr vec4 red{1, 0, 0, 1};
constexpr vec4 green{0, 1, 0, 1};
constexpr vec4 blue{0, 0, 1, 1};
constexpr vec4 white{1};
constexpr vec4 black{0, 0, 0, 1};
constexpr Sampler nearest{Filter::Nearest, Filter::Nearest, Filter::Nearest, false};

class Surfaces : public OnBothPaths {
 protected:
  TextureMap solid(vec4 color) {
    return {scene.addImage(imageOf({1, 1}, Format::RGBA8Unorm, [&](auto, auto) { return color; }))};
  }
  /// Red and green above, blue and white below.
  TextureMap quadrants() {
    const auto texel = [](auto x, auto y) {
      return std::array{red, green, blue, white}.at(2 * y + x);
    };
    return {scene.addImage(imageOf({2, 2}, Format::RGBA8Unorm, texel)), nearest};
  }
  NodeId addCard(const Material& material, const dmat4& transform = dmat4(1)) {
    return addShape(scene, shapes::quad(vec2(2)), material, transform);
  }
  static testing::AssertionResult shows(const Image& image, std::array<vec4, 4> corners) {
    return matches(image, [&](auto x, auto y) { return corners.at(2 * (y / 16) + x / 16); }, 1e-3F);
  }
  /// The shading normal, by way of three suns of pure colours.
  vec3 normalAtCenter(double side = 1) {
    const std::array axes{vec3(1, 0, side), vec3(0, 1, side), vec3(0, 0, side)};
    std::vector<NodeId> suns;
    for (int axis = 0; axis < 3; ++axis) {
      Light light{.type = LightType::Directional,
                  .color = vec3(0),
                  .intensity = std::numbers::pi_v<float> * glm::length(axes.at(axis))};
      light.color[axis] = 1;
      suns.push_back(scene.addNode(
          {.transform = Camera::lookAt(axes.at(axis), {0, 0, 0}).transform, .light = light}));
    }
    const vec3 lit = render(Camera::lookAt({0, 0, 5 * side}, {0, 0, 0}), {33, 33}).at(16, 16);
    for (const NodeId sun : suns) scene.removeNode(sun);
    return {lit.r - lit.b, lit.g - lit.b, lit.b * side};
  }
};
WEFT_ON_BOTH_PATHS(Surfaces);

TEST_P(Surfaces, Srgb128ComesOutAs128) {
  addCard({.unlit = true, .baseColorMap = solid(vec4(vec3(128.0F / 255), 1))});
  for (const Format format : {Format::RGBA8Unorm, Format::RGBA8UnormSrgb, Format::BGRA8UnormSrgb}) {
    View view = viewOf();
    view.format = format;
    EXPECT_TRUE(matches(still(scene, view), vec4(vec3(128.0F / 255), 1), 1e-4F));
  }
  EXPECT_TRUE(matches(render(), vec4(vec3(0.21586F), 1), 1e-3F));
}

TEST_P(Surfaces, ImagesAreUprightAndXIsToTheRight) {
  const NodeId card = addCard({.unlit = true, .baseColorMap = quadrants()});
  EXPECT_TRUE(shows(render(), {red, green, blue, white}));
  EXPECT_TRUE(shows(render(frontCamera(1, Projection::Perspective)), {red, green, blue, white}));
  scene.setTransform(card, Transform{{1, 1, 0}});
  EXPECT_TRUE(shows(render(), {black, blue, black, black}));
}

TEST_P(Surfaces, MirroredNodesKeepTheirFrontAndTheirNormals) {
  const NodeId card =
      addCard({.unlit = true, .baseColorMap = quadrants()}, Transform{.scale = {-1, 1, 1}});
  EXPECT_TRUE(shows(render(), {green, red, white, blue}));
  scene.setTransform(card, Transform{.scale = {1, 1, -1}});
  EXPECT_TRUE(matches(render(), black, 0));
  scene.removeNode(card);

  // The plane x + z = 0, stretched twice along x and mirrored.
  const NodeId parent = scene.addNode({.transform = Transform{.scale = {-2, 1, 1}}});
  scene.addNode(
      {.parent = parent,
       .transform = Transform{.rotation = glm::angleAxis(std::numbers::pi / 4, dvec3(0, 1, 0))},
       .mesh = scene.addMesh(shapes::quad(), lambertian())});
  EXPECT_TRUE(near(normalAtCenter(), glm::normalize(vec3(-1, 0, 2)), 3e-3F));
}

TEST_P(Surfaces, NormalMapsPointRightAndUpOnBothSidesAndMirrored) {
  const vec3 tilt = glm::normalize(vec3(2 * 166.0F / 255 - 1, 2 * 191.0F / 255 - 1, 1));
  Material material = lambertian();
  material.doubleSided = true;
  material.normalMap = solid({166.0F / 255, 191.0F / 255, 1, 1});
  const NodeId card = addCard(material);
  EXPECT_TRUE(near(normalAtCenter(), tilt, 4e-3F));
  EXPECT_TRUE(near(normalAtCenter(-1), -tilt, 4e-3F));
  scene.setTransform(card, Transform{.scale = {-1, 1, 1}});
  EXPECT_TRUE(near(normalAtCenter(), tilt * vec3(-1, 1, 1), 4e-3F));
  scene.removeNode(card);

  // A positive rotation turns the image clockwise on the card.
  material.normalMap.rotation = std::numbers::pi_v<float> / 2;
  addCard(material);
  EXPECT_TRUE(near(normalAtCenter(), vec3(tilt.y, -tilt.x, tilt.z), 4e-3F));
}

TEST_P(Surfaces, TrianglesWithoutNormalsAreFlat) {
  addShape(scene, {.positions = {{-1, -1, 0.5}, {1, -1, -0.5}, {0, 1, 0}}}, lambertian());
  EXPECT_TRUE(near(normalAtCenter(), glm::normalize(vec3(1, 0, 2)), 3e-3F));
}

TEST_P(Surfaces, TextureTransformsWrapModesAndTheSecondUvSet) {
  Geometry card = shapes::quad(vec2(2));
  for (const vec2 uv : card.uvs[0]) card.uvs[1].emplace_back(uv.x, 1 - uv.y);
  Material material{.unlit = true, .baseColorMap = quadrants()};
  const MeshId mesh = scene.addMesh(card, material);
  scene.addNode({.mesh = mesh});
  const auto with = [&](const auto& change) {
    Material changed = material;
    change(changed.baseColorMap);
    scene.setMaterial(scene.mesh(mesh).primitives[0].material, changed);
    return render();
  };
  EXPECT_TRUE(shows(with([](TextureMap& map) { map.uvSet = 1; }), {blue, white, red, green}));
  EXPECT_TRUE(shows(with([](TextureMap& map) { map.offset.x = 0.5F; }), {green, red, white, blue}));
  EXPECT_TRUE(shows(with([](TextureMap& map) { map.scale.y = 0.5F; }), {red, green, red, green}));
  EXPECT_TRUE(shows(with([](TextureMap& map) { map.rotation = std::numbers::pi_v<float> / 2; }),
                    {blue, red, white, green}));
  material.baseColorMap.offset = {1, 1};
  EXPECT_TRUE(shows(with([](TextureMap& map) { map.sampler.wrapU = Wrap::Clamp; }),
                    {green, green, white, white}));
  EXPECT_TRUE(shows(with([](TextureMap& map) { map.sampler.wrapV = Wrap::Mirror; }),
                    {blue, white, red, green}));
}

TEST_P(Surfaces, MipsAverageLinearLightAndFollowTheFootprint) {
  const Image stripes = imageOf({256, 256}, Format::RGBA8Unorm, [](auto x, auto y) {
    return x < 128 && (x + y) % 2 == 0 ? black : white;
  });
  addCard({.unlit = true, .baseColorMap = {scene.addImage(stripes), {.wrapU = Wrap::Clamp}}});
  // Eight texels fall in a pixel: too fine a mip would alias, and too coarse a one blur the edge.
  EXPECT_TRUE(
      matches(render(), [](auto x, auto) { return vec4(vec3(x < 16 ? 0.5F : 1), 1); }, 0.03F));
}

TEST_P(Surfaces, FramesAddUpToABlendOfTwoMips) {
  const Image stripes =
      imageOf({2, 2}, Format::RGBA8Unorm, [](auto x, auto) { return x == 0 ? white : black; });
  // Every pixel is on the white column, and the next mip is grey. Under TAA a frame filters half a
  // pixel's width, which v makes 2^(1/4) texels.
  Geometry card = shapes::quad(vec2(4));
  for (std::size_t vertex = 0; vertex < card.positions.size(); ++vertex)
    card.uvs[0][vertex] = {0.25F, card.positions[vertex].y * 16 * std::exp2(0.25F)};
  addShape(scene, card,
           {.unlit = true, .baseColorMap = {scene.addImage(stripes), {.anisotropy = 1}}});
  View view = viewOf();
  view.settings.set("aa", "taa");
  float sum = 0;
  for (int frame = 0; frame < 32; ++frame) sum += nextFrame(scene, view).at(16, 16).r;
  EXPECT_NEAR(sum / 32, 0.75 * 1 + 0.25 * 0.5, 0.03);
}

TEST_P(Surfaces, OneWithNoMapsTakesNoneFromItsNeighbour) {
  addSun(scene, {0, 0, -1}, std::numbers::pi_v<float>);
  Material mapped = lambertian();
  mapped.baseColorMap = solid({1, 0, 1, 1});
  mapped.normalMap = solid({0.8F, 0.5F, 0.9F, 1});
  addShape(scene, shapes::quad({1.125F, 2}), mapped, Transform{{-0.5625, 0, 0.1}});
  addShape(scene, shapes::quad(vec2(2)), lambertian(vec3(0.5F)));
  const auto expected = [](auto x, auto) {
    return x < 16 ? vec4(0.8F, 0, 0.8F, 1) : vec4(vec3(0.5F), 1);
  };
  EXPECT_TRUE(matches(render(), expected, 0.01F));
}

TEST_P(Surfaces, EachMapAndVertexColourMultipliesItsFactor) {
  const auto linear = [](int value) { return srgbToLinear(static_cast<float>(value) / 255); };
  scene.environment = Environment::uniform(vec3(1));
  Geometry card = shapes::quad(vec2(2));
  for (const vec3 position : card.positions)
    card.colors.emplace_back(position.x * 0.5F + 0.5F, 1, 1, 1);
  addShape(scene, card,
           {.baseColor = {1, 0.5F, 0, 1},
            .metallic = 1,
            .emissive = {0, 0, 4},
            .occlusionStrength = 0.5F,
            .baseColorMap = solid(vec4(200.0F / 255)),
            .metallicRoughnessMap = solid(green),
            .occlusionMap = solid({0.2F, 1, 1, 1}),
            .emissiveMap = solid(vec4(100.0F / 255)),
            .specularMap = solid({1, 1, 1, 0})});
  const auto expected = [&](std::uint32_t x, std::uint32_t y) {
    const float diffuse = linear(200) * 0.6F;
    return vec4(diffuse * (planePoint(x, y).x * 0.5 + 0.5), diffuse * 0.5F, 4 * linear(100), 1);
  };
  EXPECT_TRUE(matches(render(), expected, 4e-3F));
}

TEST_P(Surfaces, DielectricReflectanceFollowsIorAndSpecular) {
  scene.environment = Environment::uniform(vec3(1));
  addCard({.baseColor = black,
           .roughness = 0,
           .ior = 2,
           .specular = 0.5F,
           .specularColor = {1, 0.5F, 0}});
  EXPECT_TRUE(matches(render(), {0.5F / 9, 0.25F / 9, 0, 1}, 3e-3F));
}

TEST_P(Surfaces, MaskCutsAndBlendMixesFarToNear) {
  const Image ramp = imageOf({2, 1}, Format::RGBA8Unorm,
                             [](auto x, auto) { return vec4(1, 1, 1, x == 0 ? 0.3F : 0.5F); });
  const TextureMap map{scene.addImage(ramp), nearest};
  addCard(unlit({0, 0, 1, 0.5F}), Transform{{0, 1, 2}});
  addCard(unlit({0, 1, 0, 0.5F}), Transform{{0, 1, 1}});
  addCard(unlit({1, 1, 1, 0.5F}), Transform{{0, 0, -2}});
  addCard({.baseColor = red,
           .alphaMode = AlphaMode::Mask,
           .alphaCutoff = 0.4F,
           .unlit = true,
           .baseColorMap = map});
  addCard({.baseColor = black, .unlit = true, .baseColorMap = map}, Transform{{0, 0, -1}});
  EXPECT_TRUE(shows(render(), {vec4(0, 0.25F, 0.5F, 1), vec4(0.25F, 0.25F, 0.5F, 1), black, red}));
}

TEST_P(Surfaces, TrianglesThatPassBehindTheCameraInterpolateRightly) {
  Geometry floor{.positions = {{-50, -1, 50}, {50, -1, 50}, {0, -1, -50}}};
  for (const vec3 corner : floor.positions)
    floor.colors.emplace_back(corner.x / 100 + 0.5F, corner.z / 100 + 0.5F, 0, 1);
  addShape(scene, floor, unlit(white));
  const Image image = render(Camera::lookAt({0, 0, 0}, {0, 0, -1}, {.yFov = std::numbers::pi / 2}));
  for (const uvec2 pixel : {uvec2(3, 30), uvec2(20, 17), uvec2(31, 24)}) {
    const dvec3 ray = planePoint(pixel.x, pixel.y) - dvec3(0, 0, 1);
    const dvec3 hit = ray / -ray.y;
    EXPECT_TRUE(
        near(image.at(pixel.x, pixel.y), vec4(hit.x / 100 + 0.5, hit.z / 100 + 0.5, 0, 1), 1e-3F));
  }
}

TEST_P(Surfaces, AccumulatedSamplesGiveTheCoveredArea) {
  addCard(unlit(white), Transform{{1 + 0.25 / 16, 1 + 0.375 / 16, 0}});
  View view = viewOf();
  view.settings.set("background", "transparent");
  const Image image = still(scene, view, 32);
  EXPECT_TRUE(near(image.at(16, 4), vec4(0.75F), 1e-3F));
  EXPECT_TRUE(near(image.at(24, 15), vec4(0.625F), 1e-3F));
  EXPECT_TRUE(near(image.at(15, 4), vec4(0), 0));
  EXPECT_EQ(still(scene, view, 32), image);
}

TEST_P(Surfaces, PointsAndLinesAreDrawnAndDepthTested) {
  const auto at = [](std::uint32_t x, std::uint32_t y) { return vec3(planePoint(x, y)); };
  addShape(scene, {.topology = Topology::Points, .positions = {at(3, 4)}}, {.baseColor = red});
  addShape(scene, {.topology = Topology::Lines, .positions = {at(0, 20), at(31, 20)}},
           {.baseColor = green});
  addCard(unlit(blue), Transform{{1, 0, 1}});
  const Image image = render();
  EXPECT_TRUE(near(image.at(3, 4), red, 0));
  EXPECT_TRUE(near(image.at(8, 20), green, 0));
  EXPECT_TRUE(near(image.at(8, 21), black, 0));
  EXPECT_TRUE(near(image.at(24, 20), blue, 0));
}

TEST_P(Surfaces, ALineOnASlantedSurfaceIsWhole) {
  const dmat4 slanted = Camera::lookAt({0, 0, 0}, {0, 1, -1}).transform;
  addCard(unlit(blue), slanted);
  addShape(scene, {.topology = Topology::Lines, .positions = {{-1, -0.4, 0}, {1, 0.3, 0}}},
           {.baseColor = green}, slanted);
  const Image image = render();
  for (std::uint32_t x = 1; x < 31; ++x) {
    float covered = 0;
    for (std::uint32_t y = 0; y < 32; ++y) covered += image.at(x, y).g;
    EXPECT_EQ(covered, 1) << x;
  }
}

}  // namespace
}  // namespace weft::test
