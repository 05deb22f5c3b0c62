#include <weft/pipeline/render_pipeline.hpp>

#include "probes.hpp"

namespace weft::test {
namespace {

std::array<View, 2> twoViews() {
  std::array views{fullView({1, 1.5, 4}), fullView({-3, 2, 1})};
  views[0].settings.set("exposure.mode", "auto");
  views[1].size = {21, 33};
  views[1].settings.set("resolution.scale", "0.75");
  return views;
}

/// A ball rolls, and another appears.
void film(const std::vector<View*>& views) {
  Scene scene;
  const NodeId ball = furnish(scene);
  for (int frame = 0; frame < 6; ++frame) {
    scene.setTransform(ball, at(0.05 * frame));
    if (frame == 3) scene.addNode({.transform = at(-1), .mesh = scene.node(ball).mesh});
    renderer().render({scene, frame / 60.0}, views).check();
  }
}

std::ptrdiff_t passesNamed(const View& view, std::string_view part) {
  return std::ranges::count_if(view.report().graph->passes, [&](const GraphReport::Pass& pass) {
    return !pass.culled && pass.name.find(part) != std::string::npos;
  });
}

TEST(TwoViews, TogetherEqualEachAlone) {
  auto together = twoViews();
  auto alone = twoViews();
  film({together.data(), &together[1]});
  for (std::size_t index = 0; index < 2; ++index) {
    film({&alone.at(index)});
    EXPECT_TRUE(together.at(index).output().read() == alone.at(index).output().read()) << index;
  }
}

TEST(TwoViews, ViewportsOfOneTargetEqualSeparateTargets) {
  for (const Format format : {Format::RGBA8UnormSrgb, Format::RGBA16Float}) {
    auto separate = twoViews();
    auto split = twoViews();
    const Texture target = Texture::renderTarget(device(), {64, 36}, format);
    target.update(imageOf(target.size(), format, [](auto, auto) { return vec4(1, 0, 1, 1); }));
    split[0].viewport = Rect{0, 5, 40, 30};
    split[1].viewport = Rect{43, 3, 21, 33};
    split[0].target = split[1].target = target;
    separate[0].format = separate[1].format = format;
    film({separate.data(), &separate[1]});
    film({split.data(), &split[1]});

    const std::array pictures{separate[0].output().read(), separate[1].output().read()};
    const auto expected = [&](std::uint32_t x, std::uint32_t y) {
      if (x < 40 && y >= 5 && y < 35) return pictures[0].at(x, y - 5);
      return x >= 43 && y >= 3 ? pictures[1].at(x - 43, y - 3) : vec4(1, 0, 1, 1);
    };
    EXPECT_TRUE(matches(target.read(), expected, 0));

    split[1].viewport = Rect{44, 3, 21, 33};
    EXPECT_TRUE(fails(ErrorCode::InvalidArgument, [&] { film({&split[1]}); }, {"viewport"}));
  }
}

TEST(TwoViews, SkyTablesAndLampShadowsAreMadeOnce) {
  Scene scene;
  const NodeId ball = furnish(scene);
  Renderer own(device());
  auto views = twoViews();
  const std::array both{views.data(), &views[1]};
  for (int frame = 0; frame < 3; ++frame) {
    scene.setTransform(ball, at(0.1 * frame));
    scene.environment.atmosphere->haze += 0.5F;
    own.render({scene}, both).check();
    for (const std::string_view work :
         {"SkyTransmittance", "SkyView", "PrefilterEnvironment", " lampShadows"}) {
      EXPECT_GT(passesNamed(views[0], work), 0) << work;
      EXPECT_EQ(passesNamed(views[1], work), 0) << work;
    }
  }
  own.render({scene}, both).check();
  EXPECT_EQ(passesNamed(views[0], "Shadows ") + passesNamed(views[1], "Shadows ") +
                passesNamed(views[0], "SkyView"),
            0);
}

enum class Phase : std::uint8_t {
  Prepare,
  Setup,
  Compile,
  Check,
  Allocate,
  Record,
  Submit,
  Commit
};

/// Fails in one phase, while it is armed.
class Saboteur : public RenderModule {
 public:
  Saboteur() : RenderModule({.type = "Saboteur"}) {}

  Preparation prepare(const ModuleContext& /*context*/) override {
    if (phase == Phase::Prepare) throw std::bad_alloc();
    return {.enabled = phase.has_value()};
  }

  void setup(ModuleContext& context) override {
    if (phase == Phase::Setup) throw std::runtime_error("setup");
    if (phase == Phase::Commit)
      context.history.onCommit([] { throw std::runtime_error("commit"); });
    context.graph.addPass("Sabotage", [&](PassBuilder& pass) {
      pass.sideEffect();
      const std::uint32_t width = phase == Phase::Allocate ? 1U << 20U : 4;
      const TextureHandle small =
          pass.copyTo(pass.createTexture({.format = Format::R32Float, .size = {width, 4}}));
      const TextureHandle color = context.blackboard.expect(FrameResources::sceneColor);
      pass.copyFrom(color);
      pass.setExecute([this, small, color](PassContext& gpu) {
        if (phase == Phase::Record) throw std::runtime_error("record");
        if (phase == Phase::Submit) gpu.copy(gpu.getTexture(color), gpu.getTexture(small));
      });
    });
    if (phase == Phase::Compile) addCycle(context.graph);
  }

  std::optional<Phase> phase;

 private:
  /// The last pass reads a version, and also what is made by overwriting it.
  static void addCycle(Graph& graph) {
    const BufferHandle first = graph.addPass(
        "First", [](PassBuilder& pass) { return pass.write(pass.createBuffer({.bytes = 16})); });
    const BufferHandle derived = graph.addPass("Second", [&](PassBuilder& pass) {
      std::ignore = pass.write(first);
      return pass.write(pass.createBuffer({.bytes = 16}));
    });
    graph.addPass("Third", [&](PassBuilder& pass) {
      pass.read(first);
      pass.read(derived);
      pass.sideEffect();
    });
  }
};

TEST(Failure, InAnyPhaseSparesTheOtherViewAndTheNextFrameIsRight) {
  for (int number = 0; number <= static_cast<int>(Phase::Commit); ++number) {
    SCOPED_TRACE(number);
    const auto phase = static_cast<Phase>(number);
    Scene scene;
    furnish(scene);
    // The victim goes first, so it is the one that would have made what views share.
    std::array views{twoViews()[0], twoViews()[0], twoViews()[1], twoViews()[1]};
    auto& [victim, twin, bystander, control] = views;
    const auto saboteur = std::make_shared<Saboteur>();
    pipelineOf(victim).append(saboteur);
    Renderer tested(device());
    const auto drawBoth = [&] { return tested.render({scene}, std::array{&victim, &bystander}); };
    drawBoth().check();
    renderer().render({scene}, std::array{&twin, &control}).check();
    const Image before = victim.output().read();

    scene.environment.atmosphere->haze = 3;
    saboteur->phase = phase;
    if (phase == Phase::Check) victim.settings.set(memoryBudgetSetting, 0.001);
    const FrameResult result = drawBoth();
    EXPECT_EQ(result.status, FrameResult::Status::PartialFailure);
    EXPECT_TRUE(result.views[0].failure);
    EXPECT_EQ(result.views[0].submitted, phase == Phase::Commit);
    EXPECT_EQ(victim.output().read() == before, phase != Phase::Commit);
    frameOf({scene}, control);
    if (phase == Phase::Commit) frameOf({scene}, twin);
    EXPECT_TRUE(bystander.output().read() == control.output().read());

    saboteur->phase.reset();
    victim.settings = twin.settings;
    drawBoth().check();
    EXPECT_TRUE(victim.output().read() == nextFrame(scene, twin));
  }
}

TEST(Failure, InUploadingTheSceneAbortsEveryViewAndTheNextFrameIsRight) {
  Scene scene;
  const NodeId tile = addTile(scene, -0.5);
  View first = plainView();
  View second = plainView();
  const std::array views{&first, &second};
  renderer().render({scene}, views).check();
  const MaterialId material = scene.mesh(scene.node(tile).mesh).primitives[0].material;
  scene.setMaterial(material,
                    {.code = std::make_shared<MaterialCode>("broken.wgsl", "fn displace( {")});
  scene.setTransform(tile, at(0.5));
  const FrameResult result = renderer().render({scene}, views);
  EXPECT_EQ(result.status, FrameResult::Status::Aborted);
  EXPECT_TRUE(result.views[0].failure && result.views[1].failure);
  EXPECT_EQ(pixelOf(second.output().read(), left), vec4(1));

  scene.setMaterial(material, unlit({0, 1, 0, 1}));
  renderer().render({scene}, views).check();
  EXPECT_EQ(pixelOf(second.output().read(), left), vec4(0, 0, 0, 1));
  EXPECT_EQ(pixelOf(second.output().read(), right), vec4(0, 1, 0, 1));
}

}  // namespace
}  // namespace weft::test
