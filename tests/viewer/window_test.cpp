#include <cstdlib>

#include "fixture.hpp"
#include "screen.hpp"
#include "viewer/viewer.hpp"

namespace weft::viewer {
namespace {

/// window_test.sh drives the rest, from outside.
using ViewerWindow = ViewerTest;

TEST_F(ViewerWindow, IdlesAndSurvivesTheLossOfItsDevice) {
  if (std::getenv("WEFT_TEST_WINDOWS") == nullptr) GTEST_SKIP() << "it needs a display of its own";
  options.size = {64, 400};
  const Device device;
  Viewer viewer(device, options, app::Window::screen());
  const auto comesToShow = [&](std::uint64_t color) {
    for (int step = 0; step < 1000; ++step) {
      if (viewer.step() && viewer.session().hasConverged() && screenPixel(48, 150) == color)
        return true;
    }
    return false;
  };
  ASSERT_TRUE(comesToShow(0xFF0000));
  viewer.step();
  const std::uint64_t submission = device.lastSubmission();
  for (int step = 0; step < 3; ++step) viewer.step();
  EXPECT_EQ(device.lastSubmission(), submission);

  device.simulateLoss();
  viewer.step();
  EXPECT_TRUE(comesToShow(0xFF0000));
  EXPECT_EQ(device.generation(), 1);

  viewer.session().showTexture(TextureChoice{"sceneDepthAttachment"});
  viewer.step();
  device.simulateLoss();
  EXPECT_TRUE(comesToShow(0xFFFFFF));

  viewer.session().showTexture(std::nullopt);
  device.simulateLoss();
  EXPECT_TRUE(viewer.session().change([](State& state) { state.variant = 1; }));
  EXPECT_TRUE(comesToShow(0x0000FF));
  EXPECT_TRUE(viewer.session().notices.problems().empty());
}

}  // namespace
}  // namespace weft::viewer
