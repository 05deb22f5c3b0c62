#include <algorithm>
#include <weft/modules/screen_space_light.hpp>
#include <weft/scene/shapes.hpp>

#include "support/errors.hpp"
#include "support/opaque_paths.hpp"
#include "support/path_tracer.hpp"

namespace weft::test {
namespace {

constexpr Size size{64, 64};
constexpr vec3 sky{0.125F, 0.25F, 0.5F};
constexpr vec3 orange{1, 0.5F, 0};
/// On the floor, in the reflection of a unit box that stands at the origin.
constexpr uvec2 inReflection{32, 41};

Camera cameraAbove(Projection projection = Projection::Perspective, double scale = 1) {
  return Camera::lookAt(scale * dvec3(1, 2, 5), {0, 0, 0},
                        {.projection = projection,
                         .yFov = 0.6,
                         .halfHeight = 1.7 * scale,
                         .zNear = 0.1 * scale,
                         .zFar = 100 * scale});
}

View viewWith(std::initializer_list<std::string> effects, const Camera& camera = cameraAbove()) {
  View view = plainView(camera, size);
  for (const std::string& effect : effects) view.settings.set(effect + ".enabled", "true");
  return view;
}

vec3 reflected(const Image& image) {
  return image.at(inReflection.x, inReflection.y);
}

Material metal(float roughness) {
  return {.metallic = 1, .roughness = roughness};
}

Material redGlass() {
  return {.baseColor = {1, 0, 0, 1}, .roughness = 0, .specular = 0, .transmission = {.factor = 1}};
}

NodeId addBox(Scene& scene, const Material& material, const dvec3& center = {0, 0.5, 0},
              vec3 extent = vec3(1)) {
  return addShape(scene, shapes::box(extent), material, Transform{.translation = center});
}

Scene floorOf(const Material& material, vec3 light = sky) {
  Scene scene;
  scene.environment = Environment::uniform(light);
  addBox(scene, material, {0, -0.005, 0}, {40, 0.01F, 40});
  return scene;
}

Scene boxOn(const Material& floor, const Material& box = unlit({orange, 1}), vec3 light = sky) {
  Scene scene = floorOf(floor, light);
  addBox(scene, box);
  return scene;
}

/// The share of pixels that differ visibly.
double differingShare(const Image& image, const Image& expected) {
  int count = 0;
  for (std::uint32_t y = 0; y < size.height; ++y) {
    for (std::uint32_t x = 0; x < size.width; ++x)
      count += near(vec3(image.at(x, y)), vec3(expected.at(x, y)), 0.03F) ? 0 : 1;
  }
  return count / static_cast<double>(size.width * size.height);
}

class Mirror : public OnBothPaths {};
WEFT_ON_BOTH_PATHS(Mirror);

TEST_P(Mirror, ShowsABoxWhereItsTwinBelowTheFloorWouldBe) {
  Scene twins;
  twins.environment = Environment::uniform(sky);
  addBox(twins, unlit({orange, 1}), {0, 0, 0}, {1, 2, 1});
  scene = boxOn(metal(0));
  for (const Projection projection : {Projection::Perspective, Projection::Orthographic}) {
    View view = viewOf(cameraAbove(projection), size);
    const Image expected = tracePaths(twins, view.camera, {.size = size, .samples = 1});
    EXPECT_GT(differingShare(still(scene, view), expected), 0.08);
    view.settings.set(ssrEnabledSetting, true);
    // The image comes from a preview, and the frames from history.
    for (const Image& image :
         {still(scene, view), nextFrame(scene, view), nextFrame(scene, view)}) {
      EXPECT_TRUE(near(reflected(image), orange, 0.01F));
      EXPECT_LT(differingShare(image, expected), 0.012);
    }
  }
}

TEST(Reflections, HoldAtAnySceneScale) {
  for (const double scale : {1e-3, 1e3}) {
    Scene scene = boxOn(metal(0));
    for (const NodeId node : scene.nodes()) {
      scene.setTransform(node,
                         Transform{.scale = dvec3(scale)}.matrix() * scene.node(node).transform);
    }
    View view = viewWith({"ssr"}, cameraAbove(Projection::Perspective, scale));
    nextFrame(scene, view);
    EXPECT_TRUE(near(reflected(nextFrame(scene, view)), orange, 0.01F)) << scale;
  }
}

TEST(Reflections, ShowGlass) {
  const Scene scene = boxOn(metal(0), redGlass());
  View view = viewWith({"ssr"});
  for (int frame = 0; frame < 2; ++frame)
    EXPECT_TRUE(near(reflected(nextFrame(scene, view)), {sky.r, 0, 0}, 0.02F)) << frame;
  pipelineOf(view).remove("TransmissionDepthForSSR");
  EXPECT_TRUE(near(reflected(nextFrame(scene, view)), sky, 0.01F));
}

TEST(Reflections, CrossTheFogOnlyOnTheirWayToTheEye) {
  const auto inFog = [](const Scene& scene, View view, const char* color) {
    view.settings.set("fog.density", "0.15");
    view.settings.set("fog.color", color);
    nextFrame(scene, view);
    return reflected(nextFrame(scene, view));
  };
  const Scene scene = boxOn(metal(0));
  const float clear = inFog(scene, viewWith({"fog"}), "#000000").b / sky.b;
  EXPECT_LT(clear, 0.6F);
  // White fog has the colour of the light around it.
  const vec3 veil = (1 - clear) * sky;
  const View view = viewWith({"fog", "ssr"});
  EXPECT_TRUE(near(inFog(scene, view, "#ffffff"), clear * orange + veil, 0.01F));
  EXPECT_TRUE(near(inFog(boxOn(metal(0), redGlass()), view, "#ffffff"),
                   clear * vec3(sky.r, 0, 0) + veil, 0.01F));
}

TEST(Reflections, FollowAMovedObjectAndCameraWithoutATrail) {
  Scene scene = floorOf(metal(0.2F));
  const NodeId box = addBox(scene, unlit({orange, 1}), {1.1, 0.5, 0});
  View view = viewWith({"ssr"}, Camera::lookAt({0.5, 2, 5}, {0.3, 0, 0}, cameraAbove().lens));
  nextFrame(scene, view);
  view.camera = cameraAbove();
  scene.setTransform(box, Transform{.translation = {0, 0.5, 0}});
  EXPECT_TRUE(near(reflected(nextFrame(scene, view)), orange, 0.1F));
  scene.setTransform(box, Transform{.translation = {15, 0.5, 0}});
  EXPECT_TRUE(matches(nextFrame(scene, view), vec4(sky, 1), 0.01F));
}

TEST(ScreenSpaceLight, HistorySurvivesAChangeOfPreExposure) {
  Scene scene = boxOn(metal(0.2F));
  View view = viewWith({"ssr"});
  nextFrame(scene, view);
  const vec3 before = reflected(nextFrame(scene, view));
  // It is out of sight, and too bright for half floats.
  addBox(scene, {.emissive = vec3(1e6F)}, {0, -5, 0});
  for (int frame = 0; frame < 2; ++frame)
    EXPECT_TRUE(near(reflected(nextFrame(scene, view)), before, 0.05F));
}

TEST(ScreenSpaceLight, AWhiteFurnaceStaysWhite) {
  for (const auto& [effect, floor] :
       {std::pair{"ssr", metal(0)}, {"ssr", metal(0.4F)}, {"ssgi", lambertian()}}) {
    Scene scene = boxOn(floor, floor, vec3(1));
    addShape(scene, shapes::sphere(0.4F), floor, Transform{.translation = {1, 0.4, 0.5}});
    View view = viewWith({effect});
    EXPECT_TRUE(matches(still(scene, view), vec4(1), 0.01F)) << effect;
    for (int frame = 0; frame < 8; ++frame) renderer().render(scene, view);
    EXPECT_TRUE(matches(view.output().read(), vec4(1), 0.02F)) << effect;
  }
}

/// Holds for an image of one sample, an image of many, and a settled real-time frame.
void expectCloserToPathTracing(const Scene& scene, const std::string& effect, double share) {
  const Image centers = tracePaths(scene, cameraAbove(), {.size = size, .samples = 128});
  const Image smooth =
      tracePaths(scene, cameraAbove(), {.size = size, .samples = 128, .antialiased = true});
  const auto errorsOf = [&](View view) {
    const double one = rootMeanSquareError(still(scene, view), centers);
    const double many = rootMeanSquareError(still(scene, view, 16), smooth);
    view.resetHistory();
    for (int frame = 0; frame < 8; ++frame) renderer().render(scene, view);
    return dvec3(one, many, rootMeanSquareError(view.output().read(), centers));
  };
  const dvec3 without = errorsOf(viewWith({"ao"}));
  const dvec3 with = errorsOf(viewWith({"ao", effect}));
  for (int kind = 0; kind < 3; ++kind) {
    testing::Test::RecordProperty(
        "error" + std::to_string(kind),
        std::to_string(without[kind]) + " to " + std::to_string(with[kind]));
    EXPECT_LT(with[kind], share * without[kind]) << kind;
  }
}

TEST(ScreenSpaceLight, AGlossyFloorComesCloserToPathTracing) {
  expectCloserToPathTracing(boxOn(metal(0.3F)), "ssr", 0.35);
}

TEST(ScreenSpaceLight, ColourBleedingComesCloserToPathTracing) {
  Scene scene = floorOf(lambertian(vec3(0.8F)), vec3(1));
  addBox(scene, lambertian({0.9F, 0.1F, 0.1F}), {-1, 0.6, 0}, {0.2F, 1.2F, 2});
  addBox(scene, lambertian({0.1F, 0.9F, 0.1F}), {0, 0.6, -1}, {2, 1.2F, 0.2F});
  expectCloserToPathTracing(scene, "ssgi", 0.7);
}

TEST(ScreenSpaceLight, OcclusionIsNotCountedTwice) {
  // A wall hides half of the sky from its foot. Both effects see the part that is on screen.
  Scene scene = floorOf(lambertian(vec3(0.1F)), vec3(1));
  addBox(scene, unlit({0, 0, 0, 1}), {0, 5, -0.5}, {40, 10, 1});
  const auto skyShare = [&](View view) {
    view.settings.set(aoRadiusSetting, 1);
    return still(scene, view).at(32, 33).r / 0.1F;
  };
  const float occluded = skyShare(viewWith({"ao"}));
  const float traced = skyShare(viewWith({"ssgi"}));
  EXPECT_NEAR(occluded, 0.65, 0.15);
  EXPECT_NEAR(traced, 0.65, 0.15);
  EXPECT_NEAR(skyShare(viewWith({"ao", "ssgi"})), std::min(occluded, traced), 0.02);
}

TEST(ScreenSpaceLight, HistorySettlesNoise) {
  const Scene scene = boxOn(lambertian(), unlit({4, 4, 4, 1}));
  View view = viewWith({"ssgi"});
  const auto flickerAfter = [&](int frames) {
    double sum = 0;
    for (int pair = 0; pair < 3; ++pair) {
      const auto run = [&] {
        // Another size leaves no history, and unlike a reset it lets the seeds run on.
        view.size = {8, 8};
        renderer().render(scene, view);
        view.size = size;
        for (int frame = 0; frame < frames; ++frame) renderer().render(scene, view);
        return view.output().read();
      };
      const Image first = run();
      sum += rootMeanSquareError(run(), first);
    }
    return sum;
  };
  EXPECT_LT(flickerAfter(10), 0.7 * flickerAfter(1));
}

TEST(ScreenSpaceLight, WorksAtAnySize) {
  const Scene scene = boxOn({.metallic = 0, .roughness = 0.3F}, lambertian(), vec3(1));
  for (const Size pixels : {Size{1, 1}, Size{37, 23}}) {
    for (const double scale : {0.125, 0.7, 1.0}) {
      View view = viewWith({"ssr", "ssgi"});
      view.size = pixels;
      view.settings.set(ssrScaleSetting, scale);
      view.settings.set(ssgiScaleSetting, scale);
      view.settings.set(resolutionScaleSetting, scale < 0.5 ? 0.6 : 1);
      nextFrame(scene, view);
      EXPECT_TRUE(matches(nextFrame(scene, view), vec4(1), 0.02F)) << pixels.width << " " << scale;
    }
  }
}

TEST(ScreenSpaceLight, RemovingAModuleGivesASensibleFrameOrAClearError) {
  const Scene scene = boxOn(metal(0));
  const auto without = [&](const char* module) {
    View view = viewWith({"ssr", "ssgi"});
    pipelineOf(view).remove(module);
    nextFrame(scene, view);
    return reflected(nextFrame(scene, view));
  };
  EXPECT_TRUE(near(without("SSR"), sky, 0.01F));
  EXPECT_TRUE(near(without("SSGI"), orange, 0.01F));
  EXPECT_TRUE(near(without("SceneColorHistory"), orange, 0.01F));
  EXPECT_TRUE(fails(ErrorCode::MissingWriter, [&] { without("HiZ"); }, {"hiZ"}));
  EXPECT_TRUE(
      fails(ErrorCode::MissingWriter, [&] { without("ScreenRadiance"); }, {"screenRadiance"}));
  EXPECT_TRUE(fails(ErrorCode::MissingWriter, [&] { without("SkyPass"); }, {"sceneColorNoFog"}));
}

TEST(ScreenSpaceLight, CostsNothingWhenOff) {
  const Scene scene = boxOn(metal(0));
  View off = viewWith({});
  View bare = viewWith({});
  for (const char* module : {"ScreenRadiance", "SSR", "SSGI", "SceneColorHistory"})
    pipelineOf(bare).remove(module);
  EXPECT_TRUE(matches(nextFrame(scene, off), nextFrame(scene, bare), 0));
  EXPECT_EQ(off.report().residentBytes(), bare.report().residentBytes());
}

}  // namespace
}  // namespace weft::test
