#include <numbers>

#include "temporal_view.hpp"

namespace weft::test {
namespace {

using namespace FrameResources;

const vec4 white(1);
const vec4 black(0, 0, 0, 1);
const vec4 grey(0.25, 0.25, 0.25, 1);

/// Discs and slanted bars at three depths. It looks the same after a quarter turn.
Scene pinwheel() {
  Scene scene;
  scene.environment = Environment::uniform(vec3(0.1));
  for (int quarter = 0; quarter < 4; ++quarter) {
    const dmat4 turn = turnedAboutZ(quarter * std::numbers::pi / 2);
    addShape(scene, shapes::quad({0.7, 0.2}), unlit(white),
             turn * turnedAboutZ(0.1, {0.4, 0.2, 0}));
    addShape(scene, shapes::sphere(0.2F), unlit({0.9, 0.3, 0.1, 1}), turn * at(0.55, 0.5, -1));
    addShape(scene, shapes::quad({0.5, 0.06}), unlit({0.2, 0.5, 0.9, 1}),
             turn * turnedAboutZ(0.5, {0.1, 0.6, 1}));
  }
  return scene;
}

/// Against 64 samples, over the last frames of a pan that moves by `step` metres in each.
double errorInMotion(const Scene& scene, View view, const dvec2& step) {
  View reference = plainView(view.camera, view.size);
  reference.format = view.format;
  double sum = 0;
  for (int frame = -24; frame <= 0; ++frame) {
    view.camera.transform = at(step.x * frame, step.y * frame, 5);
    const Image image = nextFrame(scene, view);
    if (frame != -3 && frame != 0) continue;
    reference.camera = view.camera;
    sum += rootMeanSquareError(image, still(scene, reference, 64));
  }
  return sum / 2;
}

View with(View view, std::string_view key, std::string_view value) {
  view.settings.set(key, value);
  return view;
}

/// Replaces `sceneColor` by an expression of `color` and `pixel`, while `active` is set.
std::shared_ptr<RenderModule> effect(const std::string& expression, const bool& active) {
  const Shader shader = Shader::fromText(R"(
    #include "weft/pixel_pass.wgsl"
    var sceneColor: texture_2d<f32>;
    var<uniform> zero: u32;
    fn shadePixel(pixel: vec2u) -> vec4f {
      let color = textureLoad(sceneColor, pixel, 0);
      return )" + expression + ";}");
  return moduleOf({.type = "Effect", .reads = {{sceneColor}}, .writes = {sceneColor}},
                  [shader, &active](ModuleContext& context) {
                    if (!active) return;
                    context.graph.addPass("Effect", [&](PassBuilder& pass) {
                      context.read(pass, sceneColor);
                      pass.setUniform("zero", 0U);
                      context.shadeSceneColor(pass, shader);
                    });
                  });
}

TEST(Taa, HalvesTheErrorOfAMovingCameraInEveryDirection) {
  const Scene scene = pinwheel();
  const View view = temporalView(frontCamera(1, Projection::Perspective), {96, 96});
  for (const double pixels : {0.37, 1.7}) {
    const double step = pixels * 2 / 96;
    const double across = errorInMotion(scene, view, {step, 0});
    const double upwards = errorInMotion(scene, view, {0, step});
    const double aliased = errorInMotion(scene, with(view, "aa", "none"), {step, 0});
    const double fxaa = errorInMotion(scene, with(view, "aa", "fxaa"), {step, 0});
    EXPECT_LT(std::max(across, upwards), aliased / 2) << pixels;
    EXPECT_LT(std::max(across, upwards), fxaa) << pixels;
    EXPECT_NEAR(across / upwards, 1, 0.15) << pixels;
  }
}

// Encoding magnifies the least light that resampling spills from an edge onto black.
TEST(Taa, HalvesTheErrorOfMovingEdgesAsTheyAreDisplayed) {
  Scene scene = pinwheel();
  scene.environment = {};
  View view = temporalView(frontCamera(1, Projection::Perspective), {96, 96});
  view.format = Format::RGBA8Unorm;
  const dvec2 step = dvec2(1.6, 0.6) * (2.0 / 96);
  EXPECT_LT(errorInMotion(scene, view, step),
            errorInMotion(scene, with(view, "aa", "none"), step) / 2);
}

TEST(Taa, ConvergesToTheCoverageOfEachPixel) {
  Scene scene;
  // The edges cover a quarter of column 24 and three quarters of row 7.
  addShape(scene, shapes::quad({4, 4}), unlit(white), at(8.25 / 16 - 2, 8.75 / 16 - 2));
  View view = temporalView();
  const auto coverage = [](std::uint32_t x, std::uint32_t y) {
    const double share = std::clamp(24.25 - x, 0.0, 1.0) * std::clamp(y - 6.25, 0.0, 1.0);
    return vec4(vec3(static_cast<float>(share)), 1);
  };
  EXPECT_TRUE(matches(afterFrames(scene, view, 48), coverage, 0.04F));
}

TEST(Taa, AStillCameraDoesNotFlickerEvenOnWires) {
  Scene scene = pinwheel();
  addShape(scene, shapes::quad({0.3 / 32, 3}), unlit(white), turnedAboutZ(0.03, {-0.9, 0, 1}));
  View view = temporalView(frontCamera(1, Projection::Perspective), {64, 64});
  const Image settled = afterFrames(scene, view, 80);
  for (int frame = 0; frame < 16; ++frame)
    EXPECT_TRUE(matches(nextFrame(scene, view), settled, 0.05F)) << frame;
}

TEST(Taa, RecoversAtOnceFromNanAndInfinity) {
  Scene scene;
  scene.environment = Environment::uniform(vec3(grey));
  bool active = false;
  View view = temporalView();
  const std::string bad = "bitcast<f32>(zero + select(0x7fc00000u, 0x7f800000u, pixel.x == 20u))";
  pipelineOf(view).insertBefore(
      "TAA",
      effect("select(color, vec4f(" + bad + "), pixel.y == 9u && pixel.x % 12u == 8u)", active));
  const auto history = Capture::of(taaHistory, view);
  for (const double step : {0.0, 0.02}) {
    afterFrames(scene, view, 4);
    active = true;
    const Image spoiled = nextFrame(scene, view);
    EXPECT_TRUE(matches(
        spoiled, [&](auto x, auto y) { return y == 9 && x % 12 == 8 ? spoiled.at(x, y) : grey; },
        0.001F));
    active = false;
    view.camera.transform[3].x += step;
    EXPECT_TRUE(matches(nextFrame(scene, view), grey, 0.001F));
    EXPECT_TRUE(matches(history->image(), vec4(0), 65504));
  }
}

TEST(Taa, UncoveredPixelsLoseTheForegroundAtOnce) {
  Scene scene;
  // Red is 0 on the board and 1 on the box, and the board's contrast leaves clipping wide open.
  Material board = unlit(white);
  board.baseColorMap.image =
      scene.addImage(imageOf({32, 32}, Format::RGBA8Unorm, [](auto x, auto y) {
        return (x + y) % 2 == 0 ? vec4(0, 1, 1, 1) : black;
      }));
  addShape(scene, shapes::quad({2, 2}), board, at(0, 0, -1));
  const NodeId box = addShape(scene, shapes::box(vec3(0.5)), unlit(white), at(-0.75, 0));
  for (const Projection projection : {Projection::Orthographic, Projection::Perspective}) {
    View view = temporalView(frontCamera(1, projection), {64, 64});
    const auto rejection = Capture::of(taaRejection, view);
    scene.setTransform(box, at(-0.75, 0));
    afterFrames(scene, view, 8);
    for (std::uint32_t frame = 1; frame < 5; ++frame) {
      scene.setTransform(box, at(-0.75 + 0.25 * frame, 0));
      const Image image = nextFrame(scene, view);
      for (std::uint32_t x = 0; x < 8 * frame - 2; ++x) EXPECT_LT(image.at(x, 32).r, 0.01) << x;
      EXPECT_TRUE(near(image.at(8 * frame + 8, 32), white, 0.001F));
      EXPECT_EQ(rejection->image().at(8 * frame - 5, 32).r, 1);
      EXPECT_EQ(rejection->image().at(8 * frame + 8, 32).r, 0);
      EXPECT_EQ(rejection->image().at(32, 10).r, 0);
    }
  }
}

// A shadow moves with no velocity, so only the samples around each pixel can clear it.
TEST(Taa, AShadowThatMovesLeavesNothingBeyondAPixel) {
  const Scene scene;
  for (const std::uint32_t edge : {14U, 15U}) {
    const bool active = true;
    const auto shadowFrom = [&](std::uint32_t column) {
      return effect("vec4f(vec3f(f32(pixel.x < " + std::to_string(column) + "u)), 1.0)", active);
    };
    View view = temporalView();
    pipelineOf(view).insertBefore("TAA", shadowFrom(8));
    afterFrames(scene, view, 8);
    pipelineOf(view).replace("Effect", shadowFrom(edge));
    const Image image = nextFrame(scene, view);
    for (std::uint32_t x = 0; x < 32; ++x) {
      if (x + 1 == edge || x == edge) continue;
      EXPECT_EQ(image.at(x, 9).r, x < edge ? 1 : 0) << x;
    }
  }
}

TEST(Taa, ALightThatGoesOutLeavesNoGhostOnEdgesOrWires) {
  Scene scene;
  scene.environment = Environment::uniform(vec3(0.5));
  // Their edges stay, so the old light around them fits between the new samples.
  addShape(scene, shapes::quad({0.5, 0.5}), unlit(white), turnedAboutZ(0.6, {0.5, 0.5, 0}));
  addShape(scene, shapes::sphere(0.2F), unlit(white), at(-0.2, 0.5));
  addShape(scene, shapes::box(vec3(0.5)), lambertian(), turnedAboutZ(0.3, {0.3, -0.4, 0}));
  addShape(scene, shapes::quad({0.3 / 32, 3}), lambertian(vec3(0.1)),
           turnedAboutZ(0.03, {-0.7, 0, 1}));
  addShape(scene, shapes::quad({0.4, 3}), unlit(black), at(-0.7, 0));
  View view = temporalView(frontCamera(), {64, 64});
  view.format = Format::RGBA8Unorm;
  View neverLit = view;
  afterFrames(scene, view, 48);
  scene.environment = {};
  const Image image = afterFrames(scene, view, 30);
  // Partly covered pixels differ by which samples each has averaged.
  const Image dark = afterFrames(scene, neverLit, 78);
  const auto expected = [&](auto x, auto y) {
    return dark.at(x, y).r < 0.1F ? black : image.at(x, y);
  };
  EXPECT_TRUE(matches(image, expected, 2.0F / 255));
}

TEST(Taa, StarsLeaveNoTrails) {
  Scene scene;
  scene.environment =
      Environment::fromImage(imageOf({256, 128}, Format::RGBA16Float, [](auto x, auto y) {
        return x % 8 == 0 && y % 8 == 0 ? white : black;
      }));
  View view = temporalView(frontCamera(2, Projection::Perspective), {64, 64});
  Image image;
  for (int frame = 0; frame < 16; ++frame) {
    view.camera = Camera::lookAt({0, 0, 0}, {0.03 * frame, 0.02 * frame, -1}, view.camera.lens);
    image = nextFrame(scene, view);
  }
  EXPECT_TRUE(matches(image, still(scene, view, 16), 0.2F));
}

TEST(Taa, KeepsAlphaAndLeavesNoFringe) {
  Scene scene;
  const vec4 orange(0.9, 0.4, 0.1, 1);
  addShape(scene, shapes::sphere(0.6F), unlit(orange));
  for (const auto* scale : {"1", "0.6"}) {
    View view = with(with(temporalView(), "background", "transparent"), "resolution.scale", scale);
    Image image;
    for (int frame = -16; frame <= 0; ++frame) {
      view.camera.transform = at(0.013 * frame, 0, 5);
      image = nextFrame(scene, view);
    }
    EXPECT_EQ(image.at(0, 0), vec4(0));
    EXPECT_EQ(image.at(16, 16).a, 1);
    EXPECT_NEAR(image.at(25, 15).a, 0.58, 0.2);
    EXPECT_TRUE(matches(image, [&](auto x, auto y) { return orange * image.at(x, y).a; }, 0.01F));
  }
}

TEST(Taa, HistoryFollowsThePreExposure) {
  Scene scene = pinwheel();
  View view = temporalView();
  const Image before = afterFrames(scene, view, 48);
  addShape(scene, shapes::quad(), {.emissive = vec3(1e6)}, at(50, 0));
  EXPECT_TRUE(matches(nextFrame(scene, view), before, 0.05F));
}

TEST(Taa, StartsAfreshAfterAResetOrAJumpOfTheLens) {
  const Scene scene = pinwheel();
  View view = temporalView(frontCamera(1, Projection::Perspective));
  const auto isFresh = [&](const std::function<void()>& change) {
    afterFrames(scene, view, 5);
    change();
    View fresh = view;
    const Image image = nextFrame(scene, view);
    return static_cast<bool>(matches(image, nextFrame(scene, fresh), 0));
  };
  EXPECT_TRUE(isFresh([&] { view.resetHistory(); }));
  EXPECT_TRUE(isFresh([&] { view.camera.lens.yFov *= 1.5; }));
  EXPECT_FALSE(isFresh([&] { view.camera.lens.yFov *= 1.02; }));
  EXPECT_TRUE(isFresh([&] { view.camera.lens.projection = Projection::Orthographic; }));
}

TEST(Taa, ALaterWriteInPlaceStaysOutOfHistory) {
  const Scene scene = pinwheel();
  View view = temporalView();
  pipelineOf(view).insertAfter(
      "TAA", moduleOf({.type = "Paint", .reads = {{sceneColor}}, .writes = {sceneColor}},
                      [](ModuleContext& context) {
                        context.graph.addPass("Paint", [&](PassBuilder& pass) {
                          const TextureHandle color = context.blackboard.expect(sceneColor);
                          context.blackboard.set(sceneColor, pass.attach({color, vec4(5)}));
                        });
                      }));
  const auto history = Capture::of(taaHistory, view);
  for (int frame = 0; frame < 4; ++frame) {
    EXPECT_EQ(nextFrame(scene, view).at(0, 0).r, 5);
    EXPECT_TRUE(matches(history->image(), vec4(0.5), 0.5F));
  }
  EXPECT_NEAR(history->image().at(0, 0).r, 0.1, 0.001);
}

TEST(Taa, CostsOnePassAndNothingWhenOff) {
  const Scene scene = pinwheel();
  View off = with(temporalView(), "aa", "none");
  View on = temporalView();
  afterFrames(scene, off, 2);
  afterFrames(scene, on, 4);
  EXPECT_EQ(on.report().graph->passes.size(), off.report().graph->passes.size() + 1);
  EXPECT_EQ(on.report().residentBytes() - off.report().residentBytes(), 32 * 32 * 2 * (8 + 1));
  const ObjectCounts created = device().counters().created;
  for (int frame = 0; frame < 4; ++frame) {
    renderer().render(scene, on);
    device().wait();
  }
  EXPECT_EQ(device().counters().created.textures, created.textures);
  EXPECT_EQ(device().counters().created.bindGroups, created.bindGroups);
}

TEST(Taa, BothSourcesOfVelocityGiveOnePicture) {
  const Scene scene = pinwheel();
  View worked = temporalView(frontCamera(1, Projection::Perspective));
  View stored = with(worked, "taa.velocity.source", "stored");
  for (int frame = 0; frame < 8; ++frame) {
    worked.camera.transform = stored.camera.transform = at(0.03 * frame, 0.02 * frame, 5);
    const Image image = nextFrame(scene, worked);
    EXPECT_LT(rootMeanSquareError(nextFrame(scene, stored), image), 0.003);
  }
}

TEST(Taa, ASceneThatMovesWithTheCameraLooksAsAtRest) {
  for (const Size size : {Size{48, 48}, Size{47, 33}}) {
    const Scene resting = pinwheel();
    View reference = temporalView(frontCamera(1, Projection::Perspective), size);
    const Image expected = still(resting, reference, 64);
    const double atRest = rootMeanSquareError(afterFrames(resting, reference, 16), expected);

    Scene scene = pinwheel();
    View view = temporalView(reference.camera, size);
    Image image;
    for (int frame = 0; frame < 16; ++frame) {
      const dmat4 step = at(0.11, -0.07);
      for (const NodeId node : scene.nodes())
        scene.setTransform(node, step * scene.node(node).transform);
      view.camera.transform = step * view.camera.transform;
      image = nextFrame(scene, view);
    }
    EXPECT_LT(rootMeanSquareError(image, expected), 1.5 * atRest);
  }
}

TEST(Taa, ReadsFullVelocityOnlyIfAModuleWritesItsOwn) {
  Scene scene = pinwheel();
  View view = temporalView();
  double x = 0;
  const auto drawsPass = [&](std::string_view name) {
    for (int frame = 0; frame < 2; ++frame) {
      scene.setTransform(scene.nodes().front(), at(x += 0.01, 0));
      renderer().render(scene, view);
    }
    return std::ranges::any_of(view.report().graph->passes, [&](const GraphReport::Pass& pass) {
      return pass.name == name && !pass.culled;
    });
  };
  EXPECT_TRUE(drawsPass("QuadMotion"));
  EXPECT_FALSE(drawsPass("GeometrySignals"));
  pipelineOf(view).insertBefore(
      "TAA", moduleOf({.type = "Own", .writes = {motionVector}}, [](ModuleContext& context) {
        context.graph.addPass("OwnVelocity", [&](PassBuilder& pass) {
          const TextureHandle target = pass.createTexture({.format = Format::RG16Float});
          context.blackboard.set(motionVector, pass.attach({.texture = target, .clear = vec4(0)}));
        });
      }));
  EXPECT_TRUE(drawsPass("OwnVelocity"));
}

TEST(Upscaling, TaaRecoversDetailThatFilteringCannot) {
  const Scene scene = pinwheel();
  View full = temporalView(frontCamera(), {75, 61});
  const Image reference = still(scene, full, 64);
  View half = with(full, "resolution.scale", "0.5");
  const double temporal = rootMeanSquareError(afterFrames(scene, half, 64), reference);
  EXPECT_EQ(half.report().renderSize, (Size{37, 30}));
  EXPECT_LT(temporal, 0.3 * rootMeanSquareError(still(scene, half, 64), reference));
  EXPECT_LT(temporal, 0.3 * rootMeanSquareError(still(scene, full), reference));
}

TEST(Upscaling, KeepsARampInPlaceAtAnySize) {
  Scene scene;
  Material ramp = unlit(white);
  ramp.baseColorMap.image =
      scene.addImage(imageOf({64, 64}, Format::RGBA16Float, [](auto x, auto y) {
        return vec4((vec2(x, y) + 0.5F) / 64.0F, 0, 1);
      }));
  addShape(scene, shapes::quad({4, 4}), ramp);
  for (const Size size : {Size{1, 1}, Size{39, 25}}) {
    for (const auto* aa : {"none", "taa"}) {
      View view =
          with(with(temporalView(frontCamera(), size), "aa", aa), "resolution.scale", "0.3");
      for (const Image& image : {afterFrames(scene, view, 64), still(scene, view, 4)}) {
        ASSERT_EQ(image.size(), size);
        const auto expected = [&](std::uint32_t x, std::uint32_t y) {
          const vec2 fromCenter = vec2(x, y) + 0.5F - vec2(size.width, size.height) / 2.0F;
          const bool border = std::min({x, y, size.width - 1 - x, size.height - 1 - y}) < 5;
          return border && size.width > 1
                     ? image.at(x, y)
                     : vec4(0.5F + fromCenter / (2.0F * static_cast<float>(size.height)), 0, 1);
        };
        EXPECT_TRUE(matches(image, expected, size.width > 1 ? 0.008F : 0.25F)) << aa;
      }
    }
  }
}

TEST(LateTransparency, IsSteadyHiddenByOpaqueSurfacesAndLeavesNoTrail) {
  for (const auto* scale : {"1", "0.45"}) {
    Scene scene;
    // Black on black, so that only the depth test shows it: columns 0 to 9 and a third of the next.
    addShape(scene, shapes::quad({2, 4}), unlit(black), at(10.3 / 16 - 2, 0, 1));
    const NodeId pane = addShape(scene, shapes::quad({4, 0.5}), unlit({1, 1, 1, 0.5}));
    View view = with(with(temporalView(), "taa.transparent", "after"), "resolution.scale", scale);
    for (std::uint32_t frame = 0; frame < 6; ++frame) {
      scene.setTransform(pane, at(0, -(frame + 0.3) / 16));
      const auto expected = [&](std::uint32_t x, std::uint32_t y) {
        return x >= 10 && y >= 12 + frame && y < 20 + frame ? vec4(0.5, 0.5, 0.5, 1) : black;
      };
      EXPECT_TRUE(matches(nextFrame(scene, view), expected, 0.002F)) << scale << " " << frame;
    }
    EXPECT_NEAR(still(scene, view, 4).at(20, 21).r, 0.5, 0.002);
  }
}

}  // namespace
}  // namespace weft::test
