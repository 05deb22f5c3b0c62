// What happens from frame to frame: which maps are kept, and that nothing shimmers or pops.
#include <gmock/gmock.h>

#include <cmath>
#include <stdexcept>

#include "stage.hpp"

namespace weft::test {
namespace {

NodeId addBox(Scene& scene, const dvec3& center, vec3 size = vec3(1)) {
  return addShape(scene, shapes::box(size), lambertian(), Transform{.translation = center});
}

/// Two rows of posts along a street that is long enough to need every cascade.
struct Street {
  Scene scene;
  NodeId sun = addSun(scene, {-1, -1, -0.3}, 3);
  NodeId farPost;

  Street() {
    addBox(scene, {0, -0.5, -200}, {420, 1, 420});
    for (int row = 0; row < 8; ++row) {
      const double z = -3 * std::exp2(row);
      addBox(scene, {-2, 2, z}, {0.6F, 4, 0.6F});
      farPost = addBox(scene, {2, 2, z}, {0.6F, 4, 0.6F});
    }
  }

  static Camera cameraAt(double x, double z = 0) {
    return Camera::lookAt({x, 1.7, z}, {x, 0, z - 8}, {.yFov = 0.9, .zNear = 0.1});
  }
};

std::ptrdiff_t mapsForNextFrame(const Scene& scene, View& view) {
  renderer().render(scene, view);
  return mapsDrawn(view);
}

std::vector<std::string> notesOf(const View& view) {
  const FrameReport report = view.report();
  return std::ranges::find(report.modules, "ShadowMaps", &ModuleStatus::type)->notes;
}

TEST(Cascades, SurviveASwayingCameraAndCreateNothing) {
  const Street street;
  View view = shadowedView(Street::cameraAt(0));
  EXPECT_EQ(mapsForNextFrame(street.scene, view), 4);
  renderer().render(street.scene, view);
  const ObjectCounts created = device().counters().created;
  for (int frame = 0; frame < 12; ++frame) {
    view.camera = Street::cameraAt(0.3 * std::sin(frame));
    EXPECT_EQ(mapsForNextFrame(street.scene, view), 0) << frame;
  }
  EXPECT_EQ(device().counters().created.textures, created.textures);
}

TEST(Cascades, AreRedrawnOnlyWhereSomethingChanged) {
  Street street;
  View view = shadowedView(Street::cameraAt(0));
  renderer().render(street.scene, view);
  street.scene.setTransform(street.farPost, Transform{.translation = {3, 2, -384}});
  EXPECT_EQ(mapsForNextFrame(street.scene, view), 1);

  Node sun = street.scene.node(street.sun);
  sun.light = Light{.type = LightType::Directional, .intensity = 5};
  street.scene.setNode(street.sun, sun);
  EXPECT_EQ(mapsForNextFrame(street.scene, view), 0);
  street.scene.setTransform(street.sun, Camera::lookAt({1, 1, 0}, {0, 0, 0}).transform);
  EXPECT_EQ(mapsForNextFrame(street.scene, view), 4);
}

TEST(Cascades, FollowASlowSunInStepsWellWithinItsDisc) {
  Street street;
  View view = shadowedView(Street::cameraAt(0), {8, 8});
  std::ptrdiff_t drawn = 0;
  // A quarter of the disc's radius is passed in every fourth frame.
  for (int frame = 0; frame < 12; ++frame) {
    const double angle = 0.5 + frame * Light().angularRadius / 14;
    const Camera sun = Camera::lookAt({std::cos(angle), std::sin(angle), 0}, dvec3(0));
    street.scene.setTransform(street.sun, sun.transform);
    drawn += mapsForNextFrame(street.scene, view);
  }
  EXPECT_EQ(drawn, 3 * 4);
}

TEST(Cascades, MoveByWholeTexels) {
  Street street;
  Node sun = street.scene.node(street.sun);
  sun.light = Light{.type = LightType::Directional, .intensity = 3, .angularRadius = 0};
  street.scene.setNode(street.sun, sun);
  // Both views end at one place, with the same noise, and one's maps have moved on the way.
  View resting = shadowedView(Street::cameraAt(0));
  View walking = resting;
  std::ptrdiff_t redrawn = -4;
  for (const double x : {0.0, 1.7, 3.1, 4.3, 2.2, 0.7, 0.0}) {
    walking.camera = Street::cameraAt(x);
    redrawn += mapsForNextFrame(street.scene, walking);
    renderer().render(street.scene, resting);
  }
  EXPECT_GT(redrawn, 0);
  EXPECT_TRUE(matches(walking.output().read(), resting.output().read(), 0.01F));
}

TEST(Cascades, AgreeWhereTheyMeet) {
  // A beam runs the length of the street, so its shadow crosses every cascade.
  Scene scene;
  addBox(scene, {0, -0.5, -200}, {420, 1, 420});
  addBox(scene, {0, 5, -200}, {30, 0.1F, 420});
  addSun(scene, {0.1, -1, 0}, 3);
  View view = shadowedView(Street::cameraAt(0));
  const Image image = still(scene, view);
  EXPECT_EQ(mapsDrawn(view), 4);
  for (std::uint32_t y = 20; y < 64; ++y) EXPECT_EQ(image.at(32, y).r, 0) << y;
}

TEST(Cascades, AreOneWholeMapForAModelOnAFloor) {
  Scene scene;
  addQuad(scene, vec2(1000), {0, 0, 0});
  addBox(scene, {0, 0, 0.5});
  addSun(scene, {1, 1, -1}, 3);
  View view = shadowedView(frontCamera(1, Projection::Perspective));
  EXPECT_EQ(mapsForNextFrame(scene, view), 1);
  EXPECT_EQ(sunMapsOf(view), (TextureShape{{512, 512}, Format::Depth16Unorm}));
  view.camera = Camera::lookAt({4, -2, 3}, {0, 0, 0});
  EXPECT_EQ(mapsForNextFrame(scene, view), 0);
}

TEST(ShadowMaps, GiveAnImageThatDependsOnNoEarlierFrame) {
  Street street;
  addLight(street.scene, {.intensity = 20}, {0, 3, -5});
  View fresh = shadowedView(Street::cameraAt(0));
  View used = fresh;
  used.camera = Street::cameraAt(0.2);
  renderer().render(street.scene, used);
  used.camera = fresh.camera;
  EXPECT_TRUE(matches(still(street.scene, used, 2), still(street.scene, fresh, 2), 0));
  EXPECT_EQ(mapsDrawn(fresh), 0);
  still(street.scene, fresh);
  EXPECT_EQ(mapsDrawn(fresh), 0);
}

/// A box moves among few or many others, under a sun and then a lamp.
TEST(ShadowMaps, PatchOnlyAroundAMovingCasterAndMatchFreshOnes) {
  const auto isPatch = [](const GraphReport::Pass& pass) { return pass.name.starts_with("Patch"); };
  for (const int across : {6, 24}) {
    for (const LightType type : {LightType::Directional, LightType::Point}) {
      Scene scene;
      addQuad(scene, vec2(8), {0, 0, 0});
      for (int index = 0; index < across * across; ++index) {
        const int row = index / across;
        const dvec2 place = dvec2(index % across, row) * (4.0 / across) - 2.0;
        addBox(scene, {place, 1}, vec3(1.5F / static_cast<float>(across)));
      }
      const NodeId mover = addBox(scene, {-0.9, 0.6, 1}, vec3(0.3F, 0.5F, 0.02F));
      addLight(scene, {.type = type, .intensity = 4, .range = 9}, {0, 0, 4}, {0.3, 0.2, -1});
      View patched = shadowedView(frontCamera(2));
      View redrawn = patched;
      renderer().render(scene, patched);
      for (const dvec2 place : {dvec2(-0.7, 0.9), dvec2(-1.1, 1.2), dvec2(-0.6, 0.7)}) {
        scene.setTransform(mover, Transform{{place, 1}});
        renderer().render(scene, patched);
        EXPECT_EQ(std::ranges::count_if(patched.report().graph->passes, isPatch), 1);
      }
      // As many frames, so that the noise is the same.
      for (int frame = 0; frame < 4; ++frame) renderer().render(scene, redrawn);
      EXPECT_TRUE(matches(patched.output().read(), redrawn.output().read(), 1e-3F)) << across;
    }
  }
}

TEST(ShadowMaps, SplatACrowdOnlyWhileItKeepsMoving) {
  if (!device().capabilities().indirectFirstInstance) GTEST_SKIP() << "the device cannot cull";
  Scene scene;
  addQuad(scene, vec2(8), {0, 0, 0});
  std::vector<mat4> grid;
  for (int row = -24; row < 24; ++row) {
    for (int column = -24; column < 24; ++column)
      grid.emplace_back(Transform{{column / 20.0, row / 20.0, 0.3}}.matrix());
  }
  const NodeId crowd = scene.addNode(
      {.mesh = scene.addMesh(shapes::box(vec3(0.02F)), lambertian()), .instances = grid});
  // Each has a layer of the maps.
  addSun(scene, {0.3, -0.2, -1}, 2);
  addSun(scene, {-0.25, 0.4, -1}, 2);
  View view = shadowedView(frontCamera(), {128, 128});
  const auto splats = [&] {
    return std::ranges::count(view.report().graph->passes, "SplatDepth", &GraphReport::Pass::name);
  };
  nextFrame(scene, view);
  EXPECT_EQ(splats(), 0);
  scene.setTransform(crowd, Transform{{0.013, 0, 0}});
  const Image moving = nextFrame(scene, view);
  EXPECT_EQ(splats(), 2);

  // One rest, and then a change that leaves all as it was, gives the rasteriser's map.
  nextFrame(scene, view);
  EXPECT_EQ(mapsDrawn(view), 0);
  scene.setMesh(scene.node(crowd).mesh, scene.mesh(scene.node(crowd).mesh));
  const Image rasterised = nextFrame(scene, view);
  EXPECT_GT(mapsDrawn(view), 0);
  EXPECT_EQ(splats(), 0);
  EXPECT_LT(rootMeanSquareError(moving, rasterised), 0.004);
  for (const double x : {0.02, 0.013}) {
    scene.setTransform(crowd, Transform{{x, 0, 0}});
    still(scene, view);
    EXPECT_EQ(splats(), 0);
  }
  view.settings.set(shadowsEnabledSetting, false);
  EXPECT_GT(rootMeanSquareError(moving, nextFrame(scene, view)), 0.1);
}

TEST(ShadowMaps, CatchUpAfterAFailedOrSkippedFrame) {
  Scene scene;
  addQuad(scene, vec2(8), {0, 0, 0});
  addQuad(scene, vec2(9), {0, 0, -1});
  addBox(scene, {4, 4, 8});
  const NodeId caster = addQuad(scene, vec2(1), {0, 0, 6});
  addSun(scene, {0, 0, -1}, 3);
  View view = shadowedView();
  bool failing = false;
  pipelineOf(view).append(moduleOf({.type = "Fail"}, [&](ModuleContext&) {
    if (failing) throw std::runtime_error("on purpose");
  }));
  EXPECT_EQ(nextFrame(scene, view).at(32, 32).r, 0);

  scene.setTransform(caster, Transform{.translation = {2, 0, 6}});
  failing = true;
  EXPECT_THROW(renderer().render(scene, view), std::runtime_error);
  failing = false;
  EXPECT_GT(nextFrame(scene, view).at(32, 32).r, 0.9);

  scene.setTransform(caster, Transform{.translation = {0, 0, 6}});
  View other = shadowedView();
  renderer().render(scene, other);
  renderer().render(scene, other);
  EXPECT_EQ(nextFrame(scene, view).at(32, 32).r, 0);
}

TEST(ShadowMaps, CostNothingWhenNothingCasts) {
  Scene scene;
  addBox(scene, {0, 0, 0});
  addLight(scene, {.type = LightType::Directional, .castsShadows = false}, {0, 0, 0});
  View view = shadowedView();
  View plain = plainView(view.camera, view.size);
  EXPECT_TRUE(matches(nextFrame(scene, view), nextFrame(scene, plain), 0));
  EXPECT_EQ(view.report().residentBytes(), plain.report().residentBytes());

  addSun(scene, {0, 0, -1}, 1);
  pipelineOf(view).remove("ShadowMaps");
  EXPECT_TRUE(matches(nextFrame(scene, view), nextFrame(scene, plain), 0));
}

TEST(ShadowMask, NeedsOnlyDepthFromAUsersOwnPrepass) {
  Scene scene;
  addBox(scene, {0, 0, 0});
  addSun(scene, {0, -1, -1}, 1);
  addLight(scene, {.range = 5}, {0, 0, 2});
  View view = shadowedView();
  const auto clearing = [](const char* type, Key<TextureHandle> key, Format format) {
    return moduleOf({.type = type, .creates = {key}}, [key, format](ModuleContext& context) {
      context.graph.addPass("Clear", [&](PassBuilder& pass) {
        const TextureHandle texture = pass.createTexture({.format = format});
        context.blackboard.set(key,
                               pass.attach({.texture = texture, .clear = vec4(0.5F, 0, 0, 1)}));
        pass.setExecute([](PassContext&) {});
      });
    });
  };
  pipelineOf(view).replace(
      "DepthPrepass",
      clearing("OwnDepth", FrameResources::sceneDepthAttachment, Format::Depth32Float));
  pipelineOf(view).replace("LightPass",
                           clearing("OwnLight", FrameResources::sceneColor, Format::RGBA16Float));
  EXPECT_TRUE(matches(nextFrame(scene, view), {0.5F, 0, 0, 1}, 1e-3F));
}

TEST(Lamps, RedrawOnlyTheFaceThatSeesAChange) {
  Scene scene;
  addQuad(scene, vec2(8), {0, 0, 0});
  const NodeId box = addBox(scene, {0, 0, 1}, vec3(0.5F));
  addLight(scene, {.range = 9}, {0, 0, 3});
  View view = shadowedView();
  EXPECT_EQ(mapsForNextFrame(scene, view), 6);
  EXPECT_EQ(mapsForNextFrame(scene, view), 0);
  scene.setTransform(box, Transform{.translation = {0.1, 0, 1}});
  EXPECT_EQ(mapsForNextFrame(scene, view), 1);
}

/// A red and a green lamp above a roof, with a budget of one, so a colour shows that it has no map.
struct Rivals : testing::Test {
  Rivals() {
    addQuad(scene, vec2(40), {0, 0, 0});
    addQuad(scene, vec2(30), {0, 0, 6});
    scene.addNode({.name = "red",
                   .transform = Transform{.translation = {-8, 0, 8}},
                   .light = Light{.color = {1, 0, 0}, .intensity = 500}});
    addLight(scene, {.color = {0, 1, 0}, .intensity = 500}, {8, 0, 8});
    view.settings.set(shadowLampsSetting, 1);
  }

  vec4 frameAt(double x) {
    view.camera.transform[3].x = x;
    return nextFrame(scene, view).at(4, 4);
  }

  Scene scene;
  View view = shadowedView(frontCamera(), {8, 8});
};

TEST_F(Rivals, KeepTheirPlacesWhileTheCameraSways) {
  EXPECT_EQ(frameAt(-0.5).r, 0);
  EXPECT_THAT(notesOf(view), testing::ElementsAre(testing::HasSubstr("point light 'red'"),
                                                  testing::HasSubstr("shadows.lamps")));
  for (const double x : {0.5, -0.5, 0.5, 0.5}) {
    EXPECT_EQ(frameAt(x).r, 0);
    EXPECT_EQ(mapsDrawn(view), 0);
  }
  EXPECT_EQ(still(scene, view).at(4, 4).g, 0);
}

TEST_F(Rivals, ChangePlacesGradually) {
  frameAt(-8);
  vec4 last = frameAt(8);
  const float fullGreen = last.g;
  for (int frame = 0; frame < 32; ++frame) {
    const vec4 next = frameAt(8);
    EXPECT_TRUE(near(next, last, 0.1F * fullGreen)) << frame;
    last = next;
  }
  EXPECT_GT(last.r, 0);
  EXPECT_EQ(last.g, 0);
}

TEST(Lamps, DoNotCastWhenNoneStandsOutOfACrowd) {
  Scene scene;
  addQuad(scene, vec2(8), {0, 0, 0});
  addBox(scene, {0, 0, 0.5});
  for (int lamp = 0; lamp < 200; ++lamp) {
    addLight(scene, {}, {2 * std::cos(lamp), 2 * std::sin(lamp), 2});
  }
  View view = shadowedView(frontCamera(), {8, 8});
  EXPECT_EQ(mapsForNextFrame(scene, view), 0);
  addLight(scene, {.type = LightType::Spot, .intensity = 100}, {0, 0, 3});
  EXPECT_EQ(mapsForNextFrame(scene, view), 1);
}

}  // namespace
}  // namespace weft::test
