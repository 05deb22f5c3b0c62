#include <fcntl.h>
#include <rapidcheck.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <glm/geometric.hpp>
#include <weft/core/file.hpp>
#include <weft/core/lut.hpp>
#include <weft/io/image_file.hpp>
#include <weft/io/output_file.hpp>
#include <weft/io/settings_file.hpp>

#include "support/assets.hpp"
#include "support/errors.hpp"

namespace weft::test {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using enum ErrorCode;

struct Files : testing::Test {
  [[nodiscard]] Image roundTrip(const Image& image, std::string_view name) const {
    saveImage(image, folder.path(name));
    return loadImage(folder.path(name));
  }

  TemporaryFolder folder;
};

Image gradient(Format format) {
  Image image({32, 24}, format);
  for (std::uint32_t y = 0; y < 24; ++y) {
    for (std::uint32_t x = 0; x < 32; ++x) image.set(x, y, vec4(x, y, 40, 64) / 64.0F);
  }
  return image;
}

TEST_F(Files, PngKeepsEveryByte) {
  EXPECT_TRUE(rc::check([&] {
    const Size size{*rc::gen::inRange(1U, 20U), *rc::gen::inRange(1U, 20U)};
    Image image(size, Format::BGRA8Unorm);
    for (std::byte& byte : image.bytes()) byte = std::byte{*rc::gen::arbitrary<std::uint8_t>()};
    RC_ASSERT(roundTrip(image, "a.PNG") == image.converted(Format::RGBA8Unorm));
  }));
}

TEST_F(Files, LossyImagesComeBackClose) {
  const Image image = gradient(Format::RGBA8Unorm);
  for (const char* name : {"a.jpg", "a.JPEG", "a.webp"}) {
    EXPECT_LT(glm::distance(roundTrip(image, name).at(20, 5), image.at(20, 5)), 0.03) << name;
  }
}

TEST_F(Files, ExrKeepsFloatsAndIntegers) {
  for (const Format format : {Format::RGBA16Float, Format::RGBA32Float, Format::RG16Float}) {
    EXPECT_EQ(roundTrip(gradient(format), "a.exr"),
              gradient(format).converted(Format::RGBA32Float));
  }
  for (const Format format : {Format::R32Float, Format::R32Uint}) {
    Image image({2, 1}, format);
    image.set(1, 0, vec4(1000001));
    EXPECT_EQ(roundTrip(image, "a.exr").at(1, 0), vec4(vec3(1000001), 1));
  }
}

TEST_F(Files, RefusesImagesThatDoNotSuitTheFile) {
  EXPECT_EQ(imageFormatFor("a.EXR"), Format::RGBA16Float);
  EXPECT_EQ(imageFormatFor("a.webp"), Format::RGBA8Unorm);
  EXPECT_TRUE(fails(Unsupported, [] { imageFormatFor("a.gif"); }, {"a.gif", ".png", ".exr"}));
  EXPECT_TRUE(fails(InvalidArgument,
                    [&] { std::ignore = roundTrip(gradient(Format::RGBA16Float), "a.png"); },
                    {"a.png", ".exr"}));
  EXPECT_TRUE(fails(InvalidArgument,
                    [&] { std::ignore = roundTrip(gradient(Format::RGBA8Unorm), "a.exr"); }));
  EXPECT_TRUE(fs::is_empty(folder.path()));
}

TEST_F(Files, RefusesTruncatedImages) {
  const std::string header = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n";
  const std::string row = "\2\2\0\x08\x88\x80\x88\x40\x88\x20\x88\x82"s;
  EXPECT_EQ(loadImage(folder.write("a.hdr", header + "-Y 2 +X 8\n" + row + row)).at(7, 1),
            vec4(2, 1, 0.5, 1));
  for (const char* name : {"a.png", "a.jpg", "a.webp", "a.exr"}) {
    saveImage(gradient(imageFormatFor(name)), folder.path(name));
  }
  for (const char* name : {"a.png", "a.jpg", "a.webp", "a.exr", "a.hdr"}) {
    const std::string whole = readFile(folder.path(name));
    for (std::size_t length = 8; length + 20 < whole.size(); length += 7) {
      const std::string cut = folder.write("cut", whole.substr(0, length));
      EXPECT_TRUE(fails(FileMalformed, [&] { loadImage(cut); }, {cut})) << name << ' ' << length;
    }
  }
  const std::string cut = folder.write("cut", header + "-Y 1 +X 8\n" + row.substr(0, 6));
  EXPECT_TRUE(fails(FileMalformed, [&] { loadImage(cut); }, {"ends early"}));
  const std::string huge = folder.write("huge", header + "-Y 60000 +X 60000\n");
  EXPECT_TRUE(fails(LimitExceeded, [&] { loadImage(huge); }, {"60000x60000"}));
  EXPECT_TRUE(fails(Unsupported, [&] { loadImage(folder.write("a.png", "GIF89a")); }));
}

TEST_F(Files, DecodesEightBitEnvironmentsFromSrgb) {
  Image grey({2, 1}, Format::RGBA8Unorm);
  grey.set(0, 0, vec4(128.0F / 255));
  saveImage(grey, folder.path("a.png"));
  const Environment environment = loadEnvironment(folder.path("a.png"));
  EXPECT_NEAR(environment.image->at(0, 0).x * environment.radiance.x, 0.21586, 1e-4);
}

TEST_F(Files, LoadsTheSampleEnvironmentsAndLuts) {
  WEFT_REQUIRE_ASSETS();
  for (const char* name : {"studio_small_09_1k.exr", "spruit_sunrise_1k_dwab.exr"}) {
    EXPECT_EQ(loadEnvironment(assetPath("environments/") + name).image->size(), (Size{1024, 512}));
  }
  const vec4 sky = loadImage(assetPath("environments/spruit_sunrise_1k.hdr")).at(100, 100);
  const vec4 lossy = loadImage(assetPath("environments/spruit_sunrise_1k_dwab.exr")).at(100, 100);
  EXPECT_LT(glm::distance(sky, lossy), 0.05F * glm::length(sky));
  for (const auto& entry : fs::directory_iterator(assetPath("luts"))) {
    if (entry.path().extension() != ".cube") continue;
    const Lut lut = loadLut(entry.path());
    EXPECT_TRUE(lut.curves || lut.cube) << entry.path();
  }
}

TEST_F(Files, ReplacingKeepsPermissionsAndLinks) {
  const std::string file = folder.write("file", "old");
  fs::permissions(file, fs::perms::owner_all);
  fs::create_symlink("file", folder.path("link"));
  writeFile(folder.path("link"), "new");
  EXPECT_EQ(readFile(file), "new");
  EXPECT_TRUE(fs::is_symlink(folder.path("link")));
  EXPECT_EQ(fs::status(file).permissions(), fs::perms::owner_all);
}

TEST_F(Files, AppendsToARedirectedStream) {
  const std::string log = folder.write("log", "one ");
  const int descriptor = open(log.c_str(), O_WRONLY | O_APPEND);
  writeFile("/dev/fd/" + std::to_string(descriptor), "two");
  close(descriptor);
  EXPECT_EQ(readFile(log), "one two");
}

TEST_F(Files, AFailedWriteLeavesTheEarlierFileAlone) {
  const std::string file = folder.write("file", "old");
  // A limit on file size stands in for a full disk.
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tiny{4, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tiny);
  const auto refused = fails(FileUnwritable, [&] { writeFile(file, "much longer"); }, {file});
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_TRUE(refused);
  EXPECT_EQ(readFile(file), "old");

  for (const std::string& path : {folder.path("no/file"), folder.path(), file + "/below", ""s}) {
    EXPECT_TRUE(fails(FileUnwritable, [&] { checkWritable(path); })) << path;
    EXPECT_TRUE(fails(FileUnwritable, [&] { writeFile(path, "new"); })) << path;
  }
  checkWritable(folder.path("other"));
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST_F(Files, SettingsApplyWholeOrNotAtAll) {
  const Setting<int> count("sample.count", 1, 0, 9, "A number.");
  const Setting<bool> enabled("sample.enabled", false, "A switch.");
  Settings settings;
  const auto loading = [&](std::string_view text) {
    return [&, path = folder.write("s.json", text)] { loadSettings(path, settings); };
  };
  loading("\xEF\xBB\xBF{\"sample\": {\"count\": 3},\r\n\"sample.enabled\": true}")();
  EXPECT_TRUE(fails(UnknownSetting, loading("{\"sample.count\": 4,\n\"sample.enabeld\": true}"),
                    {"s.json:2:", "sample.enabled"}));
  EXPECT_TRUE(fails(InvalidSetting, loading("{\"sample\": {\n\n\"count\": 10}}"), {"s.json:3:"}));
  EXPECT_TRUE(fails(FileMalformed, loading("{\n\"sample.count\": 4,}"), {"s.json:2:"}));
  EXPECT_TRUE(fails(FileMalformed, loading(R"({"version": "1"})"), {"without quotes"}));
  // A later version is the cause to name, although its keys may be unknown too.
  EXPECT_TRUE(fails(Unsupported, loading(R"({"later": 1, "version": 2})"), {"version 2"}));

  saveSettings(settings, folder.path("saved.json"));
  Settings again;
  loadSettings(folder.path("saved.json"), again);
  EXPECT_EQ(again.get(count), 3);
  EXPECT_TRUE(again.get(enabled));
}

}  // namespace
}  // namespace weft::test
