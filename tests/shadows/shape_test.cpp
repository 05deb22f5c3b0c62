// Where shadows fall, against geometry worked out by hand.
#include <cmath>
#include <glm/geometric.hpp>
#include <numbers>

#include "stage.hpp"
#include "support/errors.hpp"
#include "support/opaque_paths.hpp"

namespace weft::test {
namespace {

constexpr std::uint32_t side = 64;
constexpr double pixel = 2.0 / side;

/// Where a pixel of the front camera meets the plane z = 0.
dvec2 onFloor(std::uint32_t x, std::uint32_t y) {
  return planePoint(x, y, side);
}

/// Whether the floor is dark inside the rectangle and lit outside it, to within a pixel.
testing::AssertionResult shadesRectangle(const Image& share, dvec2 low, dvec2 high) {
  return matches(
      share,
      [&](std::uint32_t x, std::uint32_t y) {
        const dvec2 beyond = glm::max(low - onFloor(x, y), onFloor(x, y) - high);
        const double outside = std::max(beyond.x, beyond.y);
        return std::abs(outside) < pixel ? share.at(x, y) : vec4(outside > 0 ? 1 : 0);
      },
      0.01F);
}

struct Route {
  OpaquePath path;
  bool mask;
};

class Shadows : public testing::TestWithParam<Route> {
 protected:
  static View viewOf(const Camera& camera = frontCamera()) {
    View view = shadowedView(camera, {side, side});
    view.settings.set(opaquePathSetting, GetParam().path);
    if (!GetParam().mask) pipelineOf(view).remove("ShadowMaskPass");
    return view;
  }

  /// A floor, and a metre-wide caster outside the view that this sun puts in the middle of it.
  static constexpr dvec3 sunward{2, 0, 1};
  static Scene floorAndCaster(const Material& material = lambertian()) {
    Scene scene;
    addQuad(scene, vec2(8), {0, 0, 0});
    addQuad(scene, vec2(1), sunward, material);
    return scene;
  }
  static void addHardSun(Scene& scene, const dvec3& toLight = sunward) {
    addLight(scene, {.type = LightType::Directional, .angularRadius = 0}, {0, 0, 0}, -toLight);
  }
};

INSTANTIATE_TEST_SUITE_P(, Shadows,
                         testing::Values(Route{OpaquePath::Visibility, true},
                                         Route{OpaquePath::Visibility, false},
                                         Route{OpaquePath::Forward, true}),
                         [](const testing::TestParamInfo<Route>& route) {
                           if (route.param.path == OpaquePath::Forward) return "Forward";
                           return route.param.mask ? "Visibility" : "WithoutMask";
                         });

TEST_P(Shadows, HoldAtAnyScaleAndDistanceFromTheOrigin) {
  for (const Projection projection : {Projection::Orthographic, Projection::Perspective}) {
    for (const auto& [scale, offset] :
         {std::pair(1.0, 0.0), {1e-3, 0.0}, {1e3, 0.0}, {1.0, 1e7}, {1e-2, -1e7}}) {
      const dvec3 origin(offset);
      Scene scene;
      addQuad(scene, vec2(8 * static_cast<float>(scale)), origin);
      addQuad(scene, vec2(static_cast<float>(scale)), origin + sunward * scale);
      addHardSun(scene);
      Camera camera = frontCamera(1, projection);
      camera.transform[3] = dvec4(origin + camera.position() * scale, 1);
      camera.lens.halfHeight *= scale;
      camera.lens.zNear *= scale;
      camera.lens.zFar *= scale;
      View view = viewOf(camera);
      EXPECT_TRUE(shadesRectangle(shareOfLight(scene, view), dvec2(-0.5), dvec2(0.5)))
          << scale << " at " << offset;
    }
  }
}

TEST_P(Shadows, ComeFromEitherSideOfAMirroredCaster) {
  for (const dvec3 scale : {dvec3(1, -1, -1), dvec3(-1, 1, 1), dvec3(1, 1, -1)}) {
    Scene scene;
    addQuad(scene, vec2(8), {0, 0, 0});
    addShape(scene, shapes::quad(), lambertian(),
             Transform{.translation = sunward, .scale = scale});
    addHardSun(scene);
    View view = viewOf();
    EXPECT_TRUE(shadesRectangle(shareOfLight(scene, view), dvec2(-0.5), dvec2(0.5)));
  }
}

// Only a closed mesh that faces outwards may leave its back faces out of the map.
TEST_P(Shadows, ComeFromABoxThatIsOpenOrInsideOut) {
  const Geometry closed = shapes::box(vec3(1, 1, 0.002F));
  Geometry open = closed;
  open.indices.clear();
  for (std::size_t corner = 0; corner < closed.cornerCount(); ++corner) {
    const std::uint32_t vertex = closed.vertexAt(corner);
    if (closed.normals[vertex].z < 0.5F) open.indices.push_back(vertex);
  }
  // Its far side is under the floor, so only its near side shades the floor within it.
  Geometry room = shapes::box(vec3(30));
  std::ranges::reverse(room.indices);
  // A larger box beside it gives the whole mesh a positive volume.
  Geometry both = room;
  const Geometry larger = shapes::box(vec3(40));
  for (const std::uint32_t index : larger.indices)
    both.indices.push_back(index + static_cast<std::uint32_t>(room.positions.size()));
  for (const vec3& position : larger.positions) both.positions.push_back(position - vec3(0, 0, 40));
  both.normals.clear();
  both.uvs = {};

  const auto shareUnder = [](const Geometry& caster, const dmat4& transform) {
    Scene scene;
    addQuad(scene, vec2(8), {0, 0, 0});
    addShape(scene, caster, lambertian(), transform);
    addHardSun(scene);
    View view = viewOf();
    return shareOfLight(scene, view);
  };
  for (const Geometry& caster : {closed, open}) {
    for (const double mirror : {1, -1}) {
      EXPECT_TRUE(shadesRectangle(
          shareUnder(caster, Transform{.translation = sunward, .scale = {mirror, 1, 1}}),
          dvec2(-0.5), dvec2(0.5)));
    }
  }
  for (const Geometry& caster : {room, both})
    EXPECT_TRUE(matches(shareUnder(caster, dmat4(1)), vec4(0), 0.01F));
}

TEST_P(Shadows, ComeFromTheFloorOnceSomethingIsUnderIt) {
  // With many, the GPU culls.
  for (const std::size_t copies : {1, 300}) {
    Scene scene;
    addQuad(scene, vec2(40), {0, 0, 6});
    scene.addNode({.mesh = scene.addMesh(shapes::box(), lambertian()),
                   .instances = std::vector<mat4>(copies, Transform{{0, 0, 8}}.matrix())});
    const NodeId box =
        addShape(scene, shapes::box(vec3(3, 3, 1)), lambertian(), Transform{{0, 0, 7}});
    addHardSun(scene);
    View view = viewOf();
    nextFrame(scene, view);
    scene.setTransform(box, dmat4(1));
    EXPECT_TRUE(matches(shareOfLight(scene, view, nextFrame(scene, view)), vec4(0), 0.01F));
  }
}

TEST_P(Shadows, FollowAMaskedCastersCoverage) {
  Scene scene;
  Material material = lambertian();
  material.alphaMode = AlphaMode::Mask;
  material.baseColorMap.image =
      scene.addImage(imageOf({64, 1}, Format::RGBA8Unorm, [](std::uint32_t x, std::uint32_t) {
        return vec4(1, 1, 1, x < 32 ? 1 : 0);
      }));
  addQuad(scene, vec2(8), {0, 0, 0});
  addQuad(scene, vec2(1), sunward, material);
  addHardSun(scene);
  View view = viewOf();
  EXPECT_TRUE(shadesRectangle(shareOfLight(scene, view), dvec2(-0.5), {0, 0.5}));
}

TEST_P(Shadows, FallOnBlendedSurfacesAndNotFromThem) {
  Material glass = lambertian();
  glass.baseColor.a = 0.5F;
  glass.alphaMode = AlphaMode::Blend;
  Scene scene;
  addQuad(scene, vec2(8), {0, 0, 0}, glass);
  addQuad(scene, vec2(1), sunward);
  addQuad(scene, vec2(1), sunward + dvec3(0, 1, 0), glass);
  addHardSun(scene);
  View view = viewOf();
  EXPECT_TRUE(shadesRectangle(shareOfLight(scene, view), dvec2(-0.5), dvec2(0.5)));
}

TEST_P(Shadows, ComeFromTheEnvironmentsSun) {
  const Scene scene = floorAndCaster();
  View view = viewOf();
  pipelineOf(view).insertBefore(
      "ShadowMaps", moduleOf({.type = "Sun", .writes = {FrameResources::environmentSun}},
                             [](ModuleContext& frame) {
                               frame.blackboard.set(FrameResources::environmentSun,
                                                    {-glm::normalize(sunward), vec3(3)});
                             }));
  EXPECT_TRUE(shadesRectangle(shareOfLight(scene, view), dvec2(-0.5), dvec2(0.5)));
}

TEST_P(Shadows, SpreadFromPointAndSpotLights) {
  // Halfway to the lamp, the caster is doubled. Its shadow crosses two faces of the cube.
  const dvec3 lamp(3, 0.25, 3);
  for (const Light light : {Light{.intensity = 30},
                            {.intensity = 30, .range = 9},
                            {.type = LightType::Spot, .intensity = 30, .innerConeAngle = 0.7F},
                            {.type = LightType::Spot, .intensity = 30, .outerConeAngle = 1.5F}}) {
    Scene scene;
    addQuad(scene, vec2(8), {0, 0, 0});
    addQuad(scene, vec2(0.5F), lamp / 2.0);
    addLight(scene, light, lamp, -lamp);
    View view = viewOf();
    view.settings.set(shadowSizeSetting, 3072);
    EXPECT_TRUE(shadesRectangle(shareOfLight(scene, view), dvec2(-0.5), dvec2(0.5)));
  }
}

TEST_P(Shadows, AreKeptByEachOfManyLights) {
  Scene scene;
  addQuad(scene, vec2(8), {0, 0, 0});
  addQuad(scene, vec2(1), {0, 0, 10});
  // Five suns that cast, one that does not, and a lamp whose shadow covers the picture.
  constexpr std::array shifts{-0.4, -0.2, 0.0, 0.2, 0.4};
  const Light sun{.type = LightType::Directional, .angularRadius = 0};
  addLight(scene, {.type = LightType::Directional, .castsShadows = false}, {0, 0, 0});
  for (const double shift : shifts) addLight(scene, sun, {0, 0, 0}, {shift, 0, -10});
  addLight(scene, {.intensity = 100}, {0, 0, 11});
  View view = viewOf();
  const Image image = still(scene, view);
  for (const std::uint32_t x : {0, 6, 12, 19, 25, 32, 38, 44, 51, 57, 63}) {
    const auto lit = std::ranges::count_if(
        shifts, [&](double shift) { return std::abs(onFloor(x, 32).x - shift) > 0.5; });
    EXPECT_NEAR(image.at(x, 32).r * std::numbers::pi, 1 + lit, 0.02) << x;
  }
}

TEST_P(Shadows, LeaveASphereAndASlopeClean) {
  for (const dvec3 toLight : {dvec3(1, 0.3, 0.1), dvec3(0.2, 1, 1), dvec3(0, 0, 1)}) {
    Scene scene;
    addShape(scene, shapes::sphere(0.9F, 24), lambertian());
    addSun(scene, -toLight, std::numbers::pi_v<float>);
    View view = viewOf(frontCamera(1, Projection::Perspective));
    const Image shadowed = still(scene, view);
    view.settings.set(shadowsEnabledSetting, false);
    EXPECT_TRUE(matches(shadowed, still(scene, view), 0.02F));
  }
  Scene scene;
  addQuad(scene, vec2(8), {0, 0, 0});
  addShape(scene, shapes::box(vec3(8, 8, 1)), lambertian(), Transform{.translation = {0, 0, -1}});
  addSun(scene, {-1, -0.4, -0.05}, 1);
  View view = viewOf();
  EXPECT_TRUE(matches(shareOfLight(scene, view), vec4(1), 0.002F));
}

TEST_P(Shadows, KeepTheSunOutOfAClosedRoom) {
  Scene scene;
  Material wall = lambertian();
  wall.doubleSided = true;
  addShape(scene, shapes::box(vec3(3, 3, 12)), wall, Transform{.translation = {0, 0, 4}});
  addSun(scene, {-1, -0.6, -1}, 3);
  View view = viewOf(frontCamera(1.5, Projection::Perspective));
  view.settings.set(shadowSizeSetting, 2048);
  EXPECT_LT(rootMeanSquareError(still(scene, view), Image({side, side}, Format::RGBA16Float)),
            0.02);
}

TEST_P(Shadows, CoverAFacetThatOnlySmoothShadingLights) {
  const dvec3 toLight(1, 0, -0.1);
  Geometry facet = shapes::quad(vec2(0.1F));
  std::ranges::fill(facet.normals, glm::normalize(vec3(1, 0, 1)));
  Scene scene;
  addShape(scene, facet, lambertian());
  addHardSun(scene, toLight);
  View view = viewOf();
  view.size = {8, 256};
  EXPECT_GT(shareOfLight(scene, view).at(4, 128).r, 0.8);
  addShape(scene, shapes::box(vec3(0.01F, 0.2F, 0.04F)), lambertian(),
           Transform{.translation = 0.5 * toLight});
  EXPECT_LT(shareOfLight(scene, view).at(4, 128).r, 0.01);
}

TEST(ShadowMask, ClosesTheGapBelowACeilingThatACoarseMapLeaves) {
  Scene scene;
  Material wall = lambertian();
  wall.doubleSided = true;
  addShape(scene, shapes::box(vec3(6, 2, 6)), wall, Transform{.translation = {0, 0, 3}});
  addSun(scene, {0.4, -0.7, -1}, std::numbers::pi_v<float>);
  View view = shadowedView(frontCamera(1.25, Projection::Perspective), {128, 128});
  view.settings.set(shadowSizeSetting, 128);
  const Image image = still(scene, view, 8);
  EXPECT_LT(rootMeanSquareError(image, Image(view.size, Format::RGBA16Float)), 0.013);
}

TEST(ShadowMaps, GrowForAnImageOfManySamplesUnlessTheirSizeIsSet) {
  Scene scene;
  addShape(scene, shapes::box(), lambertian());
  addSun(scene, {1, 1, -1}, 1);
  View view = plainView(frontCamera(), {512, 512});
  view.settings.set(shadowsEnabledSetting, true);
  const auto sideFor = [&](std::uint32_t samples) {
    still(scene, view, samples);
    return sunMapsOf(view).size.width;
  };
  EXPECT_EQ(sideFor(1), 2048);
  EXPECT_EQ(sideFor(16), 4096);
  view.settings.set(shadowSizeSetting, 2048);
  EXPECT_EQ(sideFor(16), 2048);
}

/// The share of a disc that lies beyond a chord at that many radii from its centre.
double beyondChord(double offset) {
  const double x = std::clamp(offset, -1.0, 1.0);
  return (std::acos(x) - x * std::sqrt(1 - x * x)) / std::numbers::pi;
}

TEST_P(Shadows, WidenWithTheLightsSizeAndTheBlockersDistance) {
  // A half plane above the camera, whose edge is over x = 0.
  for (const auto& [light, height, penumbra] :
       {std::tuple(Light{.type = LightType::Directional, .angularRadius = 0.02F}, 6.0, 0.12),
        {Light{.type = LightType::Directional, .angularRadius = 0.02F}, 18.0, 0.36},
        {Light{.intensity = 400, .radius = 0.5F}, 8.0, 0.5 * 8 / 12}}) {
    Scene scene;
    addQuad(scene, vec2(9), {0, 0, 0});
    addQuad(scene, vec2(6), {-3, 0, height});
    addLight(scene, light, {0, 0, 20});
    View view = viewOf();
    view.settings.set(shadowSizeSetting, light.radius > 0 ? 2048 : 512);
    const Image exact = imageOf({side, side}, Format::RGBA32Float, [r = penumbra](auto x, auto y) {
      return vec4(static_cast<float>(beyondChord(-onFloor(x, y).x / r)));
    });
    EXPECT_LT(rootMeanSquareError(shareOfLight(scene, view), exact), 0.02) << height;
  }
}

TEST(ShadowMask, AddsContactShadowsThatTheMapIsTooCoarseFor) {
  Scene scene;
  addShape(scene, shapes::box(vec3(60, 60, 1)), lambertian(),
           Transform{.translation = {0, 0, -0.5}});
  addShape(scene, shapes::box(vec3(0.2F, 0.2F, 0.06F)), lambertian(),
           Transform{.translation = {0, 0, 0.03}});
  addSun(scene, {-1, 0, -1}, 1);
  View view = shadowedView(frontCamera(), {256, 256});
  view.settings.set(shadowSizeSetting, 64);
  const auto besideTheBox = [&](const Image& image) {
    return shareOfLight(scene, view, image).at(113, 128).r;
  };
  EXPECT_LT(besideTheBox(still(scene, view)), 0.05);
  // The ray's steps follow the noise, which a reset makes the same as the still's.
  view.resetHistory();
  EXPECT_LT(besideTheBox(nextFrame(scene, view)), 0.05);
  view.settings.set(contactShadowsSetting, false);
  EXPECT_GT(besideTheBox(still(scene, view)), 0.25);
  EXPECT_GT(besideTheBox(nextFrame(scene, view)), 0.25);
}

TEST(ShadowMaps, EndAtTheGivenDistance) {
  Scene scene;
  addQuad(scene, vec2(8), {0, 0, 0});
  addQuad(scene, vec2(6), {0, 0, 6});
  addSun(scene, {0, 0, -1}, 1);
  View view = shadowedView();
  for (const auto& [distance, share] : {std::pair(6.0, 0.0F), {5 / 0.95, 0.5F}, {4.0, 1.0F}}) {
    view.settings.set(shadowDistanceSetting, distance);
    EXPECT_TRUE(matches(shareOfLight(scene, view), vec4(share), 0.02F)) << distance;
  }
}

TEST(ShadowMaps, RefuseTooManySuns) {
  Scene scene;
  addShape(scene, shapes::box(), lambertian());
  for (int sun = 0; sun <= maxShadowedSuns; ++sun) addSun(scene, {0, 0, -1}, 1);
  View view = shadowedView();
  EXPECT_TRUE(fails(ErrorCode::LimitExceeded, [&] { still(scene, view); }, {"castsShadows"}));
}

TEST(ShadowMaps, FollowAMaskThatCodeChangesWithTime) {
  Material fading = lambertian();
  fading.alphaMode = AlphaMode::Mask;
  fading.code = std::make_shared<MaterialCode>(MaterialCode{"fading.wgsl", R"(
    fn customSurface(point: SurfacePoint, surface: ptr<function, Surface>) {
      (*surface).alpha = 1.0 - point.time;
    })"});
  Scene scene;
  addQuad(scene, vec2(8), {0, 0, 0});
  addQuad(scene, vec2(1), {0, 0, 6}, fading);
  addSun(scene, {0, 0, -1}, std::numbers::pi_v<float>);
  View view = shadowedView(frontCamera(), {1, 1});
  for (const double time : {0.0, 1.0, 0.0}) {
    renderer().render(scene, view, time);
    EXPECT_NEAR(view.output().read().at(0, 0).r, time, 0.01);
  }
}

}  // namespace
}  // namespace weft::test
