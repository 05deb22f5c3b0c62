#include <numbers>
#include <weft/scene/shapes.hpp>

#include "outline.hpp"
#include "support/rendering.hpp"
#include "toon.hpp"
#include "trails.hpp"
#include "xray.hpp"

namespace weft {
namespace {

using namespace test;

constexpr vec4 sky(0.25, 0.5, 1, 1);
constexpr vec4 white(1);
constexpr vec4 black(0, 0, 0, 1);

/// Whether a pixel of 32 by 32 lies in the square of that half width around the centre.
bool isWithin(std::uint32_t x, std::uint32_t y, std::uint32_t halfWidth) {
  return std::min(x, y) >= 16 - halfWidth && std::max(x, y) < 16 + halfWidth;
}

TEST(Samples, TheOutlineInksEdgesKeepsTheSkyAndSwitches) {
  Scene scene;
  scene.environment = Environment::uniform(vec3(sky));
  addShape(scene, shapes::quad(), unlit(white));
  View view = plainView();
  pipelineOf(view).insertAfter(ForwardPlusModules::lightPass(),
                               std::make_shared<samples::Outline>());
  for (const bool enabled : {true, false, true}) {
    view.settings.set(samples::outlineEnabled, enabled);
    const auto expected = [&](std::uint32_t x, std::uint32_t y) {
      if (!isWithin(x, y, 8)) return sky;
      return enabled && !isWithin(x, y, 6) ? black : white;
    };
    EXPECT_TRUE(matches(nextFrame(scene, view), expected, 0));
  }
}

TEST(Samples, TheOutlineLeavesASlopeClean) {
  Scene scene;
  addShape(scene, shapes::quad(vec2(200)), unlit(white), Transform{.rotation = {0.8, 0, 0.6, 0}});
  View view = plainView(frontCamera(1, Projection::Perspective));
  view.settings.set(samples::outlineEnabled, true);
  pipelineOf(view).insertAfter("LightPass", std::make_shared<samples::Outline>());
  EXPECT_TRUE(matches(still(scene, view), white, 0));
}

TEST(Samples, TheXRayTintsOnlyWhatIsHiddenOfItsNode) {
  Scene scene;
  scene.environment = Environment::uniform(vec3(sky));
  scene.addNode({.mesh = scene.addMesh(shapes::quad(), unlit(white)), .id = 77});
  addShape(scene, shapes::quad(vec2(1.5F)), unlit(white), Transform{{0, 0, -1}});
  addShape(scene, shapes::quad({1, 2}), unlit(black), Transform{{0.5, 0, 1}});
  View view = plainView();
  pipelineOf(view).insertAfter("SkyPass", std::make_shared<samples::XRay>(77, vec3(0, 2, 0)));
  const auto expected = [](std::uint32_t x, std::uint32_t y) {
    if (x >= 16) return isWithin(x, y, 8) ? vec4(0, 0.5, 0, 1) : black;
    return isWithin(x, y, 12) ? white : sky;
  };
  EXPECT_TRUE(matches(still(scene, view), expected, 2e-3F));
}

TEST(Samples, TrailsFadeByHalfLivesAndSurviveAResize) {
  Scene scene;
  const NodeId spark = addShape(scene, shapes::quad(vec2(0.25F)), unlit(white));
  View view = plainView();
  pipelineOf(view).insertBefore("CompositeTail", std::make_shared<samples::Trails>(1));
  double time = 0;
  const auto rowAfterMoveTo = [&](double x) {
    scene.setTransform(spark, Transform{{x, 0, 0}});
    const Image image = nextFrame(scene, view, time++);
    const std::uint32_t quarter = view.size.width / 4;
    const auto at = [&](std::uint32_t place) { return image.at(place * quarter, 2 * quarter).r; };
    return vec3(at(1), at(2), at(3));
  };
  rowAfterMoveTo(-0.5);
  rowAfterMoveTo(0);
  EXPECT_TRUE(near(rowAfterMoveTo(0.5), vec3(0.25, 0.5, 1), 1e-3F));
  view.size = {48, 48};
  EXPECT_TRUE(near(rowAfterMoveTo(0), vec3(0, 1, 0), 1e-3F));
  EXPECT_TRUE(near(rowAfterMoveTo(-0.5), vec3(1, 0.5, 0), 1e-3F));
}

TEST(Samples, ToonReplacesLightPassOnBothPaths) {
  const vec3 albedo(0.8, 0.4, 0.2);
  for (const auto& [path, light, band] : {std::tuple(OpaquePath::Visibility, 0.8F, 1.0F),
                                          std::tuple(OpaquePath::Forward, 0.6F, 0.5F)}) {
    Scene scene;
    addSun(scene, {0, 0, -1}, light * std::numbers::pi_v<float>);
    addShape(scene, shapes::quad(), lambertian(albedo));
    View view = plainView();
    view.settings.set(opaquePathSetting, path);
    pipelineOf(view).replace(ForwardPlusModules::lightPass(), std::make_shared<samples::Toon>());
    const auto expected = [lit = vec4(band * albedo, 1)](std::uint32_t x, std::uint32_t y) {
      return isWithin(x, y, 8) ? lit : black;
    };
    EXPECT_TRUE(matches(still(scene, view), expected, 2e-3F));
  }
}

}  // namespace
}  // namespace weft
