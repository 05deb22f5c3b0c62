#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <numbers>
#include <weft/draw/scene_renderer.hpp>
#include <weft/scene/shapes.hpp>

#include "support/errors.hpp"
#include "support/rendering.hpp"

namespace weft {
namespace {

using namespace test;
using namespace FrameResources;
using enum ErrorCode;

constexpr float pi = std::numbers::pi_v<float>;
constexpr std::array signals{linearDepth, sceneNormal,   sceneRoughness,
                             sceneAlbedo, sceneEmissive, sceneId};

std::vector<std::string> signalsIn(const View& view) {
  std::vector<std::string> names;
  for (const GraphReport::Resource& resource : view.report().graph->resources) {
    if (std::ranges::count(signals, Name(resource.name)) != 0) names.push_back(resource.name);
  }
  return names;
}

/// A square that is turned about Y, so that its depth changes across the picture.
Scene turnedSquare() {
  Scene scene;
  const Material material{
      .baseColor = {0.2, 0.4, 0.6, 1}, .metallic = 0.8F, .roughness = 0.4F, .emissive = {3, 2, 1}};
  scene.addNode({.transform = Transform{.rotation = {std::sqrt(0.9), 0, std::sqrt(0.1), 0}},
                 .mesh = scene.addMesh(shapes::quad(), material),
                 .id = 200});
  return scene;
}

void checkSignals(OpaquePath path, Projection projection) {
  const Scene scene = turnedSquare();
  // The plane is z = -0.75 x, and this pixel looks towards x = 4.5 / 16.
  const float x = 4.5F / 16;
  const float depth = projection == Projection::Orthographic ? 5 + 0.75F * x : 5 / (1 - 0.15F * x);
  const std::array<vec3, signals.size()> expected{
      {{depth, 0, 0}, {0.6, 0, 0.8}, {0.4, 0.8, 0}, {0.2, 0.4, 0.6}, {3, 2, 1}, {200, 0, 0}}};
  for (std::size_t index = 0; index < signals.size(); ++index) {
    const Key<TextureHandle> key = signals.at(index);
    SCOPED_TRACE(key.text);
    View view = plainView(frontCamera(1, projection));
    view.settings.set(opaquePathSetting, path);
    const std::shared_ptr<Capture> capture = Capture::of(key, view);
    still(scene, view);
    EXPECT_TRUE(near(vec3(capture->image().at(20, 16)), expected.at(index), 3e-3F));
    EXPECT_TRUE(near(vec3(capture->image().at(0, 0)), vec3(0), 0));
    EXPECT_THAT(signalsIn(view), testing::ElementsAre(key.text));
  }
}

TEST(Signals, HaveTheirAnalyticValuesOnBothPathsAndInBothProjections) {
  for (const OpaquePath path : {OpaquePath::Visibility, OpaquePath::Forward}) {
    checkSignals(path, Projection::Orthographic);
    checkSignals(path, Projection::Perspective);
  }
}

TEST(Signals, ExistOnlyWhileAskedFor) {
  const Scene scene = turnedSquare();
  View view = plainView();
  pipelineOf(view).append(
      moduleOf({.type = "Curious", .reads = {{.resource = sceneAlbedo, .optional = true}}},
               [](ModuleContext&) {}));
  const auto bytes = [&] {
    still(scene, view);
    return view.report().residentBytes();
  };
  const std::uint64_t without = bytes();
  const std::shared_ptr<Capture> capture = Capture::of(sceneAlbedo, view);
  EXPECT_GT(bytes(), without);
  pipelineOf(view).remove(capture);
  EXPECT_EQ(bytes(), without);
  EXPECT_THAT(signalsIn(view), testing::IsEmpty());
}

/// From left to right: a lit red square, an unlit green one, and a half-transparent blue one.
class CustomDrawing : public testing::Test {
 public:
  using Draw = std::function<void(SceneRenderer&)>;

  CustomDrawing() {
    addSun(scene, {0, 0, -1}, pi);
    left = addShape(scene, shapes::quad(vec2(0.5F)), lambertian(red), Transform{{-0.7, 0, 0}});
    middle = addShape(scene, shapes::quad(vec2(0.5F)), unlit({green, 1}), Transform{{0, 0, 1}});
    addShape(scene, shapes::quad(vec2(0.5F)), unlit({0, 0, 1, 0.5}), Transform{{0.7, 0, 0}});
  }

  /// Whether a pass of its own draws these colours at the three squares' places.
  [[nodiscard]] testing::AssertionResult shows(const std::array<vec3, 3>& colors, const Draw& draw,
                                               bool declaresLighting = true) const {
    View view = plainView(camera);
    const auto setup = [&](ModuleContext& context) {
      context.graph.addPass("Custom", [&](PassBuilder& pass) {
        if (declaresLighting) context.readLighting(pass);
        context.blackboard.set(sceneColor, pass.attach(pass.createTexture({})));
        static_cast<void>(pass.attach(pass.createTexture({.format = Format::Depth32Float})));
        pass.setExecute([&](PassContext& gpu) {
          SceneRenderer sceneRenderer(context.draw, gpu);
          draw(sceneRenderer);
        });
      });
    };
    pipelineOf(view).insertBefore(
        "CompositeTail",
        moduleOf({.type = "Custom", .reads = lightingReads(), .writes = {sceneColor}}, setup));
    const Image image = nextFrame(scene, view);
    for (std::uint32_t place = 0; place < colors.size(); ++place) {
      auto result = near(vec3(image.at(5 + 11 * place, 16)), colors.at(place), 0.01F);
      if (!result) return result << " at square " << place;
    }
    return testing::AssertionSuccess();
  }

  static constexpr vec3 black{0};
  static constexpr vec3 red{1, 0, 0};
  static constexpr vec3 green{0, 1, 0};
  static constexpr vec3 blue{0, 0, 0.5};
  Scene scene;
  Camera camera = frontCamera();
  NodeId left;
  NodeId middle;
};

TEST_F(CustomDrawing, DrawsTheSceneOrEitherPartOrDepth) {
  EXPECT_TRUE(shows({red, green, blue}, [&](auto& draw) { draw.renderScene(draw.cull(camera)); }));
  EXPECT_TRUE(
      shows({red, green, black}, [&](auto& draw) { draw.renderOpaque(draw.cull(camera)); }));
  EXPECT_TRUE(
      shows({black, black, blue}, [&](auto& draw) { draw.renderTransparent(draw.cull(camera)); }));
  EXPECT_TRUE(
      shows({vec3(5), vec3(4), black}, [&](auto& draw) { draw.renderDepth(draw.cull(camera)); }));
}

TEST_F(CustomDrawing, DrawsFilteredAndManualQueues) {
  EXPECT_TRUE(shows({black, green, blue}, [&](SceneRenderer& draw) {
    draw.renderScene(draw.cull(camera, [&](const Drawable& each) { return each.node != left; }));
  }));
  EXPECT_TRUE(shows({red, black, black}, [&](SceneRenderer& draw) {
    RenderQueue& queue = draw.createQueue();
    queue.add(left);
    draw.renderScene(queue);
  }));
}

TEST_F(CustomDrawing, APersistentQueueFollowsTheScene) {
  RenderQueue queue = SceneRenderer::createPersistentQueue();
  queue.add(left);
  queue.add(middle);
  const Draw draw = [&](SceneRenderer& sceneRenderer) { sceneRenderer.renderScene(queue); };
  EXPECT_TRUE(shows({red, green, black}, draw));
  scene.setTransform(left, Transform{{0.7, 0, 0}});
  EXPECT_TRUE(shows({black, green, red}, draw));
  scene.removeNode(middle);
  EXPECT_TRUE(shows({black, black, red}, draw));
}

TEST_F(CustomDrawing, DrawsWithAnotherCameraOrMaterial) {
  const Camera aside = Camera::lookAt({-0.7, 0, 3}, {-0.7, 0, 0}, camera.lens);
  EXPECT_TRUE(shows({black, red, green}, [&](auto& draw) { draw.renderScene(draw.cull(aside)); }));
  EXPECT_TRUE(
      shows({black, vec3(3), vec3(2)}, [&](auto& draw) { draw.renderDepth(draw.cull(aside)); }));
  const vec3 grey(0.25F);
  EXPECT_TRUE(shows({grey, grey, grey}, [&](SceneRenderer& draw) {
    draw.renderScene(draw.cull(camera), {.material = lambertian(grey)});
  }));
}

TEST_F(CustomDrawing, LitSurfacesNeedTheLightingDeclared) {
  const Draw draw = [&](SceneRenderer& each) { each.renderScene(each.cull(camera)); };
  EXPECT_TRUE(fails(UndeclaredAccess, [&] { static_cast<void>(shows({}, draw, false)); },
                    {"'Custom'", "readLighting"}));
}

Image shadeWith(const Shader& shader) {
  Scene scene;
  addShape(scene, shapes::quad(vec2(4)), lambertian());
  scene.environment = Environment::uniform(vec3(0.5F));
  View view = plainView(frontCamera(), {4, 4});
  const auto setup = [&](ModuleContext& context) {
    context.graph.addPass("Mine", [&](PassBuilder& pass) {
      context.read(pass, sceneDepthAttachment);
      context.readLighting(pass);
      context.shadeSceneColor(pass, shader);
    });
  };
  pipelineOf(view).insertBefore("CompositeTail",
                                moduleOf({.type = "Mine",
                                          .reads = lightingReads({{sceneDepthAttachment}}),
                                          .writes = {sceneColor}},
                                         setup));
  return still(scene, view);
}

TEST(UsersShaders, CanIncludeEachOfWeftsHelpersAlone) {
  const std::vector<std::tuple<std::string, std::string, vec3>> helpers{
      {"color",
       "srgbToLinear(vec3f(0.5, 1, 0)) + luminance(vec3f(0, 1, 0))",
       {0.9292, 1.7152, 0.7152}},
      {"depth", "vec3f(linearizeDepth(textureLoad(sceneDepthAttachment, pixel, 0)))", vec3(5)},
      {"normals", "decodeOctahedral(encodeOctahedral(vec3f(0.6, 0, -0.8))) + 1", {1.6, 1, 0.2}},
      {"noise", "vec3f(hammersley(1, 4), floor(valueNoise(vec2f(pixel) * 0.3)))", {0.375, 0.5, 0}},
      {"math", "safeNormalize(vec3f(3, 0, 4)) * square(2)", {2.4, 0, 3.2}},
      {"view", "vec3f(view.size, view.preExposure)", {4, 4, 1}},
      {"brdf", "schlickFresnel(vec3f(0.04), 1, 0.5)", vec3(0.07F)},
      {"environment", "environmentAmbient(vec3f(0, 1, 0))", vec3(0.5F)},
      {"lighting", "environmentReflection(vec3f(0, 1, 0), 0.5)", vec3(0.5F)}};
  for (const auto& [file, expression, expected] : helpers) {
    const Image image = shadeWith(Shader::fromText(fmt::format(R"(
      #include "weft/{}.wgsl"
      #include "weft/pixel_pass.wgsl"
      var sceneDepthAttachment: texture_depth_2d;
      fn shadePixel(pixel: vec2u) -> vec4f {{ return vec4f({}, 1); }})",
                                                               file, expression)));
    EXPECT_TRUE(matches(image, vec4(expected, 1), 5e-3F)) << file;
  }
}

TEST(UsersShaders, IncludeTheirOwnFilesAndErrorsNameTheRightLine) {
  const std::filesystem::path folder = testing::TempDir() + "weft user's shaders";
  std::filesystem::create_directories(folder / "parts");
  std::ofstream(folder / "main.wgsl")
      << "#include \"weft/pixel_pass.wgsl\"\n#include \"parts/tint.wgsl\"\n"
         "fn shadePixel(pixel: vec2u) -> vec4f { return tint(); }\n";
  const auto shadeWithBody = [&](const std::string& body) {
    std::ofstream(folder / "parts/tint.wgsl")
        << "#include \"weft/noise.wgsl\"\r\nfn tint() -> vec4f {\r\n"
        << body << "\r\n}\r\n";
    return shadeWith(Shader::fromFile(folder / "main.wgsl"));
  };
  for (const char* wrong :
       {"return vec4f(1) +;", "let x: u32 = 0.5f; return vec4f();", "return nope;"}) {
    EXPECT_TRUE(fails(ShaderInvalid, [&] { shadeWithBody(wrong); },
                      {"parts/tint.wgsl:3:", "module 'Mine', pass 'Mine'"}));
  }
  EXPECT_TRUE(matches(shadeWithBody("return vec4f(0, 2, 0, 1);"), vec4(0, 2, 0, 1), 0));
  std::filesystem::remove_all(folder);
}

}  // namespace
}  // namespace weft
