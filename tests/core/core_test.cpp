#include <array>
#include <bit>
#include <cstdio>
#include <fstream>
#include <weft/core/arena.hpp>
#include <weft/core/file.hpp>
#include <weft/core/image.hpp>
#include <weft/core/log.hpp>
#include <weft/core/settings.hpp>
#include <weft/core/text.hpp>

#include "support/errors.hpp"

namespace weft {
namespace {

using test::fails;
using enum ErrorCode;

TEST(Error, SaysWhatItKnowsOnOneLine) {
  const Error inner(Cycle, "bad\nname",
                    {.pass = "blur", .line = 3, .column = 7, .remedy = "mend it"});
  const Error outer = inner.within({.module = "Bloom", .pass = "other", .file = "a.wgsl"});
  EXPECT_STREQ(outer.what(), "a.wgsl:3:7: module 'Bloom', pass 'blur': bad name; mend it");
  EXPECT_EQ(nameOf(outer.code()), "Cycle");
  EXPECT_STREQ(Error(Cycle, "bare").what(), "bare");
}

TEST(Log, WarningsGoToTheHandler) {
  std::string heard;
  const WarningHandler previous = setWarningHandler([&](std::string_view text) { heard = text; });
  warn("{careful}");
  setWarningHandler(previous);
  EXPECT_EQ(heard, "{careful}");
}

enum class Mode : std::uint8_t { Plain, PbrNeutral };

TEST(Settings, ParseEachTypeAndKeepTheirValueOnFailure) {
  const Setting<bool> flag("test.flag", false, "");
  const Setting<int> count("test.count", 2, 1, 8, "");
  const Setting<double> gain("test.gain", 1, -4, 4, "");
  const Setting<Mode> mode("test.mode", Mode::Plain, {"plain", "pbrNeutral"}, "");
  const Setting<std::string> label(
      "test.label", "a", "not empty", [](std::string_view text) { return !text.empty(); }, "");
  Settings settings;
  EXPECT_EQ(settings.get(count), 2);
  EXPECT_FALSE(settings.isSet(count.info()));
  settings.set("test.flag", "TRUE");
  settings.set("test.count", "8");
  settings.set("test.gain", "+1.5");
  settings.set("test.mode", "pbrNeutral");
  settings.set("test.label", "True");
  for (const char* text : {"9", "0", "2.5", "nan", "", "true", "3x"}) {
    EXPECT_TRUE(fails(InvalidSetting, [&] { settings.set("test.count", text); }, {"1 to 8"}));
  }
  EXPECT_TRUE(fails(InvalidSetting, [&] { settings.set("test.mode", "Odd"); }, {"Odd", "plain"}));
  EXPECT_TRUE(fails(InvalidSetting, [&] { settings.set(label, ""); }, {"not empty"}));
  EXPECT_TRUE(fails(UnknownSetting, [&] { settings.set("test.cuont", "1"); }, {"test.count"}));
  EXPECT_TRUE(settings.get(flag));
  EXPECT_EQ(settings.get(count), 8);
  EXPECT_EQ(settings.get(gain), 1.5);
  EXPECT_EQ(settings.get(mode), Mode::PbrNeutral);
  EXPECT_EQ(settings.get(label), "True");
}

TEST(Settings, AKeyHasOneDeclarationAtATime) {
  {
    const Setting<bool> first("test.once", false, "");
    EXPECT_TRUE(fails(InvalidSetting, [] { const Setting<bool> second("test.once", true, ""); }));
    EXPECT_EQ(&findSetting("test.once"), &first.info());
  }
  EXPECT_TRUE(fails(UnknownSetting, [] { findSetting("test.once"); }));
}

TEST(Arena, AlignsKeepsAndReusesItsMemory) {
  struct alignas(256) Wide {
    int value = 0;
  };
  Arena arena;
  const std::string_view small = arena.copy("abc");
  const std::string large(100'000, 'x');
  EXPECT_EQ(std::bit_cast<std::uintptr_t>(&arena.make<Wide>()) % 256, 0);
  EXPECT_EQ(arena.copy(large), large);
  EXPECT_EQ(small, "abc");
  arena.reset();
  EXPECT_EQ(static_cast<const void*>(arena.copy("def").data()), small.data());
}

TEST(Arena, DestroysNewestFirst) {
  std::vector<int> order;
  Arena arena;
  for (const int i : {1, 2, 3}) {
    arena.make<std::shared_ptr<void>>(nullptr, [&order, i](void*) { order.push_back(i); });
  }
  arena.reset();
  EXPECT_THAT(order, testing::ElementsAre(3, 2, 1));
}

TEST(Image, EveryFormatKeepsItsChannels) {
  for (int i = 0; i <= static_cast<int>(Format::Depth32Float); ++i) {
    const auto format = static_cast<Format>(i);
    const FormatInfo& info = infoOf(format);
    const vec4 value = info.kind == TexelKind::Uint ? vec4(7, 70000, 2, 3) : vec4(0.25, 0.5, 1, 0);
    Image image({3, 2}, format);
    image.set(2, 1, value);
    const vec4 read = image.converted(Format::RGBA32Float).at(2, 1);
    for (int c = 0; c < 4; ++c) {
      const float expected = std::cmp_less(c, info.channels) ? value[c] : vec4(0, 0, 0, 1)[c];
      EXPECT_NEAR(read[c], expected, 0.004) << info.name;
    }
  }
}

TEST(Image, StoresBgraBlueFirst) {
  const Image image({1, 1}, Format::BGRA8Unorm, {std::byte{255}, {}, {}, {}});
  EXPECT_EQ(image.at(0, 0), vec4(0, 0, 1, 0));
}

TEST(Image, ClampsWhatAFormatCannotHold) {
  Image packed({1, 1}, Format::RG11B10Ufloat);
  packed.set(0, 0, {-1, 1e-9, 1e9, 1});
  EXPECT_EQ(packed.at(0, 0), vec4(0, 0, 64512, 1));
  Image ids({1, 1}, Format::RG32Uint);
  ids.set(0, 0, {-1, 1e20, 0, 0});
  EXPECT_EQ(ids.at(0, 0), vec4(0, 0x1p32, 0, 1));
}

TEST(Image, RefusesWrongSizes) {
  EXPECT_TRUE(fails(InvalidArgument, [] { return Image({2, 2}, Format::R8Unorm, {{}}); }));
  EXPECT_TRUE(fails(InvalidArgument, [] { return Image({2, 2}, Format::R8Unorm).at(2, 0); }));
  EXPECT_TRUE(
      fails(LimitExceeded, [] { return Image({1U << 30, 1U << 30}, Format::RGBA32Float); }));
}

TEST(Text, ParsesWholeFiniteNumbersAndFindsNearWords) {
  EXPECT_EQ(parseNumber("-1e3"), -1000);
  for (const char* text : {"", "+", "+-1", "1,5", "1 ", "inf", "1e999"}) {
    EXPECT_FALSE(parseNumber(text)) << text;
  }
  const std::array<std::string_view, 3> words{"bloom.radius", "fog", "taa"};
  EXPECT_EQ(nearestWord("RADIUS", words), "bloom.radius");
  EXPECT_EQ(nearestWord("fig", words), "fog");
  EXPECT_EQ(nearestWord("fig", {}), "");
  EXPECT_EQ(listOf(words), "bloom.radius, fog, taa");
  EXPECT_EQ(lowerCase("AÉz"), "aÉz");
}

TEST(File, ReadsBytesOrNamesThePath) {
  const std::string path = testing::TempDir() + "weft cöre test.txt";
  std::ofstream(path, std::ios::binary) << "\xEF\xBB\xBFx\r\n";
  EXPECT_EQ(readFile(path).size(), 6);
  EXPECT_EQ(readTextFile(path), "x\r\n");
  ASSERT_EQ(std::remove(path.c_str()), 0);
  EXPECT_TRUE(fails(FileUnreadable, [&] { readFile(path); }, {path}));
  EXPECT_TRUE(fails(FileUnreadable, [] { readFile(testing::TempDir()); }, {"directory"}));
}

}  // namespace
}  // namespace weft
