#include <glm/ext/quaternion_trigonometric.hpp>
#include <glm/geometric.hpp>
#include <numbers>
#include <random>
#include <weft/scene/deformation.hpp>
#include <weft/scene/shapes.hpp>

#include "support/assets.hpp"
#include "support/errors.hpp"
#include "support/opaque_paths.hpp"

namespace weft::test {
namespace {

Material coded(Material material, std::string wgsl) {
  material.code = std::make_shared<MaterialCode>(MaterialCode{"mine.wgsl", std::move(wgsl)});
  return material;
}

class Deformed : public OnBothPaths {
 protected:
  /// A card that follows one joint, with one morph target that slides it up.
  void addCard(const Material& material = unlit(vec4(1))) {
    Geometry shape = shapes::quad();
    shape.influences.assign(4, {0, 1});
    shape.morphTargets = {{.positions = std::vector(4, vec3(0, 1, 0))}};
    joint = scene.addNode({});
    card = scene.addNode({.transform = Transform{{50, 0, 0}},
                          .mesh = scene.addMesh(shape, material),
                          .skin = std::make_shared<Skin>(Skin{{scene.addNode({}), joint}}),
                          .morphWeights = {0}});
    // The first joint anchors the skin, so the second makes the vertices themselves move.
    shape.influences.assign(4, {1, 1});
    scene.setMesh(
        scene.node(card).mesh,
        {.primitives = {{std::make_shared<Geometry>(shape), scene.addMaterial(material)}}});
  }

  NodeId joint;
  NodeId card;
};
WEFT_ON_BOTH_PATHS(Deformed);

TEST_P(Deformed, VelocityIsTheProjectedMovementAndEndsWithIt) {
  addCard();
  View view = viewOf();
  const auto velocity = Capture::of(FrameResources::motionVector, view);
  const auto atCenter = [&] {
    nextFrame(scene, view);
    return vec3(vec2(velocity->image().at(16, 16)), 0);
  };
  EXPECT_TRUE(near(atCenter(), vec3(0), 1e-5F));
  scene.setTransform(joint, Transform{{0.125, 0, 0}});
  EXPECT_TRUE(near(atCenter(), {0.125F, 0, 0}, 3e-4F));
  EXPECT_TRUE(near(atCenter(), vec3(0), 1e-5F));
  scene.setMorphWeights(card, {-0.25F});
  EXPECT_TRUE(near(atCenter(), {0, -0.25F, 0}, 3e-4F));
  EXPECT_TRUE(near(atCenter(), vec3(0), 1e-5F));
}

TEST_P(Deformed, IsCulledWhereItIsAndNotWhereItRests) {
  addCard();
  scene.setTransform(joint, Transform{{30, 0, 0}});
  scene.setMorphWeights(card, {20});
  const Camera camera = Camera::lookAt({30, 20, 5}, {30, 20, 0}, frontCamera(0.4).lens);
  EXPECT_TRUE(matches(render(camera), vec4(1), 0));

  // With this many drawables, the GPU culls.
  scene.addNode(
      {.mesh = scene.addMesh(shapes::quad(), {}), .instances = std::vector(300, mat4(1))});
  View view = viewOf(camera);
  view.settings.set(occlusionCullingSetting, true);
  scene.setMorphWeights(card, {0});
  EXPECT_TRUE(matches(nextFrame(scene, view), {0, 0, 0, 1}, 0));
  scene.setMorphWeights(card, {20});
  EXPECT_TRUE(matches(nextFrame(scene, view), vec4(1), 0));
}

TEST_P(Deformed, ItsShadowFollowsIt) {
  addCard();
  addShape(scene, shapes::quad(vec2(8)), lambertian(), Transform{{0, 0, -1}});
  addSun(scene, {1, 0, -1}, std::numbers::pi_v<float> * std::numbers::sqrt2_v<float>);
  View view = viewOf();
  view.settings.set("shadows.enabled", "true");
  scene.setTransform(joint, Transform{{-1.5, 0, 0}});
  EXPECT_NEAR(nextFrame(scene, view).at(8, 16).r, 0, 0.01);
  scene.setMorphWeights(card, {1});
  const Image moved = nextFrame(scene, view);
  EXPECT_NEAR(moved.at(8, 16).r, 1, 0.01);
  EXPECT_NEAR(moved.at(8, 2).r, 0, 0.01);
}

TEST_P(Deformed, ManyJointsAndTargetsGiveWhatTheCpuWorksOut) {
  std::mt19937 random(11);
  const auto unit = [&] { return static_cast<float>(random() % 1000) / 1000; };
  Geometry ball = shapes::sphere(0.5F, 12);
  ball.normals.clear();
  ball.morphTargets.resize(3);
  for (const vec3 position : ball.positions) {
    for (std::uint32_t index = 0; index < 5; ++index)
      ball.influences.push_back({index, 1 + position[static_cast<int>(index % 3)]});
    for (int index = 0; index < 3; ++index)
      ball.morphTargets.at(index).positions.push_back(position * position[index]);
  }
  Skin skin;
  for (int index = 0; index < 5; ++index) {
    skin.joints.push_back(scene.addNode(
        {.transform = Transform{dvec3{unit(), unit(), unit()} * 0.3,
                                glm::angleAxis(double{unit()}, dvec3(0, 0.6, 0.8))}}));
    skin.inverseBindMatrices.emplace_back(Transform{{-0.2 * unit(), 0, 0}}.matrix());
  }
  addSun(scene, {-1, -1, -2}, 3);
  const NodeId bent = scene.addNode({.mesh = scene.addMesh(ball, lambertian()),
                                     .skin = std::make_shared<Skin>(skin),
                                     .morphWeights = {0.7F, 0, -0.5F}});
  const Image fromGpu = render();

  const Deformation deformation = Deformation::of(scene, bent);
  scene.removeNode(bent);
  addShape(scene, {.positions = deformation.apply(ball), .indices = ball.indices}, lambertian(),
           deformation.toWorld);
  EXPECT_TRUE(matches(fromGpu, render(), 2e-3F));
  EXPECT_GT(fromGpu.at(18, 14).r, 0.1F);
}

TEST_P(Deformed, NormalsAndTangentsTurnWithTheJoint) {
  Material bumpy = lambertian();
  bumpy.normalMap = {scene.addImage(
      imageOf({1, 1}, Format::RGBA8Unorm, [](auto, auto) { return vec4(0.8F, 0.3F, 1, 1); }))};
  addCard(bumpy);
  addSun(scene, {-1, -2, -2}, 3);
  const Transform turn{.rotation = glm::angleAxis(1.0, glm::normalize(dvec3(0.3, 0.4, 1)))};
  scene.setTransform(joint, turn);
  const Image skinned = render();
  scene.removeNode(card);
  addShape(scene, shapes::quad(), bumpy, turn);
  EXPECT_TRUE(matches(skinned, render(), 2e-3F));
}

TEST_P(Deformed, ACustomSurfaceIsLitAndMasksItself) {
  Material material = coded(lambertian(), R"(
    fn customSurface(point: SurfacePoint, surface: ptr<function, Surface>) {
      (*surface).baseColor = vec3f(point.fragment.uv0.value.x, point.parameters[1].y, point.time);
      (*surface).alpha = f32(point.position.y > 100.0);
    })");
  material.alphaMode = AlphaMode::Mask;
  material.parameters[1].y = 0.25F;
  addShape(scene, shapes::quad(vec2(2)), material, Transform{{0, 100, 0}});
  addSun(scene, {0, 0, -1}, 2 * std::numbers::pi_v<float>);
  View view = viewOf(Camera::lookAt({0, 100, 5}, {0, 100, 0}, frontCamera().lens));
  const auto expected = [](auto x, auto y) {
    return y < 16 ? vec4(planePoint(x, y).x + 1, 0.5, 0.75, 1) : vec4(0, 0, 0, 1);
  };
  EXPECT_TRUE(matches(nextFrame(scene, view, 0.375), expected, 3e-3F));
}

TEST_P(Deformed, DisplacementMovesVerticesAndTurnsNormalsInTime) {
  addShape(scene, shapes::quad(vec2(2)), coded(lambertian(), R"(
    fn displace(point: VertexPoint) -> vec3f {
      return point.normal * point.position.x * point.time;
    })"));
  addSun(scene, {0, 0, -1}, std::numbers::pi_v<float>);
  View view = viewOf();
  const auto depth = Capture::of(FrameResources::linearDepth, view);
  for (const double slope : {0.0, 0.75}) {
    EXPECT_TRUE(
        matches(nextFrame(scene, view, slope), vec4(dvec3(1 / std::hypot(1, slope)), 1), 2e-3F));
    EXPECT_TRUE(matches(
        depth->image(),
        [&](auto x, auto y) { return vec4(5 - slope * planePoint(x, y).x, 0, 0, 1); }, 1e-3F));
  }
}

TEST_P(Deformed, BrokenCodeNamesItsLineAndCanBeMended) {
  const MeshId mesh =
      scene.addMesh(shapes::quad(vec2(2)),
                    coded({}, "\nfn displace(p: VertexPoint) -> vec3f {\n  return oops;\n}"));
  scene.addNode({.mesh = mesh});
  const MaterialId material = scene.mesh(mesh).primitives[0].material;
  EXPECT_TRUE(fails(ErrorCode::ShaderInvalid, [&] { return render(); }, {"mine.wgsl:3:", "oops"}));
  scene.setMaterial(material, coded({}, "fn other() {}"));
  EXPECT_TRUE(fails(ErrorCode::ShaderInvalid, [&] { return render(); }, {"customSurface"}));
  scene.setMaterial(material, unlit(vec4(1)));
  EXPECT_TRUE(matches(render(), vec4(1), 0));
}

TEST_P(Deformed, CodeFollowsAnIncludeWhenItsMaterialIsSetAgain) {
  TemporaryFolder folder;
  Material material = unlit(vec4(1));
  material.code = std::make_shared<MaterialCode>(MaterialCode{folder.path("main.wgsl"), R"(
#include "grey.wgsl"
fn customSurface(p: SurfacePoint, s: ptr<function, Surface>) { (*s).baseColor = vec3f(GREY); })"});
  const MeshId mesh = scene.addMesh(shapes::quad(vec2(2)), material);
  scene.addNode({.mesh = mesh});
  for (const float grey : {0.25F, 0.5F}) {
    folder.write("grey.wgsl", "const GREY = " + std::to_string(grey) + ";");
    scene.setMaterial(scene.mesh(mesh).primitives[0].material, material);
    EXPECT_TRUE(matches(render(), vec4(vec3(grey), 1), 0));
  }
}

}  // namespace
}  // namespace weft::test
