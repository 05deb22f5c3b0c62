#include <limits>

#include "fixture.hpp"
#include "support/rendering.hpp"
#include "viewer/texture_probe.hpp"

namespace weft::viewer {
namespace {

class ProbeTest : public ViewerTest {
 protected:
  void SetUp() override {
    ViewerTest::SetUp();
    start();
  }

  void addModule(const std::function<void(ModuleContext&)>& setup) {
    ASSERT_TRUE(session.change([&](State& state) {
      const auto pipeline = createForwardPlusPipeline();
      pipeline->append(test::moduleOf({.type = "Test"}, setup));
      state.pipeline = pipeline;
    })) << problems();
  }

  void importTexture(const Texture& texture) {
    addModule(
        [texture](ModuleContext& context) { context.graph.importTexture("probed", texture); });
  }

  std::vector<double> valuesOf(const TextureChoice& choice, uvec2 texel = {0, 0}) {
    session.showTexture(choice);
    EXPECT_EQ(problems(), "");
    if (!session.tap().capture().bits) return {};
    probe.examine(session.tap().capture());
    return probe.valuesAt(texel);
  }

  TextureProbe probe;
};

TextureHandle clear(Graph& graph, const char* pass, TextureHandle texture, vec4 value) {
  return graph.addPass(pass, [&](PassBuilder& builder) {
    builder.sideEffect();
    return builder.attach({.texture = texture, .clear = value});
  });
}

TEST_F(ProbeTest, ReadsEveryKindOfFormat) {
  using Values = std::vector<double>;
  for (const auto& [format, values] : std::initializer_list<std::pair<Format, Values>>{
           {Format::R8Unorm, {1}},
           {Format::BGRA8Unorm, {1, 0, 0, 1}},
           {Format::RGB10A2Unorm, {0, 1, 0, 1}},
           {Format::RG16Float, {-2, 0.25}},
           {Format::RGBA32Float, {0x1p100, -0x1p-100, 3, 4}},
           {Format::R32Uint, {0x7fc00000}},
           {Format::RG32Uint, {7, 0xff000000}},
           {Format::Depth16Unorm, {1}},
           {Format::Depth32Float, {0.375}}}) {
    vec4 value(0);
    std::ranges::copy(values, &value.x);
    addModule([format, value](ModuleContext& context) {
      Graph& graph = context.graph;
      clear(graph, "Fill", graph.createTexture({.format = format, .label = "probed"}), value);
    });
    EXPECT_EQ(valuesOf({"probed"}, {31, 31}), values) << infoOf(format).name;
    EXPECT_FALSE(probe.survey().firstBad) << infoOf(format).name;
  }
}

TEST_F(ProbeTest, SeesATextureBeforeItsMemoryIsReusedOrOverwritten) {
  addModule([](ModuleContext& context) {
    Graph& graph = context.graph;
    const auto make = [&] {
      return graph.createTexture({.format = Format::R32Float, .label = "twin"});
    };
    clear(graph, "Again", clear(graph, "First", make(), vec4(1)), vec4(2));
    clear(graph, "Other", make(), vec4(3));
  });
  const auto report = session.report().graph;
  const std::size_t last = report->resources.size() - 1;
  ASSERT_EQ(report->resources[last].slot, report->resources[last - 1].slot);
  EXPECT_EQ(valuesOf({.name = "twin", .afterPass = "First"}), std::vector{1.0});
  EXPECT_EQ(valuesOf(TextureChoice::of(*report, last - 1)), std::vector{2.0});
  EXPECT_EQ(valuesOf(TextureChoice::of(*report, last)), std::vector{3.0});
  EXPECT_EQ(valuesOf({"absent"}), std::vector<double>());
}

TEST_F(ProbeTest, ChoosesMipsLayersAndSlices) {
  addModule([](ModuleContext& context) {
    Graph& graph = context.graph;
    TextureHandle texture = graph.createTexture(
        {.format = Format::R32Float, .label = "probed", .mips = 3, .layers = 2});
    texture = clear(graph, "Fill", texture.mip(2).layer(1), vec4(21));
    clear(graph, "Fill", texture.mip(1).layer(0), vec4(10));
  });
  EXPECT_EQ(valuesOf({.name = "probed", .mip = 1}), std::vector{10.0});
  EXPECT_EQ(valuesOf({.name = "probed", .mip = 9, .layer = 9}), std::vector{21.0});
  EXPECT_EQ(session.tap().capture().bits.size(), (Size{8, 8}));
  EXPECT_EQ(valuesOf({"probed"}), std::vector<double>()) << "nothing writes it";

  const Texture volume(test::device(), {.size = {1, 1}, .format = Format::R32Float, .depth = 3},
                       Usage::Sampled | Usage::CopyTarget);
  volume.write(bytesOf(vec3(5, 6, 7)));
  importTexture(volume);
  EXPECT_EQ(valuesOf({.name = "probed", .layer = 1}), std::vector{6.0});
}

TEST_F(ProbeTest, FindsNanAndInfinityAndLeavesThemOutOfTheRange) {
  Image image = test::imageOf({70, 33}, Format::R32Float,
                              [](std::uint32_t x, std::uint32_t) { return vec4(10 + x); });
  image.set(68, 2, vec4(std::numeric_limits<float>::quiet_NaN()));
  image.set(3, 32, vec4(-std::numeric_limits<float>::quiet_NaN()));
  image.set(5, 5, vec4(-std::numeric_limits<float>::infinity()));
  image.set(0, 0, vec4(0));
  importTexture(Texture::fromImage(test::device(), image));
  EXPECT_TRUE(std::isnan(valuesOf({"probed"}, {68, 2}).at(0)));

  const Survey& survey = probe.survey();
  EXPECT_EQ(survey.nans, 2);
  EXPECT_EQ(survey.infinities, 1);
  EXPECT_EQ(survey.firstBad, uvec2(68, 2));
  EXPECT_EQ(survey.least.r, 0);
  EXPECT_EQ(survey.greatest.r, 79);
  EXPECT_NEAR(survey.mean.r, 44.5, 0.1);

  const std::uint64_t frames = session.framesDrawn();
  const Image picture = probe.picture(Look::fitting(survey, Format::R32Float, Look::color)).read();
  EXPECT_TRUE(test::near(vec3(picture.at(68, 2)), red + blue, 0));
  EXPECT_TRUE(test::near(vec3(picture.at(5, 5)), green + blue, 0));
  EXPECT_TRUE(test::near(vec3(picture.at(23, 9)), vec3(1.0F / 3), 0.005F));
  EXPECT_EQ(session.framesDrawn(), frames);
}

TEST_F(ProbeTest, ShowsEveryTextureOfAFrameAndLeavesThePictureAlone) {
  const Image picture = session.picture().read();
  session.advance(0);
  const auto report = session.report().graph;
  for (std::size_t index = 0; index < report->resources.size(); ++index) {
    const GraphReport::Resource& resource = report->resources[index];
    if (resource.kind != declared::Kind::Texture || !resource.first) continue;
    EXPECT_EQ(valuesOf(TextureChoice::of(*report, index)).size(),
              infoOf(resource.shape.format).channels)
        << resource.name;
    EXPECT_EQ(session.picture().read(), picture) << resource.name;
  }
  // Reversed Z: the near plane's distance over the square's.
  EXPECT_NEAR(valuesOf({"sceneDepthAttachment"}, upper).at(0), 0.01 / 2, 1e-7);
}

}  // namespace
}  // namespace weft::viewer
