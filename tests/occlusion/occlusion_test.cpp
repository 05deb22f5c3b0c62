#include <algorithm>
#include <weft/modules/ambient_occlusion.hpp>
#include <weft/modules/depth_prepass.hpp>
#include <weft/modules/taa.hpp>
#include <weft/pipeline/screen_space.hpp>
#include <weft/scene/shapes.hpp>

#include "support/path_tracer.hpp"
#include "support/rendering.hpp"

namespace weft::test {
namespace {

constexpr Size size{64, 64};
constexpr float radius = 1;

Camera cameraAbove(Projection projection = Projection::Perspective, double scale = 1) {
  return Camera::lookAt(scale * dvec3(2.5, 3, 4), scale * dvec3(0, 0.4, 0),
                        {.projection = projection,
                         .halfHeight = 2 * scale,
                         .zNear = 0.1 * scale,
                         .zFar = 100 * scale});
}

View occludedView(const Camera& camera = cameraAbove(), double metres = radius) {
  View view = plainView(camera, size);
  view.settings.set(aoEnabledSetting, true);
  view.settings.set(aoRadiusSetting, metres);
  return view;
}

/// In all three colour channels, like the reference.
Image grey(const Image& red) {
  return imageOf(red.size(), Format::RGBA32Float,
                 [&](auto x, auto y) { return vec4(vec3(red.at(x, y).r), 1); });
}

Image visibilityOf(const Scene& scene, View view = occludedView()) {
  view.pipeline = view.pipeline->clone();
  const auto capture = Capture::of(FrameResources::occlusionImage, view);
  still(scene, view);
  return grey(capture->image());
}

float darkest(const Image& image) {
  float least = 1;
  for (std::uint32_t y = 0; y < image.size().height; ++y) {
    for (std::uint32_t x = 0; x < image.size().width; ++x)
      least = std::min(least, image.at(x, y).r);
  }
  return least;
}

NodeId addAt(Scene& scene, Geometry geometry, const dvec3& position,
             const Material& material = lambertian(vec3(0.5F))) {
  return addShape(scene, std::move(geometry), material, Transform{.translation = position});
}

/// Under uniform light.
Scene ground(float width = 40) {
  Scene scene;
  scene.environment = Environment::uniform(vec3(1));
  addAt(scene, shapes::box({width, 0.01F, width}), {0, -0.005, 0});
  return scene;
}

Scene corner() {
  Scene scene = ground();
  addAt(scene, shapes::box({20, 4, 1}), {0, 2, -1});
  addAt(scene, shapes::box({1, 4, 20}), {-1, 2, 0});
  return scene;
}

Scene onGround(Geometry unitShape, float width = 40) {
  Scene scene = ground(width);
  addAt(scene, std::move(unitShape), {0, 0.5, 0});
  return scene;
}

TEST(Occlusion, AgreesWithRayTracing) {
  const auto check = [](const std::string& name, const Scene& scene) {
    for (const Projection projection : {Projection::Perspective, Projection::Orthographic}) {
      View view = occludedView(cameraAbove(projection));
      const Image traced = traceOcclusion(scene, view.camera, radius, {.samples = 64});
      const Image open = imageOf(size, Format::RGBA32Float, [](auto, auto) { return vec4(1); });
      const double without = rootMeanSquareError(open, traced);
      for (const std::string source : {"depth", "stored"}) {
        view.settings.set("ao.normals.source", source);
        const double error = rootMeanSquareError(visibilityOf(scene, view), traced);
        EXPECT_LT(error, 0.45 * without) << name << " with normals: " << source;
      }
    }
  };
  check("corner", corner());
  check("box", onGround(shapes::box()));
  check("sphere", onGround(shapes::sphere(0.5F)));
}

TEST(Occlusion, LowersTheErrorAgainstPathTracing) {
  Scene scene = onGround(shapes::box());
  addAt(scene, shapes::sphere(0.5F, 32), {1.1, 0.5, 0.2});
  const Image traced = tracePaths(scene, cameraAbove(), {.samples = 64, .antialiased = true});
  View view = occludedView();
  const double with = rootMeanSquareError(still(scene, view, 8), traced);
  view.settings.set(aoEnabledSetting, false);
  const double without = rootMeanSquareError(still(scene, view, 8), traced);
  EXPECT_LT(with, 0.6 * without);
}

TEST(Occlusion, LeavesNoRimAroundADistantSphere) {
  Scene scene;
  addAt(scene, shapes::quad(vec2(10)), {0, 0, -3});
  addAt(scene, shapes::sphere(0.5F), {0, 0, 0});
  for (const Projection projection : {Projection::Perspective, Projection::Orthographic}) {
    EXPECT_GE(darkest(visibilityOf(scene, occludedView(frontCamera(1, projection), 0.25))), 0.98F);
  }
}

TEST(Occlusion, LeavesAGrazingFloorAndTheSkyOpenButDarkensACorner) {
  for (const double height : {0.02, 0.3}) {
    View view = occludedView(Camera::lookAt({0, height, 0}, {3, 0, -10}));
    view.size = {63, 47};
    EXPECT_GE(darkest(visibilityOf(ground(400), view)), 0.98F) << height;
  }
  EXPECT_LT(darkest(visibilityOf(corner())), 0.6F);
}

TEST(Occlusion, DarkensOnlyIndirectLightOnBothOpaquePaths) {
  Scene scene = corner();
  addAt(scene, shapes::box(vec3(0.6F)), {-0.2, 0.3, -0.2},
        {.baseColor = {0, 0, 0, 1}, .emissive = vec3(2), .specular = 0});
  addSun(scene, {-1, -1, -1}, 3);
  View off = plainView(cameraAbove(), size);
  View on = occludedView();
  scene.environment = {};
  const Image direct = still(scene, off);
  EXPECT_TRUE(matches(still(scene, on), direct, 0));

  // What ambient light adds is all that occlusion can take away.
  scene.environment = Environment::uniform(vec3(0.01F));
  EXPECT_TRUE(matches(still(scene, on), direct, 0.007F));
  scene.environment = Environment::uniform(vec3(1));
  const Image occluded = still(scene, on);
  EXPECT_GT(rootMeanSquareError(occluded, still(scene, off)), 0.02);
  on.settings.set(opaquePathSetting, OpaquePath::Forward);
  EXPECT_LT(rootMeanSquareError(still(scene, on), occluded), 3e-3);
}

TEST(Occlusion, KeepsAMaterialsOwnMapWhereThatIsDarker) {
  Scene scene;
  scene.environment = Environment::uniform(vec3(1));
  Material mapped = lambertian();
  mapped.occlusionMap.image =
      scene.addImage(imageOf({1, 1}, Format::RGBA8Unorm, [](auto, auto) { return vec4(0.4F); }));
  addShape(scene, shapes::quad(vec2(4)), mapped);
  View view = occludedView(frontCamera());
  EXPECT_TRUE(matches(still(scene, view), vec4(0.4F, 0.4F, 0.4F, 1), 3e-3F));
}

TEST(Occlusion, AutomaticRadiusFollowsTheScenesScaleAndNotItsGround) {
  const Image expected = visibilityOf(onGround(shapes::box()), occludedView(cameraAbove(), 0));
  EXPECT_LT(darkest(expected), 0.85F);
  for (const double scale : {1e-3, 1e3}) {
    Scene scene = onGround(shapes::box(), 400);
    for (const NodeId node : scene.nodes()) {
      scene.setTransform(node,
                         Transform{.scale = dvec3(scale)}.matrix() * scene.node(node).transform);
    }
    const View view = occludedView(cameraAbove(Projection::Perspective, scale), 0);
    EXPECT_LT(rootMeanSquareError(visibilityOf(scene, view), expected), 5e-3) << scale;
  }
}

TEST(Occlusion, WorksAtAnySizeAndScale) {
  const Scene scene = corner();
  for (const Size pixels : {Size{1, 1}, Size{37, 23}}) {
    for (const double scale : {0.125, 0.7, 1.0}) {
      View view = occludedView();
      view.size = pixels;
      view.settings.set(aoScaleSetting, scale);
      nextFrame(scene, view);
      const float least = darkest(nextFrame(scene, view));
      EXPECT_TRUE(least > 0.05F && least < 0.501F)
          << least << " at " << pixels.height << ", " << scale;
    }
  }
}

TEST(Occlusion, HistorySettlesNoiseUnderAMovingCamera) {
  const Scene scene = onGround(shapes::box());
  // Noise is what differs between two runs of one camera move, which have different seeds.
  const auto noiseAfter = [&](int frames) {
    View view = occludedView();
    const auto pan = [&] {
      // Another size leaves no history, and unlike a reset it lets the seeds run on.
      view.size = {8, 8};
      nextFrame(scene, view);
      view.size = size;
      for (int left = frames - 1; left >= 0; --left) {
        const dvec3 shift = dvec3(0.1, 0.05, 0) * static_cast<double>(left);
        view.camera = Camera::lookAt(dvec3(2.5, 3, 4) + shift, shift);
        renderer().render(scene, view);
      }
      return view.output().read();
    };
    double sum = 0;
    for (int pair = 0; pair < 4; ++pair) {
      const Image first = pan();
      sum += rootMeanSquareError(pan(), first);
    }
    return sum;
  };
  EXPECT_LT(noiseAfter(8), 0.7 * noiseAfter(1));
}

TEST(Occlusion, StoresNoVelocityWhileOnlyTheCameraMoves) {
  const Scene scene = onGround(shapes::box());
  for (const Projection projection : {Projection::Perspective, Projection::Orthographic}) {
    View worked = occludedView(cameraAbove(projection));
    View stored = worked;
    stored.settings.set(taaVelocitySourceSetting, VelocitySource::Stored);
    for (int frame = 0; frame < 6; ++frame) {
      stored.camera.transform[3].x = worked.camera.transform[3].x += 0.2;
      const Image image = nextFrame(scene, worked);
      EXPECT_LT(rootMeanSquareError(nextFrame(scene, stored), image), 2e-4) << frame;
    }
    EXPECT_EQ(worked.report().graph->passes.size() + 1, stored.report().graph->passes.size());
  }
}

TEST(Occlusion, AMovedObjectLeavesNoTrail) {
  Scene scene = ground();
  const NodeId box = addAt(scene, shapes::box(), {0, 0.5, 0});
  View view = occludedView();
  for (int frame = 0; frame < 5; ++frame) EXPECT_LT(darkest(nextFrame(scene, view)), 0.45F);
  scene.setTransform(box, Transform{.translation = {15, 0.5, 0}});
  EXPECT_GE(darkest(nextFrame(scene, view)), 0.495F);
}

TEST(Occlusion, CostsNothingWhenRemovedOrWithoutIndirectLight) {
  Scene scene = corner();
  View plain = plainView(cameraAbove(), size);
  View removed = occludedView();
  pipelineOf(removed).remove("AmbientOcclusion");
  EXPECT_TRUE(matches(nextFrame(scene, removed), vec4(0.5F, 0.5F, 0.5F, 1), 2e-3F));

  scene.environment = {};
  View unlit = occludedView();
  nextFrame(scene, plain);
  nextFrame(scene, unlit);
  EXPECT_EQ(unlit.report().residentBytes(), plain.report().residentBytes());
}

}  // namespace
}  // namespace weft::test
