#include <weft/scene/shapes.hpp>

#include "support/errors.hpp"
#include "support/opaque_paths.hpp"

namespace weft::test {
namespace {

class Tools : public OnBothPaths {};
WEFT_ON_BOTH_PATHS(Tools);

TEST_P(Tools, APickGivesNodePrimitiveInstanceAndPosition) {
  const dvec3 far(1e7, 0, 0);
  Geometry upper = shapes::quad(vec2(0.5F));
  for (vec3& position : upper.positions) position += vec3(0, 0.5F, 1);
  const MeshId mesh =
      scene.addMesh({.primitives = {{std::make_shared<Geometry>(shapes::quad(vec2(0.5F)))},
                                    {std::make_shared<Geometry>(upper)}}});
  const NodeId node = scene.addNode({.transform = Transform{far},
                                     .mesh = mesh,
                                     .instances = {mat4(1), Transform{{0.5, 0, 0}}.matrix()}});
  View view = viewOf(Camera::lookAt(far + dvec3(0, 0, 5), far, frontCamera().lens));
  const Pick onSurface = view.pick({24, 8});
  const Pick onNothing = view.pick({1, 1});
  const Pick outside = view.pick({500, 8});
  EXPECT_FALSE(onSurface.ready());
  EXPECT_TRUE(fails(ErrorCode::InvalidArgument, [&] { return onSurface.hit(); }));
  renderer().render(scene, view);

  // The answer is about its own frame, whatever has happened since.
  scene.removeNode(node);
  addShape(scene, shapes::quad(vec2(9)), {}, Transform{far});
  renderer().render(scene, view);
  const PickHit hit = onSurface.hit().value();
  EXPECT_TRUE(onSurface.ready());
  EXPECT_EQ(hit.drawable.node, node);
  EXPECT_EQ(hit.drawable.primitive, 1);
  EXPECT_EQ(hit.drawable.instance, 1);
  EXPECT_TRUE(near(vec3(hit.position - far), vec3(planePoint(24, 8)) + vec3(0, 0, 1), 1e-4F));
  EXPECT_FALSE(onNothing.hit());
  EXPECT_FALSE(outside.hit());
  for (const ModuleStatus& module : view.report().modules)
    EXPECT_FALSE(module.type == "GPUPicking" && module.enabled);
}

TEST_P(Tools, DebugLinesHaveTheirWidthAndAreDepthTested) {
  addShape(scene, shapes::quad({1, 2}), unlit({0, 0, 1, 1}), Transform{{0.5, 0, 1}});
  scene.debugLines = {{.from = {-9, 0.5, 0}, .to = {9, 0.5, 0}, .color = {1, 0, 0, 1}, .width = 5},
                      {.from = {-9, -0.5, 0},
                       .to = {9, -0.5, 0},
                       .color = {0, 1, 0, 1},
                       .width = 2,
                       .onTop = true}};
  const auto expected = [](std::uint32_t x, std::uint32_t y) {
    if (y == 23 || y == 24) return vec4(0, 1, 0, 1);
    if (x >= 16) return vec4(0, 0, 1, 1);
    return vec4(std::clamp(3 - std::abs(y + 0.5 - 8), 0.0, 1.0), 0, 0, 1);
  };
  EXPECT_TRUE(matches(render(), expected, 0.01F));

  // It starts behind the camera, one metre below it, and runs to the horizon.
  scene = Scene();
  scene.debugLines = {{.from = {0, -1, 20}, .to = {0, -1, -90}, .width = 4}};
  const Image image = render(frontCamera(1, Projection::Perspective));
  EXPECT_TRUE(near(image.at(15, 28), vec4(1), 0.01F));
  EXPECT_TRUE(near(image.at(15, 8), {0, 0, 0, 1}, 0));
}

TEST(Modules, RemovingAnyGivesAFrameOrAClearError) {
  Scene scene;
  scene.environment = Environment::studio();
  addShape(scene, shapes::quad(vec2(4)), {.subsurface = {.factor = 1}});
  addShape(scene, shapes::sphere(0.3F, 8), {.transmission = {.factor = 1}},
           Transform{{0.6, 0.6, 1}});
  addSun(scene, {-1, -1, -2}, 2);
  for (const std::string& type : defaultForwardPlusPipeline()->types()) {
    View view{.camera = frontCamera(), .size = {16, 16}, .pipeline = createForwardPlusPipeline()};
    pipelineOf(view).remove(type);
    const auto draw = [&] { return nextFrame(scene, view); };
    if (type == "DepthPrepass" || type == "LightPass" || type == "SSSProfile" ||
        type == "CompositeTail") {
      EXPECT_TRUE(fails(ErrorCode::MissingWriter, draw, {"no enabled module"})) << type;
    } else {
      const vec4 wall = draw().at(4, 12);
      EXPECT_TRUE(near(wall, {0.85F, 0.85F, 0.85F, 1}, 0.15F)) << type;
    }
  }
}

}  // namespace
}  // namespace weft::test
