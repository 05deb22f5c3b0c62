#include <gmock/gmock.h>

#include <weft/modules/composite_tail.hpp>

#include "camera_choice.hpp"
#include "frame_timer.hpp"
#include "json_reports.hpp"
#include "signals.hpp"

namespace weft::app {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

/// "Draw" makes colour and normals, "Shade" turns the normals into a mask, and "Spare"
/// is culled. Only Shade's module has a switch.
FrameSummary summaryWith(const std::string& shadeName) {
  auto graph = std::make_shared<GraphReport>();
  const TextureShape shape{{4, 4}};
  graph->resources = {{.name = "colour", .shape = shape, .bytes = 64, .first = 0, .last = 2},
                      {.name = "normal", .shape = shape, .bytes = 64, .first = 0, .last = 1},
                      {.name = "mask", .shape = shape, .bytes = 64, .first = 1, .last = 1},
                      {.name = "spare", .shape = shape, .bytes = 64}};
  graph->passes = {{.name = "Draw",
                    .module = "Base",
                    .accesses = {{.resource = 0, .writes = true}, {.resource = 1, .writes = true}}},
                   {.name = shadeName,
                    .module = "Effect",
                    .accesses = {{.resource = 1, .after = 0}, {.resource = 2, .writes = true}}},
                   {.name = "Show", .module = "Base", .accesses = {{.resource = 0, .after = 0}}},
                   {.name = "Spare",
                    .module = "Base",
                    .culled = true,
                    .cullReason = "nothing reads 'spare'",
                    .accesses = {{.resource = 3, .writes = true}}}};
  return {.conditions = {.frame = {.modules = {{"Base", true},
                                               {"Effect", true, "fx.enabled=false", {"a note"}}},
                                   .graph = graph,
                                   .renderSize = {4, 4},
                                   .outputSize = {8, 8}}}};
}

TEST(Signals, SayWhoUsesThemAndHowToBeRidOfThem) {
  const std::vector<Signal> signals = signalsOf(summaryWith("Shade").conditions.frame);
  EXPECT_THAT(signals[1].producers, ElementsAre("Draw"));
  EXPECT_THAT(signals[1].consumers, ElementsAre("Shade"));
  EXPECT_EQ(signals[0].disabledBy, "remove module Base");
  EXPECT_EQ(signals[1].disabledBy, "fx.enabled=false");
  EXPECT_EQ(signals[2].disabledBy, "fx.enabled=false");
  EXPECT_EQ(signals[3].disabledBy, "already unused");
}

TEST(GraphText, ChartsLifetimesAndExplainsCulling) {
  EXPECT_THAT(toText(summaryWith("Shade")),
              AllOf(ContainsRegex("colour +W-R "), ContainsRegex("normal +WR\\. "),
                    ContainsRegex("Spare +Base +nothing reads 'spare'"), HasSubstr("a note"),
                    ContainsRegex("Render scale +0.5"), HasSubstr("GPU times [Gated]")));
}

TEST(GraphReports, KeepUsersTextAsText) {
  const FrameSummary summary = summaryWith("a\"];\\N&lt;\n\xff é");
  EXPECT_THAT(toDot(summary), HasSubstr(R"(label="a\"];\\N&amp;lt; )"
                                        "\uFFFD é\\n"));
  EXPECT_THAT(toJson(summary), HasSubstr(R"("a\"];\\N&lt;\n)"
                                         "\uFFFD é\""));
  EXPECT_THAT(toText(summary), Not(HasSubstr("&lt;\n")));
}

TEST(Bench, NamesTheDefaultAndTheWinner) {
  const BenchReport report{
      .conditions = summaryWith("Shade").conditions,
      .marginal = true,
      .effects = {{"fx.enabled", {"true", 5, 4, 3072}, {"false", 3.5, 3, 1024}}},
      .sources = {{"fx.source", "stored", {{"stored", 2}, {"rebuilt", 1}}}}};
  EXPECT_THAT(toText(report), AllOf(ContainsRegex("fx.enabled=false.* 1.500 ms +1.000 ms +2.0 KiB"),
                                    ContainsRegex("stored[^\n]*default\n"),
                                    ContainsRegex("rebuilt[^\n]*fastest\n")));
  EXPECT_THAT(toJson(report), HasSubstr(R"("winner": "rebuilt")"));
}

TEST(Bench, FindsTheEffectsThatAreOn) {
  const Setting<bool> effect{"fx.enabled", true, ""};
  Settings settings;
  EXPECT_EQ(offValue(effect.info(), settings), "false");
  EXPECT_EQ(offValue(toneMapSetting.info(), settings), std::nullopt);
  settings.set(effect, false);
  EXPECT_EQ(offValue(effect.info(), settings), std::nullopt);
}

TEST(Bench, PassMediansSkipFramesWithOtherPasses) {
  const auto frame = [](const char* pass, double milliseconds) {
    return FrameSample{.gpu = GpuTimes{.passes = {{pass, "", milliseconds}}}};
  };
  EXPECT_THAT(medianPassTimes({frame("a", 1), frame("b", 90), frame("a", 4)}), ElementsAre(2.5));
  EXPECT_EQ(median({9, 1, 2}), 2);
}

TEST(CameraChoice, LooksAtTheOriginOfAnEmptyScene) {
  const Shot shot = chooseShot(Scene(), {.eye = dvec3(0, 0, 3)}, std::nullopt);
  EXPECT_EQ(shot.size, defaultSize);
  EXPECT_EQ(shot.camera.orientation(), dmat3(1));
}

}  // namespace
}  // namespace weft::app
