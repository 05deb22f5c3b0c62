#include <glm/common.hpp>
#include <glm/ext/quaternion_trigonometric.hpp>
#include <glm/geometric.hpp>
#include <numbers>
#include <weft/draw/scene_renderer.hpp>
#include <weft/modules/depth_prepass.hpp>
#include <weft/scene/shapes.hpp>

#include "support/opaque_paths.hpp"

namespace weft::test {
namespace {

constexpr std::uint32_t side = 96;
/// Of `frontCamera()`.
constexpr float pixelSize = 2.0F / side;

/// Each test runs with the CPU and with the GPU choosing the levels.
class Detail : public testing::TestWithParam<std::string> {
 protected:
  Detail() {
    // Out of sight, but enough to make the scene worth simplifying.
    const MeshId ball = scene.addMesh(shapes::sphere(0.1F, 32), {});
    const std::size_t count = GetParam() == "gpu" ? 300 : 100;
    scene.addNode({.transform = Transform{{0, 0, 50}},
                   .mesh = ball,
                   .instances = std::vector(count, mat4(1))});
    view.settings.set(detailWaitSetting, true);
    if (GetParam() == "forward") view.settings.set(opaquePathSetting, OpaquePath::Forward);
  }

  Image frameWith(double error) {
    view.settings.set(detailErrorSetting, error);
    nextFrame(scene, view);
    return nextFrame(scene, view);
  }

  Scene scene;
  View view = plainView(frontCamera(), {side, side});
};
INSTANTIATE_TEST_SUITE_P(Choosers, Detail, testing::Values("cpu", "gpu", "forward"),
                         [](const auto& chooser) { return chooser.param; });

/// The largest of a value for each pixel.
float largest(const std::function<float(std::uint32_t, std::uint32_t)>& valueAt) {
  float most = 0;
  for (std::uint32_t y = 0; y < side; ++y) {
    for (std::uint32_t x = 0; x < side; ++x) most = std::max(most, valueAt(x, y));
  }
  return most;
}

TEST_P(Detail, ABallUsesMuchOfTheErrorAndNoMoreAtAnyScale) {
  const auto depth = Capture::of(FrameResources::linearDepth, view);
  const NodeId ball =
      addShape(scene, shapes::sphere(90, 128), unlit(vec4(1)), Transform{.scale = dvec3(0.01)});
  for (const double radius : {0.9, 0.3}) {
    scene.setTransform(ball, Transform{.scale = dvec3(radius / 90)});
    for (const double error : {0.5, 2.0}) {
      frameWith(error);
      const Image depths = depth->image();
      const float sunk = largest([&](auto x, auto y) {
        const dvec3 point = planePoint(x, y, side) + dvec3(0, 0, 5 - depths.at(x, y).r);
        const double inside =
            radius - glm::length(depths.at(x, y).r > 0 ? point : dvec3(vec2(point), 0));
        return static_cast<float>(inside) / pixelSize;
      });
      // The full mesh is itself 0.03 pixels inside the ball.
      EXPECT_LT(sunk, error + 0.03) << radius;
      EXPECT_GT(sunk, error / 4) << radius;
    }
  }
}

TEST_P(Detail, PerspectiveKeepsOutlinesWithinTheErrorAtEveryDistance) {
  constexpr int error = 2;
  view.camera = Camera::lookAt({0, 0, 5}, {0, 0, 0}, {.yFov = 1.5});
  const MeshId mesh = scene.addMesh(shapes::sphere(1, 64), unlit(vec4(1)));
  for (const dvec3 place : {dvec3(1.2, 1.2, 3), dvec3(-3, 2, 0), dvec3(-5, -6, -5)}) {
    scene.addNode(
        {.transform = Transform{place, glm::angleAxis(place.x, dvec3(0.6, 0, 0.8)), {1, 0.5, 1}},
         .mesh = mesh});
  }
  const Image full = frameWith(0);
  const Image simple = frameWith(error);
  EXPECT_FALSE(matches(simple, full, 0));
  EXPECT_EQ(0, largest([&](int x, int y) {
              float least = 1;
              for (int step = 0; step < 25; ++step) {
                const ivec2 at = glm::clamp(ivec2(x + step % 5, y + step / 5) - error, 0, 95);
                least = std::min(least, std::abs(simple.at(x, y).r - full.at(at.x, at.y).r));
              }
              return least;
            }));
}

// A flat sheet loses nothing in shape, so only its attributes can hold its vertices.
TEST_P(Detail, ColoursNormalsAndTexturesOnAFlatSheetSlideByNoMoreThanTheError) {
  constexpr float frequency = 6;
  const Image ramp =
      imageOf({256, 1}, Format::RGBA16Float, [](auto x, auto) { return vec4(x / 256.0); });
  const auto normals = Capture::of(FrameResources::sceneNormal, view);
  for (const std::string_view attribute : {"colour", "normal", "uv"}) {
    Geometry sheet =
        shapes::surface({64, 64}, [](dvec2 uv) { return dvec3(2 * uv.x - 1, 1 - 2 * uv.y, 0); });
    Material material = unlit(vec4(1));
    if (attribute == "uv") material.baseColorMap = {scene.addImage(ramp)};
    for (std::size_t at = 0; at < sheet.positions.size(); ++at) {
      const vec2 waves = glm::sin(frequency * vec2(sheet.positions[at]));
      const float value = 0.5F + 0.4F * waves.x * waves.y;
      if (attribute == "colour") sheet.colors.emplace_back(value);
      if (attribute == "normal") sheet.normals[at] = {value, 0, std::sqrt(1 - value * value)};
      if (attribute == "uv") sheet.uvs[0][at] = {value, 0.5F};
    }
    const NodeId node = addShape(scene, sheet, material);
    const auto shown = [&](double error) {
      const Image frame = frameWith(error);
      return attribute == "normal" ? normals->image() : frame;
    };
    const Image full = shown(0);
    const Image simple = shown(1);
    const float slide =
        largest([&](auto x, auto y) { return std::abs(simple.at(x, y).r - full.at(x, y).r); });
    EXPECT_LT(slide, 0.4F * frequency * pixelSize + (attribute == "normal" ? 0.02F : 0.002F))
        << attribute;
    EXPECT_GT(slide, 0.005F) << attribute;
    scene.removeNode(node);
  }
}

TEST_P(Detail, NoCrackOpensBetweenNeighbouringMeshes) {
  for (const double left : {-1.5, 0.0}) {
    const Geometry half = shapes::surface({32, 64}, [&](dvec2 uv) {
      const dvec2 point(left + 1.5 * uv.x, 1.5 - 3 * uv.y);
      return dvec3(point.x + 0.1 * std::sin(9 * point.y), point.y, 0.2 * std::sin(5 * point.x));
    });
    addShape(scene, half, unlit(vec4(1)));
  }
  EXPECT_TRUE(matches(frameWith(8), vec4(1), 0));
}

TEST_P(Detail, ALabelDoesNotSinkIntoWhatItLiesOn) {
  addShape(scene, shapes::sphere(0.9F, 128), unlit({1, 0, 0, 1}));
  const Geometry label = shapes::surface({40, 40}, [](dvec2 uv) {
    return (0.9 + pixelSize / 20) * glm::normalize(dvec3(uv.x - 0.5, 0.5 - uv.y, 0.8));
  });
  addShape(scene, label, unlit({0, 1, 0, 1}));
  const Image full = frameWith(0);
  const Image simple = frameWith(0.5);
  EXPECT_EQ(full.at(side / 2, side / 2).g, 1);
  EXPECT_EQ(0, largest([&](auto x, auto y) { return full.at(x, y).g - simple.at(x, y).g; }));
}

TEST_P(Detail, NothingPopsUnderTaaAsLevelsChange) {
  addShape(scene, shapes::sphere(1, 128), {.baseColor = vec4(vec3(0.5F), 1), .roughness = 0.4F});
  addSun(scene, {-1, -1, -1}, 2);
  view.settings.set("aa", "taa");
  View full = view;
  full.settings.set(detailErrorSetting, 0.0);
  float mostApart = 0;
  float largestStep = 0;
  std::vector<float> apart(std::size_t{side} * side);
  for (int frame = 0; frame < 48; ++frame) {
    view.camera = full.camera = Camera::lookAt({0, 0, 3 * std::pow(1.04, frame)}, dvec3(0));
    const Image simple = nextFrame(scene, view);
    const Image exact = nextFrame(scene, full);
    const float step = largest([&](auto x, auto y) {
      const float now = simple.at(x, y).g - exact.at(x, y).g;
      mostApart = std::max(mostApart, std::abs(now));
      return std::abs(now - std::exchange(apart[y * side + x], now));
    });
    largestStep = std::max(largestStep, step);
  }
  // The outline's contrast is at most 0.35, and half a pixel's coverage is half of that.
  EXPECT_GT(mostApart, 0.01F);
  EXPECT_LT(mostApart, 0.175F);
  // A step may go from a little too dark to too light.
  EXPECT_LT(largestStep, 0.2F);
}

TEST_P(Detail, WhatAModuleDrawsAgainHasTheSameDepth) {
  view.camera = Camera::lookAt({1, 2, 5}, dvec3(0));
  const NodeId ball =
      addShape(scene, shapes::sphere(1, 128), unlit({1, 0, 0, 1}),
               Transform{{0, 0, 0}, glm::angleAxis(0.7, dvec3(0.6, 0, 0.8)), {1.5, 0.5, 1}});
  RenderQueue kept = SceneRenderer::createPersistentQueue();
  kept.add(ball);
  int source = 0;
  pipelineOf(view).insertBefore(
      "CompositeTail",
      moduleOf({.type = "Again",
                .reads = {{FrameResources::sceneColor}},
                .writes = {FrameResources::sceneColor}},
               [&](ModuleContext& context) {
                 context.graph.addPass("Again", [&](PassBuilder& pass) {
                   Blackboard& board = context.blackboard;
                   pass.testDepth(board.expect(FrameResources::sceneDepthAttachment));
                   board.set(FrameResources::sceneColor,
                             pass.attach(board.expect(FrameResources::sceneColor)));
                   pass.setExecute([&](PassContext& gpu) {
                     SceneRenderer renderer(context.draw, gpu);
                     const std::array<const RenderQueue*, 3> queues{
                         &context.renderQueue, &kept, &renderer.cull(context.draw.camera)};
                     renderer.renderOpaque(*queues.at(source), {.material = unlit({0, 1, 0, 1}),
                                                                .depthTest = DepthTest::Equal});
                   });
                 });
               }));
  for (source = 0; source < 3; ++source) {
    for (const double error : {0.5, 2.0, 0.0}) {
      const Image image = frameWith(error);
      EXPECT_EQ(image.at(side / 2, side / 2).g, 1);
      EXPECT_EQ(largest([&](auto x, auto y) { return image.at(x, y).r; }), 0) << source << error;
    }
  }
}

TEST_P(Detail, OfflineImagesAndTheirShadowsKeepTheMeshes) {
  addShape(scene, shapes::sphere(0.5F, 32), lambertian());
  addShape(scene, shapes::quad(vec2(4)), lambertian(), Transform{{0, 0, -0.5}});
  addSun(scene, {1, 0.3, -1}, 3);
  view.settings.set("shadows.enabled", "true");
  view.settings.set("shadows.size", "256");
  const Image before = still(scene, view);
  EXPECT_FALSE(matches(frameWith(2), before, 0.1F));
  EXPECT_TRUE(matches(still(scene, view), before, 0));
}

TEST_P(Detail, ASimplifiedSurfaceDoesNotLieInItsMeshesShadow) {
  addShape(scene, shapes::sphere(0.9F, 128), lambertian());
  const dvec3 toSun = glm::normalize(dvec3(1, 0.5, 1));
  addSun(scene, -toSun, std::numbers::pi_v<float>);
  view.settings.set("shadows.enabled", "true");
  const Image simple = frameWith(0.5);
  EXPECT_LT(largest([&](auto x, auto y) {
              dvec3 normal = planePoint(x, y, side) / 0.9;
              normal.z = std::sqrt(std::max(1 - glm::dot(normal, normal), 0.0));
              const auto light = static_cast<float>(glm::dot(normal, toSun));
              return normal.z > 0.3 && light > 0.3F ? light - simple.at(x, y).r : 0;
            }),
            0.04F);
}

}  // namespace
}  // namespace weft::test
