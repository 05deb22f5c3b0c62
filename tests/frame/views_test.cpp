#include <array>
#include <weft/frame/pixel_pass.hpp>
#include <weft/scene/shapes.hpp>

#include "support/errors.hpp"
#include "support/rendering.hpp"

namespace weft {
namespace {

using namespace test;
using namespace FrameResources;
using enum ErrorCode;
using Module = RenderPipeline::Module;

template <class Pipeline>
concept Editable = requires(Pipeline pipeline, Module module) { pipeline->append(module); } ||
                   requires(Pipeline pipeline) { pipeline->remove("LightPass"); } ||
                   requires(Pipeline pipeline) { pipeline->dispose(); } ||
                   requires(Pipeline pipeline) { Module(pipeline->get("LightPass")); };
static_assert(!Editable<decltype(defaultForwardPlusPipeline())>);
static_assert(!std::is_assignable_v<decltype(defaultForwardPlusPipeline()), std::nullptr_t>);
static_assert(Editable<decltype(defaultForwardPlusPipeline()->clone())>);

/// It has work for shadows, clusters, blending and the sky.
Scene busyScene() {
  Scene scene;
  scene.environment = Environment::uniform(vec3(0.3F));
  addSun(scene, {-1, -1, -1}, 2);
  scene.addNode({.transform = Transform{{1, 1, 2}}, .light = Light{}});
  addShape(scene, shapes::sphere(0.6F, 16), {});
  addShape(scene, shapes::quad(), {.baseColor = {1, 0, 0, 0.5}, .alphaMode = AlphaMode::Blend},
           Transform{{0.5, 0, 1}});
  return scene;
}

View defaultView(Size size) {
  return {.camera = frontCamera(1, Projection::Perspective), .size = size};
}

Shader pixelShader(const std::string& color) {
  return Shader::fromText(
      "#include \"weft/pixel_pass.wgsl\"\nfn shadePixel(pixel: vec2u) -> vec4f { return " + color +
      "; }");
}

Module solidRed(std::vector<Name> writes = {sceneColor}) {
  return moduleOf({.type = "Red", .writes = std::move(writes)},
                  [shader = pixelShader("vec4f(1, 0, 0, 1)")](ModuleContext& context) {
                    context.graph.addPass(
                        "Red", [&](PassBuilder& pass) { context.shadeSceneColor(pass, shader); });
                  });
}

/// Counts frames in its history, by way of a transient of the same format, and shows the count.
void countFrames(ModuleContext& context) {
  static const Shader shader = Shader::fromText(R"(
    #include "weft/pixel_pass.wgsl"
    var source: texture_2d<f32>;
    var<uniform> amount: f32;
    fn shadePixel(pixel: vec2u) -> vec4f {
      var count = amount;
    #if has(source)
      count += textureLoad(source, pixel, 0).r;
    #endif
      return vec4f(count, 0, 0, 1);
    })");
  const auto add = [&](TextureHandle source, float amount, TextureHandle target) {
    return context.graph.addPass("Count", [&](PassBuilder& pass) {
      if (source) pass.sample("source", source);
      pass.setUniform("amount", amount);
      return shadePixels(pass, context.draw.device, shader, target);
    });
  };
  TextureHandle count = context.history.importPreviousIfCompatible("count", {});
  count = add(count, 101, context.graph.createTexture({}));
  count = add(count, -100, context.history.createNext("count", {}));
  context.blackboard.set(sceneColor, add(count, 0, context.graph.createTexture({})));
}

View countingView() {
  View view = plainView();
  pipelineOf(view).insertBefore("CompositeTail",
                                moduleOf({.type = "Counter", .writes = {sceneColor}}, countFrames));
  return view;
}

testing::AssertionResult counts(const Image& image, float count) {
  return matches(image, vec4(count, 0, 0, 1), 0);
}

TEST(Views, EmptyAndThinSizesLeaveNoTrace) {
  const Scene scene = busyScene();
  Renderer used(device());
  View view = defaultView({});
  for (const Size size : {Size{800, 0}, Size{0, 0}, Size{1, 1}, Size{4096, 1}, Size{800, 600}}) {
    view.size = size;
    const FrameResult result = used.render({scene}, std::array{&view});
    result.check();
    EXPECT_EQ(result.views[0].submitted, !size.empty());
    EXPECT_EQ(view.report().outputSize, size.empty() ? Size() : size);
  }
  View fresh = defaultView(view.size);
  Renderer unused(device());
  EXPECT_TRUE(used.renderImage(scene, view, {.samples = 1}) ==
              unused.renderImage(scene, fresh, {.samples = 1}));
}

TEST(Views, AReadbackHasNoRowPadding) {
  const Shader gradient = pixelShader("vec4f(vec2f(pixel) / 255, 0, 1)");
  for (const Size size : {Size{100, 100}, Size{33, 7}}) {
    View view{.size = size, .pipeline = std::make_shared<RenderPipeline>()};
    pipelineOf(view).append(
        moduleOf({.type = "Gradient", .writes = {presentedColor}}, [&](ModuleContext& context) {
          context.graph.addPass("Gradient",
                                [&](PassBuilder& pass) { context.present(pass, gradient); });
        }));
    const Image image = still(Scene(), view);
    EXPECT_EQ(image.bytes().size(), size.area() * 4);
    EXPECT_TRUE(matches(image, [](auto x, auto y) { return vec4(x, y, 0, 255) / 255.0F; }, 1e-4F));
  }
}

TEST(Views, TogglesAndResizesStrandNothing) {
  const Scene scene = busyScene();
  Renderer own(device());
  View view = defaultView({16, 16});
  const auto settle = [&] {
    for (int frame = 0; frame < 20; ++frame) own.render(scene, view);
    device().wait();
    return device().counters();
  };
  const DeviceCounters before = settle();
  std::vector<std::string_view> effects;
  for (const SettingInfo* setting : allSettings()) {
    if (setting->key.ends_with(".enabled")) effects.push_back(setting->key);
  }
  for (std::uint32_t change = 0; change < 500; ++change) {
    const std::shared_ptr<RenderPipeline> pipeline = createForwardPlusPipeline();
    if (change % 3 == 0)
      pipeline->insertBefore("CompositeTail",
                             moduleOf({.type = "Counter", .writes = {sceneColor}}, countFrames));
    view.pipeline = pipeline;
    view.settings = {};
    view.settings.set(effects.at(change / 2 % effects.size()), change % 2 == 0 ? "true" : "false");
    view.size = {8 + change / 4 % 13, 8 + change / 4 % 7};
    own.render(scene, view);
  }
  view.pipeline = nullptr;
  view.settings = {};
  view.size = {16, 16};
  const DeviceCounters after = settle();
  EXPECT_LE(after.live.textures, before.live.textures);
  EXPECT_LE(after.live.textureViews, before.live.textureViews);
  EXPECT_LE(after.textureBytes, before.textureBytes);
}

TEST(Views, ASteadyFrameCreatesNothing) {
  const Scene scene = busyScene();
  View view = defaultView({32, 24});
  const auto createdAfter = [&](int frames) {
    for (int frame = 0; frame < frames; ++frame) nextFrame(scene, view);
    return device().counters().created;
  };
  const ObjectCounts warm = createdAfter(6);
  const ObjectCounts later = createdAfter(40);
  EXPECT_EQ(later.textures, warm.textures);
  EXPECT_EQ(later.buffers, warm.buffers);
  EXPECT_EQ(later.pipelines, warm.pipelines);
  EXPECT_EQ(later.bindGroups, warm.bindGroups);
}

TEST(Views, AliasingChangesNoPixel) {
  const Scene scene = busyScene();
  View shared = defaultView({40, 30});
  View apart = shared;
  apart.settings.set(aliasingSetting, false);
  EXPECT_TRUE(still(scene, shared, 3) == still(scene, apart, 3));
}

TEST(Views, HistoryCountsEachViewsFramesAndRestartsOnResize) {
  const Scene scene;
  View view = countingView();
  View other = view;
  other.settings.set(aliasingSetting, false);
  EXPECT_TRUE(counts(nextFrame(scene, view), 1));
  for (int frame = 1; frame < 5; ++frame) {
    EXPECT_TRUE(counts(nextFrame(scene, other), frame));
    EXPECT_TRUE(counts(nextFrame(scene, view), frame + 1));
  }
  view.size = {19, 7};
  EXPECT_TRUE(counts(nextFrame(scene, view), 1));
  EXPECT_TRUE(counts(nextFrame(scene, view), 2));
  view.resetHistory();
  EXPECT_TRUE(counts(nextFrame(scene, view), 1));
  EXPECT_TRUE(counts(nextFrame(scene, other), 5));
}

TEST(Views, AnEffectInTheWrongPlaceIsAnErrorAndNotARace) {
  const Scene scene = busyScene();
  View view = plainView();
  const auto render = [&] { still(scene, view); };
  pipelineOf(view).prepend(solidRed());
  EXPECT_TRUE(fails(ConflictingWriters, render, {"'Red'", "'LightPass'", "'sceneColor'"}));
  pipelineOf(view).remove("Red").append(solidRed());
  EXPECT_TRUE(fails(ConflictingWriters, render, {"'Red'", "'CompositeTail'", "'sceneColor'"}));
  pipelineOf(view).replace("Red", solidRed({}));
  EXPECT_TRUE(fails(UndeclaredAccess, render, {"'Red'", "'LightPass'", "'sceneColor'", "writes"}));
  pipelineOf(view).remove("Red").insertBefore("CompositeTail", solidRed());
  View plain = plainView();
  test::renderer().render({scene}, std::array{&view, &plain}).check();
  EXPECT_TRUE(matches(view.output().read(), vec4(1, 0, 0, 1), 0));
  EXPECT_TRUE(near(vec3(plain.output().read().at(0, 0)), vec3(0.3F), 1e-3F));
}

TEST(Views, TheLastPresentedColorIsThePictureAtAnySize) {
  View view = plainView();
  pipelineOf(view).append(
      moduleOf({.type = "Cover", .writes = {presentedColor}}, [](ModuleContext& context) {
        context.graph.addPass("Cover", [&](PassBuilder& pass) {
          context.blackboard.set(presentedColor,
                                 pass.attach({pass.createTexture({.size = {3, 2}}), vec4(0.5F)}));
        });
      }));
  EXPECT_TRUE(matches(still(Scene(), view), vec4(0.5F), 0));
}

/// A mistake in a pass, and the resource that its error must name.
struct Mistake {
  ErrorCode code;
  std::string resource;
  std::function<void(ModuleContext&, PassBuilder&)> make;
};

std::vector<Mistake> mistakes() {
  const auto colorOf = [](ModuleContext& context) { return context.blackboard.expect(sceneColor); };
  return {
      {FeedbackLoop, "Count",
       [](auto& context, auto& pass) {
         static_cast<void>(pass.attach(context.read(pass, sceneColor)));
       }},
      {StaleHandle, "kept",
       [](auto&, auto& pass) { pass.sample("kept", Graph().createTexture({})); }},
      {MissingWriter, "sceneAlbedo",
       [](auto& context, auto& pass) { context.read(pass, sceneAlbedo); }},
      {UndeclaredAccess, "Count",
       [=](auto& context, auto& pass) {
         pass.setExecute([color = colorOf(context)](PassContext& gpu) {
           static_cast<void>(gpu.getTexture(color));
         });
       }},
      {UndeclaredAccess, "forgotten",
       [](auto& context, auto& pass) {
         context.shadeSceneColor(pass, pixelShader("forgotten")
                                           .followedBy(Shader::fromText(
                                               "var<uniform> forgotten: vec4f;", "more.wgsl")));
       }},
  };
}

TEST(Views, AMistakeIsExplainedAndTheNextFrameGoesOnFromTheLastGoodOne) {
  const Scene scene;
  View view = countingView();
  float frames = 0;
  for (const Mistake& mistake : mistakes()) {
    EXPECT_TRUE(counts(nextFrame(scene, view), ++frames));
    pipelineOf(view).insertAfter(
        "Counter", moduleOf({.type = "Mine", .writes = {sceneColor}}, [&](ModuleContext& context) {
          context.graph.addPass("Bad", [&](PassBuilder& pass) {
            pass.sideEffect();
            mistake.make(context, pass);
          });
        }));
    EXPECT_TRUE(fails(mistake.code, [&] { nextFrame(scene, view); },
                      {"module 'Mine', pass 'Bad'", mistake.resource, "; "}));
    EXPECT_TRUE(counts(view.output().read(), frames));
    pipelineOf(view).remove("Mine");
  }
  EXPECT_TRUE(counts(nextFrame(scene, view), ++frames));
}

TEST(Views, ACycleIsExplainedAndForgotten) {
  const Scene scene;
  View view = countingView();
  nextFrame(scene, view);
  const ModuleDesc greedy{
      .type = "Greedy", .reads = {{presentedColor, Read::Version::Final}}, .writes = {sceneColor}};
  pipelineOf(view).insertAfter("Counter", moduleOf(greedy, [](ModuleContext&) {}));
  EXPECT_TRUE(fails(Cycle, [&] { nextFrame(scene, view); },
                    {"'Greedy'", "'CompositeTail'", "'presentedColor'", "history"}));
  pipelineOf(view).remove("Greedy");
  EXPECT_TRUE(counts(nextFrame(scene, view), 2));
}

TEST(Views, AnExceptionInAPassReleasesWhatTheFrameHeld) {
  const Scene scene;
  View view = countingView();
  nextFrame(scene, view);
  nextFrame(scene, view);
  const std::uint64_t textures = device().counters().live.textures;
  const auto commits = std::make_shared<int>(0);
  pipelineOf(view).append(moduleOf({.type = "Thrower"}, [&](ModuleContext& context) {
    context.history.onCommit([commits] { ++*commits; });
    for (const int code : {1, 2}) {
      context.graph.addPass("Throw", [&](PassBuilder& pass) {
        context.ordering.join(pass);
        pass.read(context.graph.importTexture("held", Texture::renderTarget(device(), {4, 4})));
        pass.setExecute(
            [commits, code](PassContext&) { throw std::range_error(std::to_string(code)); });
      });
    }
  }));
  EXPECT_THAT([&] { nextFrame(scene, view); },
              testing::ThrowsMessage<std::range_error>(testing::StrEq("1")));
  EXPECT_EQ(commits.use_count(), 1);
  EXPECT_EQ(*commits, 0);
  EXPECT_LE(device().counters().live.textures, textures);
  pipelineOf(view).remove("Thrower");
  EXPECT_TRUE(counts(nextFrame(scene, view), 3));
}

/// Runs only while its key is asked for, and then asks for another.
class OnDemand : public RenderModule {
 public:
  OnDemand(Name key, Name needs)
      : RenderModule({.type = std::string(key.text), .writes = {key}}), needs_(needs) {}
  Preparation prepare(const ModuleContext& context) override {
    return {.enabled = context.isRequired(desc().writes[0]), .requirements = {needs_}};
  }
  void setup(ModuleContext& context) override {
    context.blackboard.set(Key<bool>{desc().writes[0]}, context.blackboard.has(sceneAlbedo));
  }

 private:
  Name needs_;
};

TEST(Views, RequirementsReachProducersWhereverTheyStand) {
  constexpr Key<bool> wetness{"wetness"};
  View view = plainView();
  pipelineOf(view).append(std::make_shared<OnDemand>(wetness, sceneAlbedo));
  still(Scene(), view);
  EXPECT_FALSE(view.report().modules.back().enabled);

  bool sawAlbedo = false;
  pipelineOf(view).prepend(
      moduleOf({.type = "User", .reads = {{wetness, Read::Version::Final}}},
               [&](ModuleContext& context) { sawAlbedo = context.blackboard.expect(wetness); }));
  still(Scene(), view);
  EXPECT_TRUE(sawAlbedo);

  pipelineOf(view).replace("wetness", std::make_shared<OnDemand>(wetness, "rain"));
  EXPECT_TRUE(fails(MissingWriter, [&] { still(Scene(), view); }, {"'wetness'", "'rain'"}));
  pipelineOf(view).dispose();
  EXPECT_TRUE(fails(Disposed, [&] { still(Scene(), view); }));
}

}  // namespace
}  // namespace weft
