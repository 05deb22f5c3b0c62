#include <glm/ext/quaternion_trigonometric.hpp>
#include <glm/geometric.hpp>
#include <random>
#include <weft/scene/shapes.hpp>

#include "support/opaque_paths.hpp"

namespace weft::test {
namespace {

class Scenes : public OnBothPaths {};
WEFT_ON_BOTH_PATHS(Scenes);

/// Random edits of every kind, the same for the same seed.
class Editor {
 public:
  Editor(Scene& scene, unsigned seed) : scene_(scene), random_(seed) {
    scene.environment = Environment::uniform(vec3(0.5F));
    for (int index = 0; index < 3; ++index) images_.push_back(scene.addImage(image()));
    for (int index = 0; index < 5; ++index) materials_.push_back(scene.addMaterial(material()));
    for (int index = 0; index < 4; ++index) meshes_.push_back(scene.addMesh(mesh()));
    for (int index = 0; index < 8; ++index) scene.addNode(node());
  }

  void edit() {
    const std::vector<NodeId> nodes = scene_.nodes();
    switch (nodes.empty() ? 0 : below(8)) {
      case 0:
        scene_.addNode(node());
        break;
      case 1:
        scene_.removeNode(pick(nodes));
        break;
      case 2:
        scene_.setNode(pick(nodes), node());
        break;
      case 3:
        scene_.setTransform(pick(nodes), pose());
        break;
      case 4:
        scene_.setInstances(pick(nodes), instances());
        break;
      case 5:
        scene_.setMaterial(pick(materials_), material());
        break;
      case 6:
        scene_.setMesh(pick(meshes_), mesh());
        break;
      default:
        scene_.setImage(pick(images_), image());
    }
  }

 private:
  std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>(random_() % count); }
  float unit() { return static_cast<float>(below(1000)) / 1000; }
  template <class T>
  T pick(const std::vector<T>& list) {
    return list[below(list.size())];
  }

  Image image() {
    return imageOf({2 + below(2), 2}, Format::RGBA8Unorm,
                   [&](auto, auto) { return vec4{unit(), unit(), unit(), unit()}; });
  }
  Material material() {
    return {.baseColor = {unit(), unit(), unit(), 1},
            .alphaMode = below(3) == 0 ? AlphaMode::Mask : AlphaMode::Opaque,
            .baseColorMap = {below(2) == 0 ? pick(images_) : ImageId()}};
  }
  Mesh mesh() {
    Mesh made;
    for (std::uint32_t count = below(3); count > 0; --count) {
      const float size = 0.2F + 0.3F * unit();
      Geometry shape = below(2) == 0 ? shapes::box({size, 0.7F - size, size})
                                     : shapes::sphere(size, 8 + 2 * below(8));
      made.primitives.push_back({std::make_shared<Geometry>(std::move(shape)), pick(materials_)});
    }
    return made;
  }
  dmat4 pose() {
    return Transform{dvec3{unit(), unit(), unit()} * 1.6 - 0.8,
                     glm::angleAxis(6.0 * unit(), dvec3(0.6, 0.8, 0)),
                     {below(3) == 0 ? -1 : 1, 1, 1}};
  }
  std::vector<mat4> instances() {
    std::vector<mat4> list(below(3));
    for (mat4& instance : list) instance = pose();
    return list;
  }
  Node node() {
    Node made{.transform = pose(), .mesh = pick(meshes_), .instances = instances()};
    if (below(3) == 0) made.light = Light{.intensity = 0.1F, .range = 2};
    return made;
  }

  Scene& scene_;
  std::mt19937 random_;
  std::vector<ImageId> images_;
  std::vector<MaterialId> materials_;
  std::vector<MeshId> meshes_;
};

/// Curved, textured and lit shapes around `center`.
void addStillLife(Scene& scene, const dvec3& center, double scale) {
  const Image checks = imageOf({64, 64}, Format::RGBA8Unorm, [](auto x, auto y) {
    return vec4(0.5F + 0.2F * std::sin(static_cast<float>(x) * 0.3927F),
                (x / 8 + y / 8) % 2 == 0 ? 0.4F : 0.6F, 1, 1);
  });
  const TextureMap map{scene.addImage(checks)};
  const NodeId root =
      scene.addNode({.transform = Transform{.translation = center, .scale = dvec3(scale)}});
  const auto add = [&](Geometry shape, const Material& material, const dvec3& position) {
    scene.addNode({.parent = root,
                   .transform = Transform{position},
                   .mesh = scene.addMesh(std::move(shape), material)});
  };
  add(shapes::box({6, 0.2F, 6}), {.baseColorMap = map}, {0, -0.6, 0});
  add(shapes::sphere(0.5F, 24), {.roughness = 0.6F, .normalMap = map}, {-0.6, 0, 0});
  add(shapes::sphere(0.5F, 24), {.baseColor = {1, 0.7F, 0.3F, 1}, .metallic = 1}, {0.6, 0, 0});
  scene.addNode({.parent = root,
                 .transform = Transform{{0, 1, 1}},
                 .light = Light{.intensity = static_cast<float>(scale * scale),
                                .range = static_cast<float>(4 * scale)}});
  addSun(scene, {-1, -2, -1}, 1);
  scene.environment = Environment::uniform(vec3(0.2F));
}

Camera stillLifeCamera(const dvec3& center, double scale) {
  return Camera::lookAt(center + dvec3(0.5, 1.25, 3) * scale, center, {.zNear = 0.1 * scale});
}

TEST(OpaquePaths, GiveTheSamePicture) {
  Scene scene;
  addStillLife(scene, dvec3(0), 1);
  View view = plainView(stillLifeCamera(dvec3(0), 1), {128, 96});
  const Image visibility = still(scene, view);
  view.settings.set(opaquePathSetting, OpaquePath::Forward);
  const Image forward = still(scene, view);
  // They differ only in their gradients: analytic, or from neighbouring pixels.
  EXPECT_LT(rootMeanSquareError(visibility, forward), 0.002);
  EXPECT_TRUE(matches(visibility, forward, 0.04F));
}

TEST_P(Scenes, LookTheSameAtAnyScaleAndFarFromTheOrigin) {
  addStillLife(scene, dvec3(0), 1);
  const Image reference = render(stillLifeCamera(dvec3(0), 1), {64, 48});
  for (const dvec4 place :
       {dvec4(1e7 + 0.3, -2e6, 7e6 + 0.1, 1), dvec4(0, 0, 0, 1e-4), dvec4(0, 0, 0, 1e4)}) {
    scene = Scene();
    addStillLife(scene, place, place.w);
    EXPECT_LT(rootMeanSquareError(render(stillLifeCamera(place, place.w), {64, 48}), reference),
              0.002)
        << place.w;
  }
}

TEST_P(Scenes, EditsGiveThePictureOfASceneThatWasMadeSo) {
  Renderer follower(device());
  View view = viewOf();
  Editor editor(scene, 3);
  for (int step = 1; step <= 120; ++step) {
    editor.edit();
    if (step % 3 != 0) follower.render(scene, view);
    if (step % 10 != 0) continue;
    Scene twin;
    Editor replay(twin, 3);
    for (int done = 0; done < step; ++done) replay.edit();
    View fresh = viewOf();
    follower.render(scene, view);
    ASSERT_TRUE(matches(view.output().read(), still(twin, fresh), 1e-3F)) << step;
  }
}

TEST_P(Scenes, EachOfManyTexturedMaterialsLandsOnItsOwnPixels) {
  const auto card = std::make_shared<const Geometry>(shapes::quad(vec2(0.25F)));
  const auto colorOf = [](std::uint32_t column, std::uint32_t row) {
    return vec4(column, row, 1, 8) / 8.0F;
  };
  for (std::uint32_t index = 0; index < 64; ++index) {
    const Image texel = imageOf({1, 1}, Format::RGBA16Float,
                                [&](auto, auto) { return colorOf(index % 8, index / 8); });
    const MaterialId material =
        scene.addMaterial({.unlit = true, .baseColorMap = {scene.addImage(texel)}});
    scene.addNode({.transform = Transform{planePoint(index % 8, index / 8, 8)},
                   .mesh = scene.addMesh({.primitives = {{card, material}}})});
  }
  EXPECT_TRUE(matches(
      render(frontCamera(), {40, 40}), [&](auto x, auto y) { return colorOf(x / 5, y / 5); }, 0));
}

TEST_P(Scenes, InstancesShareADrawAndThoseOutOfViewAreCulled) {
  std::vector<mat4> row;
  for (int index = -50; index <= 50; ++index)
    row.emplace_back(Transform{{index * 0.75, 0, 0}}.matrix());
  scene.addNode(
      {.mesh = scene.addMesh(shapes::quad(vec2(0.25F)), unlit(vec4(1))), .instances = row});
  View view = viewOf();
  pipelineOf(view).append(moduleOf({.type = "Count"}, [](ModuleContext& context) {
    EXPECT_EQ(context.renderQueue.opaque().size(), 1);
    EXPECT_EQ(context.renderQueue.records().size(), 3);
  }));
  const auto expected = [](auto x, auto y) {
    return vec4(vec3(y >= 14 && y < 18 && (x + 10) % 12 < 4 ? 1 : 0), 1);
  };
  EXPECT_TRUE(matches(still(scene, view), expected, 0));
}

TEST_P(Scenes, AMeshInSeveralPiecesBesideManyRecordsNeedsTwoWords) {
  Geometry wall = shapes::quad(vec2(2));
  for (const vec3 position : wall.positions)
    wall.colors.emplace_back(position.x * 0.5F + 0.5F, position.y * 0.5F + 0.5F, 0, 1);
  // One of its triangles is the last of the first piece, and the other the first of the second.
  wall.indices.insert(wall.indices.begin(), 3 * ((1U << 20U) - 1), 0);
  scene.addNode({.mesh = scene.addMesh(shapes::quad(), unlit(vec4(1))),
                 .instances = std::vector<mat4>(5000, Transform{{100, 0, 0}}.matrix())});
  addShape(scene, std::move(wall), unlit(vec4(1)));
  EXPECT_TRUE(matches(
      render(), [](auto x, auto y) { return vec4(dvec2(planePoint(x, y)) * 0.5 + 0.5, 0, 1); },
      1e-3F));
}

}  // namespace
}  // namespace weft::test
