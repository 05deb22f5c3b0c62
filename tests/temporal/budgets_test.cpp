#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <limits>
#include <random>
#include <weft/renderer/resolution_controller.hpp>

#include "support/errors.hpp"
#include "temporal_view.hpp"

namespace weft::test {
namespace {

using namespace FrameResources;

constexpr double target = 10;
constexpr double infinity = std::numeric_limits<double>::infinity();

/// A simulated application, whose frames cost `fixed + pixels * scale²` milliseconds.
struct Simulation {
  ResolutionController controller{{.targetMs = target}};
  double fixed = 2;
  double pixels = 6;
  double noise = 0;
  std::minstd_rand random{};

  [[nodiscard]] double scale() const { return controller.scale(); }
  [[nodiscard]] double cost() const { return fixed + pixels * scale() * scale(); }

  /// Returns how often the scale changed, and holds each change to the rules.
  int run(double seconds) {
    int changes = 0;
    for (double since = infinity; seconds > 0;) {
      const double unit = static_cast<double>(random() % 2001) / 1000 - 1;
      const double reading = cost() * (1 + noise * unit);
      const double interval = std::max(reading, target);  // It waits for a display.
      const double before = scale();
      seconds -= interval / 1000;
      since += interval / 1000;
      if (!controller.update(controller.options().timestamps ? reading : interval, interval / 1000))
        continue;
      const double steps = (scale() - before) * 32;
      EXPECT_EQ(steps, std::round(steps));
      EXPECT_TRUE(steps == 1 || steps <= -2 || scale() == 0.25) << steps;
      EXPECT_GE(std::exchange(since, 0), 1);
      ++changes;
    }
    return changes;
  }
};

TEST(ResolutionController, SettlesAfterAStepAndComesBack) {
  Simulation app;
  EXPECT_EQ(app.run(5), 0);
  app.pixels = 24;
  EXPECT_LE(app.run(4), 3);
  EXPECT_NEAR(app.cost(), 0.925 * target, 0.125 * target);
  EXPECT_EQ(app.run(60), 0);
  app.pixels = 5;
  app.run(30);
  EXPECT_EQ(app.scale(), 1);
}

TEST(ResolutionController, IgnoresSpikesAndNonsense) {
  Simulation app;
  app.run(2);
  EXPECT_FALSE(app.controller.update(2000, 2));
  for (const double nonsense : {0.0, -1.0, infinity, std::nan("")}) {
    EXPECT_FALSE(app.controller.update(nonsense, 1));
    EXPECT_FALSE(app.controller.update(100, nonsense));
  }
  for (int burst = 0; burst < 5; ++burst) {
    app.pixels = 6;
    EXPECT_EQ(app.run(1), 0);
    app.pixels = 40;
    EXPECT_EQ(app.run(0.15), 0);
  }
}

RC_GTEST_PROP(ResolutionController, HoldsAnyReachableLoadThroughNoise, ()) {
  Simulation app{.fixed = *rc::gen::inRange(0, 50) / 10.0,
                 .pixels = *rc::gen::inRange(5, 50) * 1.0,
                 .noise = 0.2,
                 .random = std::minstd_rand(*rc::gen::inRange(1U, 1000U))};
  app.run(15);
  // Noise may yet tip a cost that lies on the edge of the band, but only into it.
  RC_ASSERT(app.run(60) <= 2);
  RC_ASSERT(app.cost() < 1.05 * target);
  RC_ASSERT(app.cost() > 0.75 * target || app.scale() == 1);
}

TEST(ResolutionController, KeepsThePixelsWhenFixedWorkIsTheCost) {
  Simulation app{.fixed = 20, .pixels = 1, .noise = 0.05};
  app.run(20);
  EXPECT_EQ(app.scale(), 1);
  EXPECT_EQ(app.run(60), 0);

  app.fixed = 2;
  app.pixels = 30;
  app.run(6);
  EXPECT_LT(app.cost(), 1.05 * target);
}

TEST(ResolutionController, HoldsWhenNoScaleWouldDo) {
  Simulation app{.fixed = 15, .pixels = 20};
  app.run(5);
  EXPECT_GT(app.scale(), 0.5);
  EXPECT_EQ(app.run(60), 0);
}

TEST(ResolutionController, WithoutTimestampsRisesEverMoreCautiously) {
  Simulation app{.controller = ResolutionController({.targetMs = target, .timestamps = false}),
                 .pixels = 24};
  app.run(5);
  EXPECT_LT(app.cost(), 1.05 * target);
  app.run(120);
  EXPECT_LE(app.run(120), 3);
  app.pixels = 5;
  app.run(300);
  EXPECT_EQ(app.scale(), 1);
}

TEST(AdaptiveResolution, LowersRealTimeFramesAndLeavesImagesAlone) {
  const Scene scene;
  View view = temporalView();
  view.settings.set(resolutionTargetSetting, 1e-6);  // No device holds it.
  for (int frame = 0; frame < 100000 && view.report().renderSize != Size{24, 24}; ++frame)
    renderer().render(scene, view);
  EXPECT_EQ(view.report().renderSize, (Size{24, 24}));
  EXPECT_EQ(view.output().size(), view.size);
  still(scene, view);
  EXPECT_EQ(view.report().renderSize, view.size);
}

TEST(FramesInFlight, ACallerThatNeverWaitsIsAtMostFourAhead) {
  Scene scene;
  addShape(scene, shapes::sphere(), lambertian());
  View view = temporalView(frontCamera(), {128, 128});
  std::vector<Readback> marks;
  for (int frame = 0; frame < 16; ++frame) {
    Encoder encoder(device());
    marks.push_back(encoder.read(Buffer(device(), 16, Usage::CopySource)));
    encoder.submit();
    renderer().render(scene, view);
    EXPECT_TRUE(frame < 4 || marks[frame - 4].ready()) << frame;
  }
}

class Configuration : public testing::Test {
 protected:
  /// Nothing may have been drawn, and a frame without the fault must follow.
  testing::AssertionResult refuses(const std::shared_ptr<RenderModule>& module, ErrorCode code,
                                   std::initializer_list<std::string> mentions) {
    pipelineOf(view).insertAfter("SkyPass", module);
    const auto render = [&] { renderer().render(scene, view); };
    testing::AssertionResult result = fails(code, render, mentions);
    EXPECT_TRUE(fails(code, render));
    EXPECT_FALSE(view.output());
    pipelineOf(view).remove(module);
    render();
    return result;
  }

  static void paint(ModuleContext& context, bool publish) {
    context.graph.addPass("Paint", [&](PassBuilder& pass) {
      const TextureHandle red = pass.attach({pass.createTexture({}), vec4(1, 0, 0, 1)});
      if (publish) context.blackboard.set(sceneColor, red);
    });
  }

  Scene scene;
  View view = temporalView();
};

TEST_F(Configuration, RefusesTwoOwnersOfTheOutput) {
  EXPECT_TRUE(refuses(moduleOf({.type = "Grade", .creates = {presentedColor}}, [](auto&) {}),
                      ErrorCode::ConflictingWriters, {"Grade", "CompositeTail"}));
}

TEST_F(Configuration, RefusesASignalWithNoProducer) {
  EXPECT_TRUE(refuses(moduleOf({.type = "Rain", .reads = {{"wetness"}}}, [](auto&) {}),
                      ErrorCode::MissingWriter, {"Rain", "wetness"}));
}

TEST_F(Configuration, RefusesASignalWithNoReader) {
  struct Idle : RenderModule {
    Idle() : RenderModule({.type = "Idle"}) {}
    Preparation prepare(const ModuleContext& /*context*/) override {
      return {.requirements = {sceneAlbedo}};
    }
    void setup(ModuleContext& /*context*/) override {}
  };
  // One pass makes both signals, so the unread one cannot be culled.
  Capture::of(sceneNormal, view);
  EXPECT_TRUE(refuses(std::make_shared<Idle>(), ErrorCode::InvalidConfiguration, {"sceneAlbedo"}));
}

TEST_F(Configuration, RefusesAnEffectThatTheOutputCannotReach) {
  const ModuleDesc desc{.type = "Red", .writes = {sceneColor}};
  EXPECT_TRUE(refuses(moduleOf(desc, [](auto& context) { paint(context, false); }),
                      ErrorCode::InvalidConfiguration, {"Red", "Paint", "sceneColor"}));
  // To replace the picture, and so cull what made it, is no fault.
  pipelineOf(view).insertAfter("SkyPass",
                               moduleOf(desc, [](auto& context) { paint(context, true); }));
  EXPECT_TRUE(matches(still(scene, view, 2), vec4(1, 0, 0, 1), 0));
}

TEST_F(Configuration, RefusesAttachmentsOverTheDevicesLimit) {
  const std::uint32_t limit = device().capabilities().maxAttachmentBytes;
  if (limit >= 16 * Framebuffer::maxColors) GTEST_SKIP() << "every framebuffer fits this device";
  const auto attachTooMuch = [limit](ModuleContext& context) {
    context.graph.addPass("Wide", [&](PassBuilder& pass) {
      for (std::uint32_t bytes = 0; bytes <= limit; bytes += 16)
        static_cast<void>(pass.attach(pass.createTexture({.format = Format::RGBA32Float})));
      pass.sideEffect();
    });
  };
  EXPECT_TRUE(refuses(moduleOf({.type = "Deferred"}, attachTooMuch), ErrorCode::LimitExceeded,
                      {"Deferred", "Wide", std::to_string(limit)}));
}

TEST_F(Configuration, RefusesBadScales) {
  for (const double scale : {0.0, -1.0, infinity, std::nan("")}) {
    EXPECT_TRUE(fails(ErrorCode::InvalidSetting,
                      [&] { view.settings.set(resolutionScaleSetting, scale); }));
    EXPECT_TRUE(
        fails(ErrorCode::InvalidConfiguration, [&] { ResolutionController({.minScale = scale}); }));
    view = temporalView();
    const auto create = [scale](ModuleContext& context) {
      static_cast<void>(context.graph.createTexture({.scale = dvec2(scale)}));
    };
    EXPECT_TRUE(refuses(moduleOf({.type = "Blur"}, create), ErrorCode::InvalidArgument, {"Blur"}));
  }
  pipelineOf(view).remove("Upscale");
  view.settings.set(resolutionScaleSetting, 0.5);
  EXPECT_TRUE(fails(ErrorCode::InvalidConfiguration, [&] { still(scene, view); }, {"Upscale"}));
}

TEST_F(Configuration, HoldsTheMemoryBudgetFromTheFirstFrame) {
  Renderer own(device());  // So that it holds nothing of other tests.
  View measured = view;
  for (int frame = 0; frame < 3; ++frame) own.render(scene, measured);
  const double needed = static_cast<double>(measured.report().residentBytes()) / (1 << 20);

  view.settings.set(memoryBudgetSetting, 0.99 * needed);
  const auto render = [&] { own.render(scene, view); };
  EXPECT_TRUE(fails(ErrorCode::InvalidConfiguration, render, {"sceneColor", "memory.budget_mb"}));
  view.settings.set(memoryBudgetSetting, needed);
  for (int frame = 0; frame < 3; ++frame) render();

  const auto hoard = [](ModuleContext& context) {
    context.graph.addPass("Hoard", [](PassBuilder& pass) {
      static_cast<void>(pass.write(pass.createBuffer({.bytes = 1 << 26, .label = "hoard"})));
      pass.sideEffect();
    });
  };
  pipelineOf(view).append(moduleOf({.type = "Hoard"}, hoard));
  const std::uint64_t before = device().counters().bufferBytes;
  EXPECT_TRUE(fails(ErrorCode::InvalidConfiguration, render, {"'hoard' (64 MiB)"}));
  EXPECT_LE(device().counters().bufferBytes, before);
}

}  // namespace
}  // namespace weft::test
