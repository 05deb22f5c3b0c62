#include <rapidcheck.h>

#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <weft/effect/effect_renderer.hpp>
#include <weft/frame/executor.hpp>

#include "shaders.hpp"
#include "support/errors.hpp"

namespace weft::test {
namespace {

using enum ErrorCode;
using Kind = EffectBinding::Kind;

constexpr vec4 black{0, 0, 0, 1};
constexpr vec4 red{1, 0, 0, 1};
constexpr vec4 green{0, 1, 0, 1};
constexpr vec4 blue{0, 0, 1, 1};
constexpr Sampler nearest{Filter::Nearest, Filter::Nearest, Filter::Nearest};

Image drawn(const Effect& effect, Size size = {2, 2}, const EffectInputs& inputs = {}) {
  EffectTask task{.effect = effect,
                  .target = Texture::renderTarget(device(), size, Format::RGBA16Float),
                  .inputs = inputs};
  task.execute();
  return task.target.read();
}

Texture solid(vec4 color) {
  return Texture::fromImage(device(),
                            imageOf({1, 1}, Format::RGBA8Unorm, [&](auto, auto) { return color; }));
}

/// Black on the left, and white on the right.
Texture ramp(Format format = Format::RGBA8Unorm) {
  return Texture::fromImage(device(),
                            imageOf({2, 1}, format, [](auto x, auto) { return vec4(x); }));
}

TEST(DirectRenderer, ProceduralEffectMatchesTheCpu) {
  const Size size{96, 54};
  Effect effect(device(), {.fragment = Shader::fromText(R"(
    struct Params { centre: vec2<f32>, rings: f32, };
    @group(0) @binding(0) var<uniform> params: Params;
    @fragment
    fn effectFragment(input: EffectVertexOutput) -> @location(0) vec4<f32> {
      let radius = distance(input.uv, params.centre);
      let wave = 0.5 + 0.5 * cos(radius * params.rings);
      return vec4<f32>(wave * input.uv.x, exp(-4.0 * radius), -dpdy(input.uv.y) * 27.0, 1.0);
    })"),
                           .bindings = {{.name = "rings", .uniformByteLength = 16}}});
  effect.setUniforms(bytesOf(vec3(0.3, 0.8, 20)));
  Surface surface(device(), size);
  EffectRenderer renderer(surface);
  renderer.add({.effect = effect});
  EXPECT_EQ(renderer.render(), 1);
  EXPECT_TRUE(matches(
      surface.acquire().read(),
      [&](auto x, auto y) {
        const vec2 uv = uvOf(x, y, size);
        const float radius = glm::distance(uv, vec2(0.3, 0.8));
        return vec4((0.5F + 0.5F * std::cos(radius * 20)) * uv.x, std::exp(-4 * radius), 0.5, 1);
      },
      step));
}

TEST(DirectRenderer, SampledTextureMatchesTheCpuAndMayChangeLater) {
  const Size size{64, 36};
  Effect effect(
      device(),
      {.fragment = returning(
           "textureSample(t, s, input.uv) * vec4f(input.uv.yyy, 1)",
           "@group(0) @binding(0) var t: texture_2d<f32>; @group(0) @binding(1) var s: sampler;"),
       .bindings = {{.name = "image", .kind = Kind::Texture},
                    {.binding = 1, .kind = Kind::Sampler}}});
  Surface surface(device(), size);
  EffectRenderer renderer(surface);
  renderer.add({.effect = effect});
  const vec4 sky = vec4(64, 188, 255, 255) / 255.0F;
  effect.setTexture("image", solid(sky));
  renderer.render();
  EXPECT_TRUE(matches(
      surface.acquire().read(),
      [&](auto x, auto y) { return sky * vec4(vec3(uvOf(x, y, size).y), 1); }, step));
  effect.setTexture(0, ramp());
  renderer.render();
  EXPECT_TRUE(matches(
      surface.acquire().read(),
      [&](auto x, auto y) {
        const vec2 uv = uvOf(x, y, size);
        return glm::clamp(2 * uv.x - 0.5F, 0.0F, 1.0F) * vec4(vec3(uv.y), 1);
      },
      step));
}

TEST(DirectRenderer, LayersDrawInOrderUntilRemovedAndFollowResizes) {
  Surface surface(device(), Size{4, 4});
  EffectRenderer renderer(surface);
  const auto shows = [&](vec4 color) { return matches(surface.acquire().read(), color, step); };
  const auto base = renderer.add({.effect = effectOf("vec4f(1, 0, 0, 1)")});
  const Effect veil(
      device(), {.fragment = returning("vec4f(0, 0, 1, 0.5)"), .blend = Blend::straightAlpha()});
  const auto over = renderer.add({.effect = veil, .clear = false});
  EXPECT_EQ(renderer.render(), 2);
  EXPECT_TRUE(shows({0.5, 0, 0.5, 1}));
  renderer.remove(base);
  renderer.remove(base);
  EXPECT_EQ(renderer.render(), 1);
  EXPECT_TRUE(shows({0.25, 0, 0.75, 1}));
  renderer.remove(over);
  renderer.add({.effect = veil, .clearColor = green});
  surface.resize({0, 3});
  EXPECT_EQ(renderer.render(), 0);
  surface.resize({7, 3});
  renderer.render();
  EXPECT_EQ(surface.acquire().size(), (Size{7, 3}));
  EXPECT_TRUE(shows({0, 0.5, 0.5, 1}));

  const ObjectCounts before = device().counters().created;
  for (int frame = 0; frame < 40; ++frame) renderer.render();
  EXPECT_EQ(device().counters().created, before);
}

TEST(Effect, MakesOnePipelineForEachFormatWhenFirstDrawn) {
  const std::uint64_t before = device().counters().created.pipelines;
  const Effect effect = effectOf("vec4f(0.25, 0.5, 0.75, 1)");
  EXPECT_EQ(device().counters().created.pipelines, before);
  for (const Format format : {Format::RGBA8Unorm, Format::RGBA32Float, Format::RGBA8Unorm}) {
    EffectTask task{.effect = effect, .target = Texture::renderTarget(device(), {1, 1}, format)};
    task.execute();
    EXPECT_TRUE(matches(task.target.read(), {0.25, 0.5, 0.75, 1}, step));
  }
  EXPECT_EQ(device().counters().created.pipelines, before + 2);
}

const std::string twoUniforms =
    "@group(0) @binding(5) var<uniform> b: vec2f; @group(0) @binding(2) var<uniform> a: vec2f;";

TEST(Effect, UniformBytesGoToTheLowestBindingOrByNameOrNumber) {
  Effect effect(device(), {.fragment = returning("vec4f(a, b)", twoUniforms),
                           .bindings = {{.name = "late", .binding = 5, .uniformByteLength = 9},
                                        {.name = "early", .binding = 2}}});
  EXPECT_TRUE(matches(drawn(effect), vec4(0), 0));
  effect.setUniforms(bytesOf(vec2(1, 2)));
  effect.setUniforms("late", bytesOf(vec3(3, 4, 0)));
  EXPECT_TRUE(matches(drawn(effect), {1, 2, 3, 4}, 0));
  effect.setUniforms({{"early", bytesOf(5.0F)}, {5, bytesOf(6.0F)}});
  EXPECT_TRUE(matches(drawn(effect), {5, 2, 6, 4}, 0));

  EXPECT_TRUE(fails(BindingMismatch,
                    [&] { effect.setUniforms({{2, bytesOf(9.0F)}, {5, bytesOf(vec4(9))}}); },
                    {"late", "12", "16"}));
  EXPECT_TRUE(fails(UnknownBinding, [&] { effect.setUniforms("lite", bytesOf(9.0F)); },
                    {"lite", "early, late"}));
  EXPECT_TRUE(fails(UnknownBinding, [&] { effect.setUniforms(3, bytesOf(9.0F)); }));
  EXPECT_TRUE(fails(UnknownBinding, [&] { effect.setTexture("early", ramp()); }));
  EXPECT_TRUE(matches(drawn(effect), {5, 2, 6, 4}, 0));
}

TEST(Effect, SamplersComeFromTheirTextureOrElseTheFirst) {
  const auto sample = [](const std::string& sampler) {
    return "textureSample(b, " + sampler + ", vec2f(0.375)).r";
  };
  const Shader shader = returning(
      "vec4f(" + sample("bSampler") + "," + sample("plain") + ", textureLoad(a, vec2u(), 0).r, 1)",
      "@group(0) @binding(3) var b: texture_2d<f32>; @group(0) @binding(1) var a: texture_2d<f32>;"
      "@group(0) @binding(0) var bSampler: sampler; @group(0) @binding(2) var plain: sampler;");
  const auto layoutWith = [](BindingKey key) {
    return std::vector<EffectBinding>{
        {.name = "b", .binding = 3, .kind = Kind::Texture},
        {.binding = 1, .kind = Kind::Texture},
        {.binding = 0, .kind = Kind::Sampler, .textureBinding = std::move(key)},
        {.binding = 2, .kind = Kind::Sampler}};
  };
  for (const std::vector<EffectBinding>& layout : {layoutWith("b"), layoutWith(3), {}}) {
    Effect effect(device(), {.fragment = shader, .bindings = layout});
    effect.setTexture(1, ramp(), nearest);
    EXPECT_TRUE(fails(UnsetBinding, [&] { drawn(effect); }, {"'b'"}));
    effect.setTexture("b", ramp());
    EXPECT_TRUE(matches(drawn(effect), {0.25, 0, 0, 1}, step));
  }
  EXPECT_TRUE(fails(UnknownBinding,
                    [&] { Effect(device(), {.fragment = shader, .bindings = layoutWith("c")}); },
                    {"'c'"}));
}

TEST(Effect, TheStandardSamplersDoAsTheirNamesSay) {
  Effect effect = effectOf(
      "vec4f(textureSample(a, linearRepeat, vec2f(0)).r, textureSample(a, nearestClamp, "
      "vec2f(0.375)).r, sampleAt(a, vec2f(1.25)).r, 1)",
      "#include \"weft/effect.wgsl\"\nvar a: texture_2d<f32>;");
  for (const Sampler& sampler : {Effect::clamped, nearest}) {
    effect.setTexture("a", ramp(), sampler);
    EXPECT_TRUE(matches(drawn(effect), {0.5, 0, 1, 1}, step));
  }
}

TEST(Effect, TheHelperSamplesUprightEvenWhatTheDeviceCannotFilter) {
  for (const Format format : {Format::RGBA8Unorm, Format::RGBA32Float}) {
    Effect effect = effectOf("sampleAt(image, input.uv)",
                             "#include \"weft/effect.wgsl\"\nvar image: texture_2d<f32>;");
    effect.setTexture("image",
                      Texture::fromImage(device(), imageOf({2, 2}, format, [](auto x, auto y) {
                                           return vec4(x, y, 0, 1);
                                         })));
    EXPECT_TRUE(matches(
        drawn(effect, {4, 4}),
        [](auto x, auto y) {
          return vec4(glm::clamp(vec2(x, y) / 2.0F - 0.25F, 0.0F, 1.0F), 0, 1);
        },
        step));
  }
}

TEST(Effect, ACustomVertexStageReplacesTheTriangle) {
  EffectDesc desc{
      .fragment = Shader::fromText(
          "@fragment fn effectFragment(v: Out) -> @location(0) vec4f { return v.color; }"),
      .vertex = Shader::fromText(R"(
    struct Out { @builtin(position) position: vec4f, @location(0) color: vec4f }
    @group(0) @binding(0) var<uniform> color: vec4f;
    @vertex fn effectFullscreenVertex(@builtin(vertex_index) index: u32) -> Out {
      return Out(vec4f(array(vec2f(0, -9), vec2f(0, 9), vec2f(9, 0))[index], 0, 1), color);
    })"),
      .bindings = {{}}};
  EXPECT_TRUE(fails(BindingMismatch, [&] { Effect(device(), desc); }, {"visible"}));
  desc.bindings[0].visibility = EffectBinding::Visibility::Vertex;
  Effect effect(device(), desc);
  effect.setUniforms(bytesOf(green));
  EXPECT_TRUE(matches(drawn(effect), [](auto x, auto) { return x == 1 ? green : black; }, 0));
}

TEST(Effect, DeclarationsGiveNamesAndTypes) {
  Effect effect = effectOf(
      "vec4f(p.turn[2].y + p.list[1].z, f32(p.count), p.light.tint.b, gain + f32(p.light.gain))",
      "struct Light { gain: u32, tint: vec3f } var<uniform> gain: f32; var<uniform> p: Params;"
      "struct Params { count: i32, light: Light, turn: mat3x3f, list: array<vec3f, 2> }");
  effect.set("count", -3);
  effect.set("tint", vec3(0, 0, 0.5));
  effect.set("gain", 2.0);
  effect.set("light.gain", 4U);
  effect.set("p.turn", mat3(1, 2, 3, 4, 5, 6, 7, 8, 9));
  effect.setNumbers("list", std::array{0.0, 0.0, 0.0, 0.0, 0.0, 100.0});
  EXPECT_TRUE(
      fails(BindingMismatch, [&] { effect.set("tint", vec4(1)); }, {"vec3<f32>", "vec4<f32>"}));
  EXPECT_TRUE(fails(BindingMismatch, [&] { effect.set("count", 1.0F); }, {"i32"}));
  EXPECT_TRUE(
      fails(BindingMismatch, [&] { effect.setNumbers("count", std::array{1.5}); }, {"1.5"}));
  EXPECT_TRUE(
      fails(BindingMismatch, [&] { effect.setNumbers("tint", std::array{1.0}); }, {"3 numbers"}));
  EXPECT_TRUE(fails(UnknownBinding, [&] { effect.set("int", vec3(1)); }, {"p.light.tint"}));
  EXPECT_TRUE(matches(drawn(effect), {108, -3, 0.5, 6}, 0));
}

TEST(Effect, StandardInputsAreFilledUntilSet) {
  const Shader shader =
      returning("vec4f(u.time, f32(u.frame), u.resolution.x / u.resolution.y, u.mouse.y)",
                "struct U { time: f32, frame: u32, resolution: vec2f, mouse: vec4f } @group(0) "
                "@binding(0) var<uniform> u: U;");
  const EffectInputs inputs{.time = 1.5, .frame = 7, .mouse = {1, 2, 0, 0}};
  Effect effect(device(), {.fragment = shader});
  EXPECT_TRUE(matches(drawn(effect, {6, 2}, inputs), {1.5, 7, 3, 2}, 0.01F));
  effect.set("time", 9.0F);
  EXPECT_TRUE(matches(drawn(effect, {8, 2}, inputs), {9, 7, 4, 2}, 0.01F));
  const Effect laidOut(device(), {.fragment = shader, .bindings = {{}}});
  EXPECT_EQ(drawn(laidOut, {1, 1}, inputs).at(0, 0).x, 0);
}

TEST(Effect, FaultsInTheLayoutOrShaderAreNamed) {
  const auto withLayout = [](const std::vector<EffectBinding>& layout) {
    return [=] {
      Effect(device(), {.fragment = returning("vec4f(a, b)", twoUniforms), .bindings = layout});
    };
  };
  EXPECT_TRUE(fails(DuplicateBinding, withLayout({{.binding = 2}, {.binding = 2}}), {"binding 2"}));
  EXPECT_TRUE(fails(DuplicateBinding, withLayout({{"x", 2}, {"x", 5}}), {"'x'"}));
  EXPECT_TRUE(fails(UnknownBinding, withLayout({{.binding = 2}}), {"'b'", "binding 5"}));
  EXPECT_TRUE(fails(BindingMismatch,
                    withLayout({{.binding = 2}, {.binding = 5, .kind = Kind::Texture}}), {"'b'"}));
  EXPECT_TRUE(fails(BindingMismatch,
                    withLayout({{.binding = 2}, {.binding = 5, .uniformByteLength = 4}}),
                    {"has 8"}));
  EXPECT_TRUE(
      fails(LimitExceeded, withLayout({{.binding = 2}, {.binding = 5, .uniformByteLength = ~0U}})));
  EXPECT_TRUE(fails(
      ShaderInvalid,
      [] {
        effectOf("a + b", "@binding(0) var<uniform> a: vec4f; @binding(0) var<uniform> b: vec4f;");
      },
      {"mine.wgsl:1:", "conflict"}));
  EXPECT_TRUE(fails(ShaderInvalid,
                    [] { Effect(device(), {.fragment = Shader::fromText("", "empty.wgsl")}); },
                    {"empty.wgsl", "effectFragment"}));
  EXPECT_TRUE(fails(ShaderInvalid, [] { effectOf("vec4f(\xC3)"); }, {"mine.wgsl:3:", "UTF-8"}));
  EXPECT_TRUE(fails(InvalidArgument, [] { drawn({}); }));
}

TEST(Effect, ABrokenReloadNamesTheLineAndKeepsTheLastShader) {
  Effect effect = effectOf("tint", "var<uniform> tint: vec4f;");
  effect.set("tint", red);
  EXPECT_TRUE(
      fails(ShaderInvalid, [&] { effect.reload(returning("1.0 +")); }, {"mine.wgsl:3:15: "}));
  EXPECT_TRUE(
      fails(ShaderInvalid, [&] { effect.reload(returning("input.uv")); }, {"mine.wgsl:3:10: "}));
  const Shader unlinkable = Shader::fromText(
      "@fragment fn effectFragment(@location(7) c: vec4f) -> @location(0) vec4f { return c; }",
      "link.wgsl");
  EXPECT_TRUE(fails(ShaderInvalid, [&] { effect.reload(unlinkable); }, {"link.wgsl"}));
  EXPECT_TRUE(matches(drawn(effect), red, 0));
  effect.reload(
      returning("tint.bgra + added", "var<uniform> added: vec4f; var<uniform> tint: vec4f;"));
  EXPECT_TRUE(matches(drawn(effect), blue, 0));
}

TEST(EffectTask, CannotSampleItsOwnTarget) {
  EffectTask task{
      .effect = effectOf("textureLoad(image, vec2u(), 0)", "var image: texture_2d<f32>;"),
      .target = Texture::renderTarget(device(), {2, 2})};
  task.effect.setTexture("image", task.target);
  EXPECT_TRUE(fails(FeedbackLoop, [&] { task.execute(); }, {"image"}));
  Graph graph;
  EXPECT_TRUE(fails(FeedbackLoop, [&] { task.addTo(graph); }));
}

TEST(EffectTask, TasksFeedEachOtherInAGraphOfTheirOwn) {
  UniformEffectTask first{
      .effect = {device(),
                 {.fragment =
                      returning("color", "@group(0) @binding(0) var<uniform> color: vec4f;"),
                  .uniformByteLength = 16}},
      .target = Texture::renderTarget(device(), {2, 2})};
  EffectTask second{
      .effect = effectOf("textureLoad(image, vec2u(), 0).grba", "var image: texture_2d<f32>;"),
      .target = Texture::renderTarget(device(), {3, 3})};
  second.effect.setTexture("image", first.target);
  Graph graph;
  first.addTo(graph);
  second.addTo(graph);
  first.effect.setUniforms(bytesOf(red));
  Executor(device()).run(graph);
  EXPECT_TRUE(matches(second.target.read(), green, 0));
  EXPECT_TRUE(fails(BindingMismatch, [&] { first.effect.setUniforms(bytesOf(mat4(1))); }));
  EXPECT_TRUE(fails(BindingMismatch,
                    [&] { UniformEffect(device(), {.fragment = second.effect.desc().fragment}); },
                    {"image"}));
}

/// Draws the UVs, so that a moved viewport would show as well as a wrong scissor.
class Scissor : public testing::Test {
 protected:
  [[nodiscard]] testing::AssertionResult drewOnly(Rect rect, vec4 elsewhere = blue) const {
    if (task.draws != (rect.width != 0 ? 1 : 0))
      return testing::AssertionFailure() << task.draws << " draws";
    return matches(
        task.target.read(),
        [&](std::uint32_t x, std::uint32_t y) {
          const bool inside = x - rect.x < rect.width && y - rect.y < rect.height;
          return inside ? vec4(uvOf(x, y, task.target.size()), 0, 1) : elsewhere;
        },
        step);
  }

  EffectTask task{.effect = effectOf("vec4f(input.uv, 0, 1)"),
                  .target = Texture::renderTarget(device(), {100, 50}),
                  .clearColor = blue};
};

TEST_F(Scissor, EachRegionDrawsItsPixelsDirectlyAndInAGraphDeclaredOnce) {
  const std::vector<std::pair<std::optional<NormalizedRect>, Rect>> table{
      {std::nullopt, {0, 0, 100, 50}},
      {{{.105, .25, .45, .5}}, {10, 12, 46, 26}},
      {{{0, 0, .5, .5}}, {0, 25, 50, 25}},
      {{{-.2, .8, .5, .6}}, {0, 0, 30, 10}},
      {{{.8, -.2, .6, .5}}, {80, 35, 20, 15}},
      {{{-1, -1, 3, 3}}, {0, 0, 100, 50}},
      {{{.405, .405, 0, .3}}, {}},
      {{{.405, .405, .3, 0}}, {}},
      {{{.405, .405, -.001, .3}}, {}},
      {{{.405, .405, .3, -.001}}, {}},
      {{{1.2, 0, .3, .3}}, {}},
      {{{0, 1.2, .3, .3}}, {}},
      {{{-.5, 0, .3, .3}}, {}},
      {{{0, -.5, .3, .3}}, {}},
      {{{NAN, 0, 1, 1}}, {}},
      {std::nullopt, {0, 0, 100, 50}}};
  for (const auto& [region, pixels] : table) {
    task.scissor = region;
    EXPECT_EQ(task.execute(), pixels.width != 0 ? 1 : 0);
    EXPECT_TRUE(drewOnly(pixels));
  }
  Graph graph;
  Executor executor(device());
  task.addTo(graph);
  for (const auto& [region, pixels] : table) {
    task.scissor = region;
    executor.run(graph);
    EXPECT_TRUE(drewOnly(pixels));
  }
}

TEST_F(Scissor, FollowsTheTargetsSizeAndKeepsTheRestWithoutAClear) {
  task.scissor = {0, 0, .5, .5};
  task.execute();
  task.target = Texture::renderTarget(device(), {9, 21});
  task.target.update(imageOf({9, 21}, Format::RGBA8Unorm, [](auto, auto) { return red; }));
  task.clear = false;
  Graph graph;
  task.addTo(graph);
  Executor(device()).run(graph);
  EXPECT_TRUE(drewOnly({0, 10, 5, 11}, red));
}

TEST(ScissorPixels, StayInsideTheTarget) {
  EXPECT_TRUE(rc::check([](double x, double y, double width, double height) {
    const std::optional<Rect> rect = scissorPixels({x, y, width, height}, {33, 7});
    if (!rect) return;
    RC_ASSERT(rect->width > 0U && rect->x + rect->width <= 33U);
    RC_ASSERT(rect->height > 0U && rect->y + rect->height <= 7U);
  }));
}

}  // namespace
}  // namespace weft::test
