// The atmosphere and fog against closed forms, and against integrals taken here in metres.
#include <algorithm>
#include <cmath>
#include <glm/exponential.hpp>
#include <numbers>
#include <weft/scene/shapes.hpp>

#include "support/errors.hpp"
#include "support/opaque_paths.hpp"

namespace weft::test {
namespace {

constexpr double pi = std::numbers::pi;
constexpr double planet = 6360e3;

dvec3 towards(double azimuthDegrees, double elevationDegrees) {
  const dvec2 angles = dvec2(azimuthDegrees, elevationDegrees) * (pi / 180);
  return {std::sin(angles.x) * std::cos(angles.y), std::sin(angles.y),
          std::cos(angles.x) * std::cos(angles.y)};
}

/// Brute force, with the planet's centre as the origin.
struct Reference {
  Atmosphere sky;

  [[nodiscard]] dvec3 eye() const { return {0, planet + sky.altitude, 0}; }
  [[nodiscard]] dvec3 air(double height) const {
    return dvec3(6.6e-6, 12.3e-6, 29.4e-6) * (sky.air * std::exp(-height / 8000));
  }
  [[nodiscard]] double haze(double height) const {
    return 2e-5 * sky.haze * std::exp(-height / 1200);
  }
  [[nodiscard]] dvec3 extinction(double height) const {
    const double layer = sky.ozone * std::max(1 - std::abs(height - 25e3) / 15e3, 0.0);
    return air(height) + haze(height) + dvec3(2.0e-6, 1.7e-6, 0.1e-6) * layer;
  }

  [[nodiscard]] dvec3 transmittance(dvec3 point, const dvec3& direction) const {
    constexpr double step = 200;
    dvec3 depth(0);
    for (point += direction * (step / 2); glm::length(point) < planet + 100e3;
         point += direction * step) {
      depth += extinction(glm::length(point) - planet) * step;
    }
    return glm::exp(-depth);
  }

  /// Of a surface of radiance `behind` that is `reach` away, with light scattered once.
  [[nodiscard]] dvec3 radiance(const dvec3& direction, double reach, double behind = 0) const {
    constexpr int steps = 100;
    const double cosine = glm::dot(direction, dvec3(sky.toSun));
    const double airPhase = 3 * (1 + cosine * cosine) / (16 * pi);
    const double hazePhase = 0.36 / (4 * pi * std::pow(1.64 - 1.6 * cosine, 1.5));
    dvec3 sum(0);
    dvec3 clear(1);
    for (int step = 0; step < steps; ++step) {
      const double length = reach * (2 * step + 1) / (steps * steps);
      const dvec3 point = eye() + direction * (reach * step * step / (steps * steps) + length / 2);
      const double height = glm::length(point) - planet;
      const dvec3 half = glm::exp(-extinction(height) * length / 2.0);
      sum += clear * half * transmittance(point, sky.toSun) * length *
             (air(height) * airPhase + 0.9 * haze(height) * hazePhase);
      clear *= half * half;
    }
    return sum * double{sky.illuminance} + clear * behind;
  }
};

Scene under(const Atmosphere& atmosphere) {
  Scene scene;
  scene.environment = Environment::sky(atmosphere);
  return scene;
}

vec3 seen(const Scene& scene, const dvec3& direction, const dvec3& eye = dvec3(0)) {
  View view = plainView(Camera::lookAt(eye, eye + direction, {.yFov = 1e-3}), {1, 1});
  view.format = Format::RGBA32Float;
  return still(scene, view).at(0, 0);
}

/// The built-in sky modules' passes in the view's last frame, without repeats.
std::vector<std::string> skyPasses(const View& view) {
  const auto report = view.report();
  std::vector<std::string> names;
  for (const GraphReport::Pass& pass : report.graph->passes) {
    if (pass.module == "SkyUpdate" && !pass.culled && !pass.name.ends_with("Environment")) {
      names.push_back(pass.name);
    }
    if (pass.name == "ProjectEnvironment") names.emplace_back("cube");
  }
  return names;
}

TEST(Atmosphere, DimsTheSunsDiscAndItsLightAlike) {
  for (const double elevation : {80.0, 20.0, 4.0}) {
    const Atmosphere sky{.toSun = towards(30, elevation), .sunAngularRadius = 0.01F};
    const Reference reference{sky};
    const vec3 lux = vec3(reference.transmittance(reference.eye(), sky.toSun)) * sky.illuminance;
    const Scene scene = under(sky);
    const vec3 center = lux / static_cast<float>(pi * 1e-4) * vec3(1.2F, 1.25F, 1.325F);
    EXPECT_TRUE(near(seen(scene, sky.toSun) / center, vec3(1), 0.03F)) << elevation;

    EnvironmentSun sun;
    View view = plainView(frontCamera(), {1, 1});
    pipelineOf(view).append(moduleOf(
        {.type = "Meter", .reads = {{FrameResources::environmentSun}}}, [&](ModuleContext& frame) {
          sun = frame.blackboard.expect(FrameResources::environmentSun);
        }));
    still(scene, view);
    EXPECT_TRUE(near(sun.illuminance / lux, vec3(1), 0.01F)) << elevation;
    EXPECT_TRUE(near(-sun.direction, sky.toSun, 1e-5F));
  }
}

TEST(Atmosphere, ScattersOnceWhereThinAndMoreOftenWhereThick) {
  const Atmosphere thick{.toSun = towards(40, 30), .groundAlbedo = vec3(0)};
  Atmosphere thin = thick;
  thin.air = thin.haze = 0.02F;
  for (const dvec3& direction : {towards(0, 85), towards(55, 25), towards(-140, 12)}) {
    const double reach = 80e3 / direction.y;
    const vec3 once = Reference{thin}.radiance(direction, reach);
    EXPECT_TRUE(near(seen(under(thin), direction) / once, vec3(1.01F), 0.03F));
    const vec3 first = Reference{thick}.radiance(direction, reach);
    EXPECT_TRUE(near(seen(under(thick), direction) / first, vec3(1.5F), 0.5F));
  }
}

TEST(Atmosphere, ShowsMistBelowTheHorizonExceptFromHighUp) {
  const Atmosphere sky{.toSun = towards(0, 40), .groundAlbedo = {0.3F, 0, 0}};
  const Scene scene = under(sky);
  EXPECT_TRUE(
      near(seen(scene, towards(150, -0.7)) / seen(scene, towards(150, -0.4)), vec3(1), 0.05F));
  const vec3 mist = seen(scene, towards(150, -20));
  EXPECT_GT(mist.b, mist.r);
  for (const vec3& ground :
       {seen(scene, towards(150, -89)), seen(scene, towards(150, -45), {0, 50e3, 0})}) {
    EXPECT_GT(ground.r, 1.5F * ground.g);
  }
}

TEST(Atmosphere, ReportsThatItsOwnSunCasts) {
  Scene scene = under({});
  View view = plainView(frontCamera(), {1, 1});
  view.settings.set("shadows.enabled", "true");
  const auto notes = [&] {
    still(scene, view);
    const FrameReport report = view.report();
    return std::ranges::find(report.modules, "SkyUpdate", &ModuleStatus::type)->notes;
  };
  EXPECT_EQ(notes(), std::vector<std::string>{"the environment's sun casts shadows"});
  addSun(scene, {0, -1, 0}, 1);
  EXPECT_TRUE(notes().empty());
}

TEST(Atmosphere, VeilsAFarSurface) {
  const Atmosphere thin{
      .toSun = towards(120, 30), .air = 0.05F, .haze = 0.05F, .groundAlbedo = vec3(0)};
  const auto wall = [](const Atmosphere& sky, float radiance) {
    Scene scene = under(sky);
    addShape(scene, shapes::quad(vec2(9000)), unlit({vec3(radiance), 1}),
             Transform{.translation = {0, 0, -20e3}});
    return seen(scene, towards(180, 3));
  };
  const vec3 added = Reference{thin}.radiance(towards(180, 3), 20e3);
  EXPECT_TRUE(near(wall(thin, 0) / added, vec3(1.03F), 0.06F));
  const Atmosphere dark{.illuminance = 0};
  EXPECT_TRUE(near(wall(dark, 1), Reference{dark}.radiance(towards(180, 3), 20e3, 1), 0.005F));
}

TEST(Atmosphere, LightsTheSameAtAnyIlluminanceAndFromAScenesOwnSun) {
  const Atmosphere sky{.toSun = towards(0, 40)};
  const auto white = [](Scene scene) {
    addShape(scene, shapes::quad(), lambertian(), Transform{.translation = {0, 0, -2}});
    return seen(scene, {0, 0, -1});
  };
  const vec3 usual = white(under(sky));
  EXPECT_TRUE(near(usual, vec3(1.2F), 0.25F));
  const vec3 real = white(under({.toSun = sky.toSun, .illuminance = 128'000}));
  EXPECT_TRUE(near(real / 128'000.0F * sky.illuminance, usual, 0.005F));

  const auto withLight = [&] {
    Scene scene = under({.toSun = {1, 0.1F, 0}, .illuminance = 1});
    addSun(scene, -sky.toSun, sky.illuminance);
    return scene;
  };
  EXPECT_TRUE(near(seen(withLight(), {1, 1, 1}), seen(under(sky), {1, 1, 1}), 1e-3F));
  // The two differ by what the air takes from the sky's own sun, and not by a second sun.
  const Reference reference{sky};
  const vec3 taken = 1.0 - reference.transmittance(reference.eye(), sky.toSun);
  const float facing = sky.illuminance * sky.toSun.z / static_cast<float>(pi);
  EXPECT_TRUE(near(white(withLight()), usual + taken * facing, 0.01F));
}

TEST(Atmosphere, RebuildsOnlyWhatAChangeTouches) {
  using Names = std::vector<std::string>;
  Atmosphere sky{.toSun = {0.6F, 0.8F, 0}};
  Scene scene = under(sky);
  addShape(scene, shapes::quad(vec2(500)), lambertian());
  View view = plainView(frontCamera(1, Projection::Perspective), {3, 5});
  const auto passes = [&] {
    scene.environment = Environment::sky(sky);
    nextFrame(scene, view);
    return skyPasses(view);
  };
  passes();
  EXPECT_EQ(passes(), Names{});
  sky.illuminance = 9;
  view.camera = Camera::lookAt({40, 3, 9}, dvec3(0));
  EXPECT_EQ(passes(), Names{});
  sky.toSun = {0, 0.8F, 0.6F};
  EXPECT_EQ(passes(), Names{"cube"});
  sky.toSun = {0, 0.6F, 0.8F};
  EXPECT_EQ(passes(), (Names{"SkyView", "cube", "AerialPerspective"}));
  sky.toSun.y += 0.004F;
  EXPECT_EQ(passes(), Names{});
  sky.toSun.y += 0.004F;
  EXPECT_EQ(passes().size(), 3);
  view.camera = Camera::lookAt({0, 5000, 9}, dvec3(0));
  EXPECT_EQ(passes(), (Names{"SkyView", "AerialPerspective"}));
  EXPECT_EQ(passes(), Names{});
  sky.haze = 2;
  EXPECT_EQ(passes().size(), 6);
}

TEST(Atmosphere, AndFogStayWhereTheyAreWhenTheOriginMoves) {
  Scene scene = under({});
  View view = plainView(Camera::lookAt({0, 4000, 0}, {1, 4000, 0}), {4, 8});
  view.settings.set("fog.enabled", "true");
  view.settings.set("fog.falloff", "500");
  const Image before = still(scene, view);
  scene.rebase({0, 4000, 0});
  view.camera.transform[3].y = 0;
  EXPECT_TRUE(matches(still(scene, view), before, 1e-4F));
}

TEST(Atmosphere, RefusesValuesOutOfRange) {
  EXPECT_TRUE(
      fails(ErrorCode::InvalidArgument, [] { Environment::sky({.toSun = vec3(0)}); }, {"toSun"}));
  Scene scene;
  scene.environment = {.radiance = vec3(1), .atmosphere = Atmosphere{.haze = -1}};
  EXPECT_TRUE(fails(ErrorCode::InvalidArgument, [&] { seen(scene, {1, 0, 0}); }, {"haze"}));
}

TEST(SkyModules, CanBeRemoved) {
  Scene scene = under({});
  addShape(scene, shapes::quad(), lambertian());
  View view = plainView(frontCamera(1, Projection::Perspective));
  const Image whole = still(scene, view);
  pipelineOf(view).remove("SkyPass");
  const Image bare = still(scene, view);
  EXPECT_EQ(bare.at(16, 16), whole.at(16, 16));
  EXPECT_EQ(bare.at(0, 0), vec4(0));

  scene.environment = Environment::uniform(vec3(0.5F));
  View other = plainView();
  pipelineOf(other).remove("SkyUpdate");
  EXPECT_TRUE(matches(still(scene, other), vec4(vec3(0.5F), 1), 0.005F));
  scene.environment = Environment::sky();
  EXPECT_EQ(still(scene, other).at(0, 0), vec4(0, 0, 0, 1));
}

/// White fog of density 0.2 at y = 0.5, in uniform light of 0.25.
class Fog : public OnBothPaths {
 protected:
  Fog() { scene.environment = Environment::uniform(vec3(0.25F)); }

  static View foggyView(Projection projection = Projection::Orthographic) {
    View view = viewOf(frontCamera(1, projection));
    view.settings.set(fogEnabledSetting, true);
    view.settings.set(fogDensitySetting, 0.2);
    view.settings.set(fogHeightSetting, 0.5);
    view.settings.set(fogFalloffSetting, 2);
    return view;
  }

  static vec4 fogged(float radiance, const dvec3& from, const dvec3& to) {
    const auto density = [](double y) { return 0.2 * std::exp((0.5 - y) / 2); };
    const double mean =
        from.y == to.y ? density(to.y) : 2 * (density(from.y) - density(to.y)) / (to.y - from.y);
    const double clear = std::exp(-mean * glm::distance(from, to));
    return {vec3(static_cast<float>(std::lerp(0.25, radiance, clear))), 1};
  }

  /// Along the orthographic camera's ray, from the plane z = 0.
  static vec4 foggedPlane(float radiance, std::uint32_t x, std::uint32_t y) {
    return fogged(radiance, planePoint(x, y) + dvec3(0, 0, 5), planePoint(x, y));
  }
};

TEST_P(Fog, FollowsItsIntegralAndLeavesACopyWithout) {
  addShape(scene, shapes::quad(vec2(4)), unlit(vec4(1)));
  View view = foggyView();
  const auto clear = Capture::of(FrameResources::sceneColorNoFog, view);
  EXPECT_TRUE(
      matches(still(scene, view), [](auto x, auto y) { return foggedPlane(1, x, y); }, 0.002F));
  EXPECT_TRUE(matches(clear->image(), vec4(1), 0));
  view = foggyView(Projection::Perspective);
  const auto expected = [](auto x, auto y) { return fogged(1, {0, 0, 5}, planePoint(x, y)); };
  EXPECT_TRUE(matches(still(scene, view), expected, 0.002F));
}

TEST_P(Fog, IsNotCountedTwiceBehindGlassOrBlendedSurfaces) {
  addShape(scene, shapes::quad(vec2(4)), unlit(vec4(1)));
  const Material glass{.roughness = 0, .ior = 1, .specular = 0, .transmission = {.factor = 1}};
  addShape(scene, shapes::quad(vec2(4)), glass, Transform{.translation = {0, 0, 2}});
  Material film = unlit({0, 0, 0, 0.5F});
  film.alphaMode = AlphaMode::Blend;
  addShape(scene, shapes::quad(vec2(4)), film, Transform{.translation = {0, 0, 3}});
  const auto expected = [](auto x, auto y) {
    const dvec3 point = planePoint(x, y);
    return (foggedPlane(1, x, y) + fogged(0, point + dvec3(0, 0, 5), point + dvec3(0, 0, 3))) / 2.F;
  };
  View view = foggyView();
  EXPECT_TRUE(matches(still(scene, view), expected, 0.004F));
}

TEST_P(Fog, LeavesATransparentBackgroundEmpty) {
  addShape(scene, shapes::quad(), unlit(vec4(1)));
  View view = foggyView();
  view.settings.set(backgroundSetting, "transparent");
  const Image image = still(scene, view);
  EXPECT_EQ(image.at(0, 0), vec4(0));
  EXPECT_TRUE(near(image.at(16, 16), foggedPlane(1, 16, 16), 0.002F));
}

WEFT_ON_BOTH_PATHS(Fog);

}  // namespace
}  // namespace weft::test
