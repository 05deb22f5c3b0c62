#include <algorithm>
#include <glm/ext/matrix_transform.hpp>
#include <weft/scene/shapes.hpp>

#include "stage.hpp"

namespace weft::test {
namespace {

class SignalView : public testing::Test {
 public:
  SignalView() {
    Material material = lambertian({0.5, 0.25, 1});
    material.roughness = 0.6F;
    material.emissive = {0, 4, 1};
    scene.addNode({.mesh = scene.addMesh(shapes::quad(vec2(1)), material), .id = 7});
  }

  Image show(const char* signal, Changes changes = {}) {
    change(view, changes);
    view.settings.set("show", signal);
    return nextFrame(scene, view);
  }

  [[nodiscard]] bool hasResource(std::string_view name) const {
    return std::ranges::count(view.report().graph->resources, name, &GraphReport::Resource::name) >
           0;
  }

  Scene scene;
  View view = fullView({}, Format::RGBA8Unorm);
};

TEST_F(SignalView, MapsWhatSurfacesHave) {
  for (const auto& [signal, expected] : {std::pair{"normal", vec3(0.5, 0.5, 1)},
                                         {"roughness", vec3(0.6)},
                                         {"albedo", encoded({0.5, 0.25, 1})},
                                         {"emissive", encoded({0, 1, 0.25})},
                                         // Near the middle of the scene's range.
                                         {"depth", vec3(0.518)}}) {
    const Image image = show(signal);
    EXPECT_TRUE(near(image.at(16, 16), vec4(expected, 1), step8)) << signal;
    EXPECT_TRUE(near(image.at(0, 0), grey(0), 0)) << signal;
  }
  const Image ids = show("id");
  EXPECT_GE(ids.at(16, 16).r, 0.2);
  EXPECT_TRUE(near(ids.at(0, 0), grey(0), 0));
}

TEST_F(SignalView, ShowsMotionAsAColour) {
  EXPECT_TRUE(matches(show("velocity"), grey(0.5F), step8));
  // Four pixels.
  view.camera.transform = translate(view.camera.transform, {-0.25, 0, 0});
  EXPECT_TRUE(near(show("velocity").at(16, 16), {0.75, 0.5, 0.5, 1}, step8));
}

TEST_F(SignalView, ShowsWhatEffectsMake) {
  EXPECT_TRUE(near(show("ao", {{"ao.enabled", "true"}}).at(16, 16), grey(1), 0.03F));
  const vec4 halo = show("bloom", {{"bloom.enabled", "true"}}).at(25, 16);
  EXPECT_EQ(halo.r, 0);
  EXPECT_GT(halo.g, 0.05);
  show("history", {{"aa", "taa"}});
  EXPECT_TRUE(near(show("history").at(16, 16), vec4(encoded({0, 1, 0.25}), 1), step8));
  EXPECT_EQ(show("rejection").at(16, 16).r, 0);

  // The quad's luminance is 2^1.55, which falls in bin 40 or 41 of 64, and the rest is black.
  view.size = {256, 32};
  const Image bars = show("histogram", {{"aa", "none"}, {"exposure.mode", "auto"}});
  EXPECT_NEAR(bars.at(1, 30).r, 0.4, step8);
  EXPECT_NEAR(bars.at(100, 30).r, 0.1, step8);
  EXPECT_NEAR(bars.at(167, 30).r, 0.9, step8);
}

TEST_F(SignalView, ASignalExistsOnlyWhileItIsShown) {
  show("albedo");
  EXPECT_TRUE(hasResource("sceneAlbedo"));
  EXPECT_TRUE(near(still(scene, view, 3).at(16, 16), vec4(encoded({0.5, 0.25, 1}), 1), step8));
  show("none");
  EXPECT_FALSE(hasResource("sceneAlbedo"));
}

TEST_F(SignalView, SaysWhatToTurnOn) {
  constexpr auto code = ErrorCode::InvalidConfiguration;
  EXPECT_TRUE(fails(code, [&] { show("ao"); }, {"ao.enabled=true"}));
  EXPECT_TRUE(fails(code, [&] { show("bloom"); }, {"bloom.enabled=true"}));
  EXPECT_TRUE(fails(code, [&] { show("histogram"); }, {"exposure.mode=auto"}));
  EXPECT_TRUE(fails(code, [&] { show("history"); }, {"aa=taa"}));
  change(view, {{"aa", "taa"}});
  EXPECT_TRUE(fails(code, [&] { still(scene, view); }, {"real-time"}));
}

}  // namespace
}  // namespace weft::test
