#include <filesystem>
#include <weft/core/color.hpp>
#include <weft/io/image_file.hpp>
#include <weft/modules/effect_module.hpp>
#include <weft/scene/shapes.hpp>

#include "shaders.hpp"
#include "support/assets.hpp"
#include "support/errors.hpp"
#include "support/rendering.hpp"

namespace weft::test {
namespace {

using enum ErrorCode;

/// An effect that returns `color`, and may sample the named textures.
Effect sampling(const std::string& color,
                std::initializer_list<std::string> textures = {"sceneColor"}) {
  std::string declarations =
      "#include \"weft/effect.wgsl\"\nvar<uniform> time: f32; var<uniform> frame: f32;";
  for (const std::string& name : textures) declarations += "var " + name + ": texture_2d<f32>;";
  return effectOf(color, declarations);
}

Scene wall(vec3 color) {
  Scene scene;
  addShape(scene, shapes::quad(vec2(10)), unlit(vec4(color, 1)));
  return scene;
}

/// Shows `texture` on an unlit shape.
Scene showing(const Texture& texture, Geometry shape) {
  Scene scene;
  Material material = unlit(vec4(1));
  material.baseColorMap.image = scene.addImage(texture.asImage());
  addShape(scene, std::move(shape), material);
  return scene;
}

std::size_t passesNamed(const View& view, std::string_view part) {
  return std::ranges::count_if(view.report().graph->passes, [&](const GraphReport::Pass& pass) {
    return pass.name.find(part) != std::string::npos;
  });
}

TEST(EffectModule, SeesSignalsUprightAndSwitchesTheirProducersOn) {
  Scene scene;
  addShape(scene, shapes::quad({10, 1}), unlit({0.25, 0, 0, 1}),
           Transform{.translation = {0, 0.5, 3}});
  View view = plainView(frontCamera(), {9, 8});
  insertEffect(pipelineOf(view),
               sampling("vec4f(sampleAt(sceneColor, input.uv).r + input.uv.y, "
                        "signalAt(linearDepth, input.uv).r, signalAt(sceneNormal, input.uv).z, 1)",
                        {"sceneColor", "linearDepth", "sceneNormal"}));
  EXPECT_TRUE(matches(
      nextFrame(scene, view),
      [&](auto x, auto y) {
        return (y < 4 ? vec4(0.25, 2, 1, 1) : vec4(0, 0, 0, 1)) +
               vec4(uvOf(x, y, view.size).y, 0, 0, 0);
      },
      0.005F));
  EXPECT_EQ(passesNamed(view, "mine.wgsl"), 1);
}

TEST(EffectModule, EffectsRunInOrderOnceAnImageAndBeforeExposure) {
  View view = plainView(frontCamera(), {1, 1});
  view.settings.set("exposure.ev", "1");
  insertEffect(pipelineOf(view),
               sampling("sampleAt(sceneColor, input.uv) + vec4f(1, time, frame, 0)"));
  insertEffect(
      pipelineOf(view),
      sampling("pow(sampleAt(sceneColor, input.uv), vec4f(2)) + sampleAt(previous, input.uv)",
               {"sceneColor", "previous"}));
  const Image image =
      renderer().renderImage(wall({1, 0, 0}), view, {.samples = 4, .time = 0.5, .frame = 3});
  EXPECT_TRUE(matches(image, {8, 0.5, 18, 1}, 0.05F));
}

TEST(EffectModule, PreviousIsTheLastOutputOfThatView) {
  const Scene scene = wall(vec3(0.125));
  for (const EffectStage stage : {EffectStage::SceneLinear, EffectStage::Display}) {
    View view = plainView(frontCamera(), {5, 3});
    insertEffect(
        pipelineOf(view),
        sampling("vec4f((sampleAt(sceneColor, input.uv) + sampleAt(previous, input.uv)).rgb, 1)",
                 {"sceneColor", "previous"}),
        stage);
    View other = view;
    const auto shows = [&](View& shown, float value) {
      return matches(nextFrame(scene, shown), vec4(vec3(value), 1), 0.002F);
    };
    for (int frame = 1; frame <= 4; ++frame) EXPECT_TRUE(shows(view, 0.125F * frame));
    const ObjectCounts before = device().counters().created;
    EXPECT_TRUE(shows(view, 0.625));
    EXPECT_EQ(device().counters().created, before);
    EXPECT_TRUE(shows(other, 0.125));
    view.size = {4, 4};
    EXPECT_TRUE(shows(view, 0.125));
  }
}

TEST(EffectModule, SeesAndWritesTrueRadianceBeyondHalfFloats) {
  Scene scene;
  scene.environment = Environment::uniform(vec3(1 << 20));
  View view = plainView(frontCamera(), {3, 3});
  view.settings.set("exposure.ev", "-20");
  insertEffect(pipelineOf(view),
               effectOf("vec4f(textureLoad(sceneColor, vec2u(), 0).r - 786432, 524288, "
                        "sampleAt(sceneColor, input.uv).b, 1)",
                        "#include \"weft/effect.wgsl\"\nvar sceneColor: texture_2d<f32>;"));
  EXPECT_TRUE(matches(nextFrame(scene, view), {0.25, 0.5, 1, 1}, 0.003F));
}

TEST(EffectModule, PassThroughKeepsSrgb128AtBothStagesOnEveryTarget) {
  const Scene scene = wall(vec3(srgbToLinear(128.0F / 255)));
  for (const Format format : {Format::RGBA8Unorm, Format::RGBA8UnormSrgb, Format::BGRA8Unorm}) {
    View view = plainView(frontCamera(), {3, 3});
    view.format = format;
    insertEffect(pipelineOf(view), sampling("sampleAt(sceneColor, input.uv)"));
    insertEffect(pipelineOf(view), sampling("sampleAt(sceneColor, input.uv)"),
                 EffectStage::Display);
    EXPECT_TRUE(matches(nextFrame(scene, view), vec4(128, 128, 128, 255) / 255.0F, step));
    insertEffect(
        pipelineOf(view),
        sampling("sampleAt(presentedColor, input.uv) * vec4f(0.5, 1, 1.5, 1)", {"presentedColor"}));
    EXPECT_TRUE(matches(nextFrame(scene, view), vec4(64, 128, 192, 255) / 255.0F, step));
  }
}

TEST(EffectModule, BlendsAndDiscardsOverThePicture) {
  View view = plainView(frontCamera(), {2, 1});
  insertEffect(pipelineOf(view), Effect(device(), {.fragment = returning("vec4f(0, 0, 1, 0.5)"),
                                                   .blend = Blend::straightAlpha()}));
  insertEffect(pipelineOf(view),
               effectOf("cut(input.uv.x)",
                        "fn cut(x: f32) -> vec4f { if (x < 0.5) { discard; } return vec4f(1); }"));
  EXPECT_TRUE(matches(
      nextFrame(wall({1, 0, 0}), view),
      [](auto x, auto) { return x == 0 ? vec4(0.5, 0, 0.5, 1) : vec4(1); }, 0.002F));
}

TEST(EffectModule, ATextureThatNobodyMakesIsNamedUntilItIsSet) {
  View view = plainView(frontCamera(), {1, 1});
  Effect effect = sampling("sampleAt(grain, input.uv)", {"grain"});
  insertEffect(pipelineOf(view), effect);
  EXPECT_TRUE(fails(MissingWriter, [&] { nextFrame({}, view); }, {"grain", "mine.wgsl"}));
  effect.setTexture("grain",
                    Texture::fromImage(device(), imageOf({1, 1}, Format::RGBA8Unorm,
                                                         [](auto, auto) { return vec4(1); })));
  EXPECT_TRUE(matches(nextFrame({}, view), vec4(1), 0));
}

TEST(EffectTask, AtTheStartAMaterialShowsThisFrameAndAtTheEndTheLast) {
  for (const TaskPlace place : {TaskPlace::Start, TaskPlace::End}) {
    const auto task = std::make_shared<EffectTask>(
        EffectTask{.effect = sampling("vec4f(time, 0, 0, 1)", {}),
                   .target = Texture::renderTarget(device(), {4, 4}, Format::RGBA16Float)});
    const Scene scene = showing(task->target, shapes::quad(vec2(10)));
    View view = plainView(frontCamera(), {4, 4});
    insertTask(pipelineOf(view), task, place);
    nextFrame(scene, view, 0.25);
    EXPECT_TRUE(matches(nextFrame(scene, view, 0.5),
                        {place == TaskPlace::Start ? 0.5 : 0.25, 0, 0, 1}, 0.002F));
    EXPECT_EQ(task->draws, 1);
  }
}

TEST(EffectTask, OnASphereMatchesBabylonsPicture) {
  WEFT_REQUIRE_ASSETS();
  const Image reference =
      loadImage(assetPath("references/babylon-lite/scene75-effect-rtt-sphere.png"));
  const auto task = std::make_shared<UniformEffectTask>(UniformEffectTask{
      .effect = {device(),
                 {.fragment =
                      returning("color", "@group(0) @binding(0) var<uniform> color: vec4f;")}},
      .target = Texture::renderTarget(device(), {512, 512})});
  const vec4 green(0, 1, 0, 1);
  task->effect.setUniforms(bytesOf(green));
  View view = plainView(Camera::lookAt({0, 0, 5.196}, {0, 0, 0}, {.yFov = 0.8}), reference.size());
  view.format = Format::RGBA8Unorm;
  view.settings.set("background", "#33334c");
  insertTask(pipelineOf(view), task);
  const Image image = still(showing(task->target, shapes::sphere()), view);

  // A pixel has the reference's colour, unless the reference has an edge within one pixel of it.
  std::uint32_t wrong = 0;
  for (std::uint32_t y = 1; y + 1 < image.size().height; ++y) {
    for (std::uint32_t x = 1; x + 1 < image.size().width; ++x) {
      bool found = near(image.at(x, y), reference.at(x, y), step);
      for (std::uint32_t at = 0; at < 9 && !found; ++at) {
        found = near(image.at(x, y), reference.at(x + at % 3 - 1, y + at / 3 - 1), step);
      }
      wrong += found ? 0 : 1;
    }
  }
  EXPECT_EQ(wrong, 0);
  EXPECT_TRUE(near(image.at(640, 360), green, step));
}

TEST(EffectExamples, EachChangesTheFrameAndStaysInRange) {
  Scene scene;
  scene.environment = Environment::uniform(vec3(0.5));
  addShape(scene, shapes::sphere(0.7F), unlit({0.8, 0.3, 0.1, 1}));
  View plain = plainView();
  const Image before = nextFrame(scene, plain);
  int count = 0;
  for (const auto& file : std::filesystem::directory_iterator(EFFECT_EXAMPLES)) {
    if (file.path().extension() != ".wgsl") continue;
    ++count;
    View view = plainView();
    insertEffect(pipelineOf(view), Effect(device(), {.fragment = Shader::fromFile(file.path())}));
    const Image after = nextFrame(scene, view, 2);
    EXPECT_GT(rootMeanSquareError(after, before), 0.01) << file.path();
    EXPECT_TRUE(matches(after, vec4(1), 1.01F)) << file.path();
  }
  EXPECT_EQ(count, 7);
}

TEST(EffectModule, FindsWorldPositionsWithTheViewsUniforms) {
  for (const Projection projection : {Projection::Orthographic, Projection::Perspective}) {
    View view = plainView(frontCamera(1, projection), {8, 8});
    insertEffect(pipelineOf(view),
                 effectOf("vec4f(2 + view.originHigh + worldPositionAt(textureUv(input.uv) * "
                          "view.size, signalAt(linearDepth, input.uv).r), 1)",
                          "#include \"weft/depth.wgsl\"\n#include \"weft/effect.wgsl\"\n"
                          "var linearDepth: texture_2d<f32>;"));
    EXPECT_TRUE(matches(
        still(wall(vec3(1)), view),
        [&](auto x, auto y) { return vec4(1.0F + 2.0F * uvOf(x, y, view.size), 2, 1); }, 0.01F));
  }
}

TEST(EffectModule, KeepsItsOwnUniformThatIsNamedLikeTheFrames) {
  View view = plainView(frontCamera(), {2, 2});
  insertEffect(pipelineOf(view),
               effectOf("vec4f(view.time, 0, 0, 1)",
                        "diagnostic(off, derivative_uniformity); struct Own { time: f32 }"
                        "@group(0) @binding(0) var<uniform> view: Own;"));
  EXPECT_TRUE(matches(renderer().renderImage(Scene(), view, {.samples = 1, .time = 0.5}),
                      {0.5, 0, 0, 1}, 1e-3F));
}

TEST(EffectModule, NamesTheCauseWhenAnInputCannotBeGiven) {
  const auto samples = [](const std::string& name) {
    return [name] {
      View view = plainView(frontCamera(), {2, 2});
      insertEffect(pipelineOf(view), sampling("signalAt(" + name + ", input.uv)", {name}));
      still(Scene(), view);
    };
  };
  EXPECT_TRUE(fails(UnsetBinding, samples("ambientOcclusion"), {"no plain texture"}));
  EXPECT_TRUE(fails(UnsetBinding, samples("environmentLight"), {"no plain texture"}));
  EXPECT_TRUE(fails(MissingWriter, samples("noise"), {"'noise'", "set it"}));
  EXPECT_TRUE(fails(BindingMismatch, samples("sceneId"), {"'sceneId'"}));
  EXPECT_TRUE(fails(BindingMismatch,
                    [] {
                      effectOf("vec4f(p.time)",
                               "struct P { c: array<vec4f, 2 * 2>, time: f32 } var<uniform> p: P;");
                    },
                    {"'p.time'"}));
}

}  // namespace
}  // namespace weft::test
