#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <weft/core/file.hpp>
#include <weft/core/lut.hpp>
#include <weft/io/image_file.hpp>
#include <weft/io/output_file.hpp>
#include <weft/io/settings_file.hpp>

#include "support/assets.hpp"
#include "support/errors.hpp"
#include "support/properties.hpp"

namespace weft::test {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using enum ErrorCode;

struct Files : testing::Test {
  [[nodiscard]] Image throughFile(const Image& image, const std::string& name) const {
    saveImage(image, folder.path(name));
    return loadImage(folder.path(name));
  }

  /// A file of each kind that is read.
  [[nodiscard]] std::vector<std::string> sampleImages() const;

  [[nodiscard]] std::ptrdiff_t fileCount() const {
    return std::distance(fs::directory_iterator(folder.path()), {});
  }

  TemporaryFolder folder;
};

Image gradient(Format format, float scale = 1) {
  Image image({19, 13}, format);
  for (std::uint32_t y = 0; y < 13; ++y) {
    for (std::uint32_t x = 0; x < 19; ++x) image.set(x, y, vec4(scale * vec3(x, y, 50) / 64.0F, 1));
  }
  return image;
}

float largestDifference(const Image& a, const Image& b) {
  float largest = 0;
  for (std::uint32_t y = 0; y < a.size().height; ++y) {
    for (std::uint32_t x = 0; x < a.size().width; ++x) {
      largest = std::max(largest, glm::distance(a.at(x, y), b.at(x, y)));
    }
  }
  return largest;
}

// One row of eight pixels, each channel a run: (128, 64, 32) / 256 * 2^(131 - 128).
const std::string radianceFile =
    "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 8\n\2\2\0\x08\x88\x80\x88\x40\x88\x20\x88\x83"s;

std::vector<std::string> Files::sampleImages() const {
  std::vector<std::string> files{radianceFile};
  for (const char* name : {"a.png", "a.jpg", "a.webp", "a.exr"}) {
    saveImage(gradient(imageFormatFor(name)), folder.path(name));
    files.push_back(readFile(folder.path(name)));
  }
  return files;
}

TEST_F(Files, EightBitImagesRoundTrip) {
  Image image = gradient(Format::RGBA8Unorm);
  for (const char* name : {"a.jpg", "a.JPEG", "a.webp"}) {
    EXPECT_LT(largestDifference(image, throughFile(image, name)), 0.04) << name;
  }
  image.set(3, 2, {1, 0, 0, 0.2F});
  EXPECT_EQ(throughFile(image, "é a.PNG"), image);
  EXPECT_FLOAT_EQ(throughFile(image, "a.webp").at(3, 2).w, 0.2F);
}

TEST_F(Files, PngKeepsEveryByte) {
  EXPECT_TRUE(holdsFor(50, [&] {
    Image image({1 + pick(20), 1 + pick(20)}, Format::BGRA8Unorm);
    for (std::byte& byte : image.bytes()) byte = static_cast<std::byte>(pick(256));
    RC_ASSERT(throughFile(image, "a.png") == image.converted(Format::RGBA8Unorm));
  }));
}

TEST_F(Files, ExrKeepsFloatsAndIntegersExactly) {
  for (const Format format : {Format::RGBA16Float, Format::RGBA32Float, Format::RG16Float,
                              Format::RG11B10Ufloat, Format::RGBA32Uint}) {
    const Image image = gradient(format, 1000);
    EXPECT_EQ(largestDifference(image, throughFile(image, "a.exr")), 0) << infoOf(format).name;
  }
  for (const Format format : {Format::R32Float, Format::R32Uint, Format::Depth32Float}) {
    EXPECT_EQ(throughFile(gradient(format, 64), "a.exr").at(5, 1), vec4(5, 5, 5, 1));
  }
}

TEST_F(Files, EnvironmentsAreLinear) {
  EXPECT_EQ(loadEnvironment(folder.write("a.hdr", radianceFile)).image->at(7, 0), vec4(4, 2, 1, 1));
  Image grey({1, 1}, Format::RGBA8Unorm);
  grey.set(0, 0, vec4(128.0F / 255));
  saveImage(grey, folder.path("a.png"));
  EXPECT_NEAR(loadEnvironment(folder.path("a.png")).image->at(0, 0).x, 0.21586, 1e-4);
}

TEST_F(Files, EveryEnvironmentAndLutAssetLoads) {
  WEFT_REQUIRE_ASSETS();
  for (const fs::path& path : fs::directory_iterator(assetPath("environments"))) {
    EXPECT_EQ(loadEnvironment(path).image->size(), (Size{1024, 512})) << path;
  }
  const vec4 sky = loadImage(assetPath("environments/spruit_sunrise_1k.hdr")).at(100, 100);
  const vec4 lossy = loadImage(assetPath("environments/spruit_sunrise_1k_dwab.exr")).at(100, 100);
  EXPECT_LT(glm::distance(sky, lossy), 0.05F * glm::length(sky));
  for (const fs::path& path : fs::directory_iterator(assetPath("luts"))) {
    if (path.extension() != ".cube") continue;
    const Lut lut = loadLut(path);
    EXPECT_TRUE(lut.curves || lut.cube) << path;
  }
}

TEST_F(Files, AnImageThatDoesNotSuitItsFileIsRefused) {
  const auto save = [&](const Image& image, const char* name) {
    return [&, image, name] { saveImage(image, folder.path(name)); };
  };
  EXPECT_TRUE(fails(Unsupported, save(gradient(Format::RGBA8Unorm), "a.bmp"), {"a.bmp", ".png"}));
  EXPECT_TRUE(fails(InvalidArgument, save(gradient(Format::RGBA16Float), "a.png"), {".exr"}));
  EXPECT_TRUE(fails(InvalidArgument, save(gradient(Format::RGBA8Unorm), "a.exr"), {".png"}));
  EXPECT_TRUE(fails(InvalidArgument, save({}, "a.png")));
  EXPECT_TRUE(fails(Unsupported, save({{16384, 1}, Format::RGBA8Unorm}, "a.webp"), {"16383"}));
  EXPECT_EQ(fileCount(), 0);
}

TEST_F(Files, ATruncatedImageIsRefusedUnlessAllItsPixelsAreThere) {
  for (const std::string& whole : sampleImages()) {
    const Image expected = loadImage(folder.write("cut", whole));
    for (std::size_t length = 8; length < whole.size(); length += length < 24 ? 1 : 3) {
      try {
        ASSERT_TRUE(loadImage(folder.write("cut", whole.substr(0, length))) == expected)
            << whole.substr(0, 4) << " at " << length;
      } catch (const Error& error) {
        ASSERT_EQ(error.code(), FileMalformed) << error.what();
      }
    }
  }
}

TEST_F(Files, ADamagedImageLoadsOrThrowsAnError) {
  const std::vector<std::string> files = sampleImages();
  EXPECT_TRUE(holdsFor(600, [&] {
    std::string bytes = files[pick(files.size())];
    const std::uint32_t at = pick(bytes.size());
    bytes[at] = static_cast<char>(pick(256));
    const std::string path = folder.write("damaged", bytes);
    try {
      RC_ASSERT(!loadImage(path).size().empty());
    } catch (const Error& error) {
      RC_ASSERT(error.context().file == path && error.code() != OutOfMemory);
    }
  }));
}

TEST_F(Files, ImageBombsAreRefusedFromTheirHeaders) {
  for (const std::string size : {"20000 +X 20000", "1 +X 70000", "8000 +X 8000"}) {
    const std::string path =
        folder.write("a.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y " + size + "\n");
    EXPECT_TRUE(fails(LimitExceeded, [&] { loadImage(path); }, {"a.hdr"})) << size;
  }
}

TEST_F(Files, AReplacedFileKeepsItsPermissionsAndLinks) {
  const std::string file = folder.write("file", "earlier and longer");
  constexpr fs::perms ownerOnly = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(file, ownerOnly);
  fs::create_symlink("file", folder.path("link"));
  writeFile(folder.path("link"), "later");
  EXPECT_EQ(readFile(file), "later");
  EXPECT_EQ(fs::status(file).permissions(), ownerOnly);

  fs::create_symlink("new", folder.path("dangling"));
  writeFile(folder.path("dangling"), "made");
  EXPECT_EQ(readFile(folder.path("new")), "made");
  EXPECT_EQ(fileCount(), 4);
}

TEST_F(Files, ARedirectedStreamIsAppendedTo) {
  const std::string log = folder.write("log", "one ");
  const int descriptor = open(log.c_str(), O_WRONLY | O_APPEND);
  writeFile("/dev/fd/" + std::to_string(descriptor), "two");
  close(descriptor);
  EXPECT_EQ(readFile(log), "one two");
}

TEST_F(Files, AnUnwritablePathIsRefusedAheadOfTimeToo) {
  fs::create_symlink("loop", folder.path("loop"));
  for (const std::string& path : {folder.path("none/a"), folder.write("file", "") + "/a",
                                  folder.path(), folder.path("loop"), std::string()}) {
    EXPECT_TRUE(fails(FileUnwritable, [&] { checkWritable(path); }, {path}));
    EXPECT_TRUE(fails(FileUnwritable, [&] { writeFile(path, "text"); }, {path}));
  }
  checkWritable(folder.path("new"));
  EXPECT_EQ(fileCount(), 2);
  EXPECT_TRUE(fails(FileUnwritable, [] { writeFile("/dev/full", "text"); }, {"No space"}));
}

TEST_F(Files, AWriteThatStopsHalfWayLeavesTheEarlierFile) {
  const std::string file = folder.write("file", "earlier");
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight{100, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  const auto refused = fails(FileUnwritable, [&] { writeFile(file, std::string(200, 'x')); });
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_TRUE(refused);
  EXPECT_EQ(readFile(file), "earlier");
  EXPECT_EQ(fileCount(), 1);
}

TEST_F(Files, AProcessKilledDuringAWriteLeavesNothingBehind) {
  const std::string file = folder.write("file", "earlier");
  const auto writeUntilKilled = [&] {
    // The signal for too long a file comes in the middle of the write.
    const rlimit tight{100, 100};
    setrlimit(RLIMIT_FSIZE, &tight);
    std::signal(SIGXFSZ, [](int) { std::raise(SIGKILL); });
    writeFile(file, std::string(200, 'x'));
  };
  EXPECT_EXIT(writeUntilKilled(), testing::KilledBySignal(SIGKILL), "");
  EXPECT_EQ(readFile(file), "earlier");
  EXPECT_EQ(fileCount(), 1);
}

enum class Tint : std::uint8_t { Warm, Cool };

struct SettingsFiles : Files {
  void load(const std::string& text) { loadSettings(folder.write("a.json", text), settings); }
  [[nodiscard]] auto values() const {
    return std::tuple(settings.get(on), settings.get(count), settings.get(gain), settings.get(tint),
                      settings.get(label));
  }

  Setting<bool> on{"lamp.on", false, ""};
  Setting<int> count{"lamp.bulbs.count", 1, -9, 9, ""};
  Setting<double> gain{"lamp.gain", 0, 0, 1, ""};
  Setting<Tint> tint{"tint", Tint::Warm, {"warm", "cool"}, ""};
  Setting<std::string> label{"label", "", "text", nullptr, ""};
  Settings settings;
};

TEST_F(SettingsFiles, KeysMayBeNestedOrDottedAndTheLastWins) {
  load(
      "\xEF\xBB\xBF{\r\n\"version\": 1, \"lamp\": {\"bulbs\": {\"count\": -3}, \"gain\": 1},\r\n"
      "\"lamp\": {\"on\": true}, \"lamp.gain\": 0.5, \"tint\": \"Cool\", \"label\": \"é\"}\r\n");
  EXPECT_EQ(values(), std::tuple(true, -3, 0.5, Tint::Cool, "é"));
  load(R"({"lamp": {"bulbs.count": "4"}})");
  EXPECT_EQ(values(), std::tuple(true, 4, 0.5, Tint::Cool, "é"));
}

TEST_F(SettingsFiles, AFaultNamesItsLineAndChangesNothing) {
  const std::vector<std::tuple<std::string, ErrorCode, std::string>> faults{
      {R"("lamp": {"gian": 1})", UnknownSetting, "did you mean 'lamp.gain'"},
      {R"("on": true)", UnknownSetting, "'on'"},
      {R"("lamp.gain": 2)", InvalidSetting, "0 to 1"},
      {R"("lamp.bulbs.count": 1.5)", InvalidSetting, "integer"},
      {R"("tint": ["cool"])", InvalidSetting, "warm, cool"},
      {R"("tint": null)", InvalidSetting, "warm, cool"},
      {R"("label": 3)", InvalidSetting, "quotes"},
      {R"("tint": cool)", FileMalformed, "invalid JSON"}};
  for (const auto& [member, code, mention] : faults) {
    const std::string text = "{\"lamp\": {\"on\": true},\r\n\r\n" + member + "\r\n}";
    EXPECT_TRUE(fails(code, [&] { load(text); }, {"a.json:3: ", mention}));
    EXPECT_FALSE(settings.isSet(on.info()));
  }
  EXPECT_TRUE(fails(FileMalformed, [&] { load("[]"); }, {"object"}));
  EXPECT_TRUE(fails(FileMalformed, [&] { load("\xFF\xFE{\0}\0"s); }, {"UTF-8"}));
  EXPECT_TRUE(fails(FileMalformed, [&] { load(R"({"version": "1"})"); }, {"without quotes"}));
  EXPECT_TRUE(fails(Unsupported, [&] { load(R"({"new": 1, "version": 2})"); }, {"version 2"}));
}

TEST_F(SettingsFiles, WhatIsSavedLoadsAgain) {
  settings.set(count, -7);
  settings.set(gain, 1.0 / 3);
  settings.set(tint, Tint::Cool);
  settings.set(label, "\"é\"\n\\");
  const auto saved = values();
  saveSettings(settings, folder.path("saved.json"));
  settings = {};
  loadSettings(folder.path("saved.json"), settings);
  EXPECT_EQ(values(), saved);
  EXPECT_FALSE(settings.isSet(on.info()));
}

}  // namespace
}  // namespace weft::test
