// wgpu-native aborts on any error about a window, so each test here fails by killing its program.
#include <array>
#include <cstdio>
#include <weft/gpu/commands.hpp>
#include <weft/gpu/surface.hpp>

#include "support/errors.hpp"
#include "support/pixels.hpp"

// Its macros would rename words in the headers above.
#include <X11/Xlib.h>

namespace weft::test {
namespace {

using enum ErrorCode;

/// Of an X server that is this program's own, and ends when the program does. Null without Xvfb.
Display* display() {
  static Display* const connection = []() -> Display* {
    FILE* server = popen("Xvfb -displayfd 1 -terminate -nolisten tcp 2>/dev/null &", "r");
    std::array<char, 16> line{};
    const bool started = std::fgets(line.data(), line.size(), server) != nullptr;
    pclose(server);
    return started ? XOpenDisplay((":" + std::to_string(std::stoi(line.data()))).c_str()) : nullptr;
  }();
  return connection;
}

class Windows : public testing::Test {
 protected:
  void SetUp() override {
    if (!device().adapter().software) GTEST_SKIP() << "a GPU's driver may not draw to Xvfb";
    ASSERT_NE(display(), nullptr) << "install Xvfb";
    window = {display(),
              XCreateSimpleWindow(display(), DefaultRootWindow(display()), 0, 0, 32, 32, 0, 0, 0)};
    XMapWindow(display(), window.window);
    XSync(display(), False);
  }

  void closeWindow() const {
    XDestroyWindow(display(), window.window);
    XSync(display(), False);
  }

  static void clear(Encoder& encoder, const Texture& target) {
    const RenderAttachment attachment{.texture = target};
    encoder.beginRender({&attachment, 1});
  }

  static void showFrame(Surface& surface) {
    const Texture target = surface.acquire();
    if (!target) return;
    Encoder encoder(device());
    clear(encoder, target);
    encoder.submit();
    surface.present();
  }

  NativeWindow window;
};

TEST_F(Windows, ATextureMayBeTakenTwiceLeftBlankOrNeverPresented) {
  Texture kept;
  {
    Surface surface(device(), window, {32, 32});
    surface.present();
    EXPECT_EQ(surface.acquire().id(), surface.acquire().id());
    surface.present();
    kept = surface.acquire();
  }
  Encoder encoder(device());
  EXPECT_TRUE(fails(StaleHandle, [&] { clear(encoder, kept); }));
}

TEST_F(Windows, AnySizeMayBeAskedForAtAnyTime) {
  Surface surface(device(), window, {32, 32});
  for (const Size size : {Size{0, 0}, Size{7, 500}, Size{32, 0}, Size{32, 32}}) {
    std::ignore = surface.acquire();
    surface.resize(size);
    EXPECT_EQ(static_cast<bool>(surface.acquire()), !size.empty());
    showFrame(surface);
  }
  surface.resize({1U << 20U, 1});
  EXPECT_TRUE(fails(LimitExceeded, [&] { showFrame(surface); }));
}

TEST_F(Windows, OneThatHasGoneIsAnError) {
  Surface surface(device(), window, {32, 32});
  showFrame(surface);
  closeWindow();
  EXPECT_TRUE(fails(Unsupported, [&] {
    showFrame(surface);
    surface.resize({16, 16});
    showFrame(surface);
  }));
  EXPECT_TRUE(fails(Unsupported, [&] { return Surface(device(), window, {32, 32}); }));
}

}  // namespace
}  // namespace weft::test
