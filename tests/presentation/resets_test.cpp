// Rule 5, and each row of the table of resets.

#include <weft/pipeline/anti_aliasing.hpp>

#include "probes.hpp"

namespace weft::test {
namespace {

using enum ResetCause;
using enum ResetPolicy;

/// A grey wall with a tile on the left, under TAA, AO and metered exposure, and a counter of each
/// kind beside them. Two frames have been drawn.
struct Stage {
  Scene scene;
  NodeId wall = addShape(scene, shapes::quad(vec2(4)), lambertian(), at(0, 0, -1));
  NodeId tile = addShape(scene, shapes::quad(vec2(0.25F)), lambertian(), at(-0.5));
  View view = plainView();
  std::shared_ptr<Counter> color = Counter::of(view, "color", maskedColor);
  std::shared_ptr<Counter> occlusion =
      Counter::of(view, "occlusion", {.kind = HistoryKind::Occlusion, .masked = true});
  std::shared_ptr<Counter> meter = Counter::of(view, "meter", {.kind = HistoryKind::Exposure});
  std::shared_ptr<Capture> rejection = Capture::of(FrameResources::taaRejection, view);
  std::uint32_t solverVersion = 0;
  LightingConversion lighting;
  std::vector<Reset> done;

  Stage() {
    scene.environment = Environment::uniform(vec3(1));
    view.settings.set("aa", "taa");
    view.settings.set("ao.enabled", "true");
    view.settings.set("exposure.mode", "auto");
    draw();
    draw();
  }

  /// No time passes, so exposure changes only by a reset.
  void draw() {
    done = frameOf({.scene = scene, .solverVersion = solverVersion, .lighting = lighting}, view)
               .resets;
  }

  /// Of colour, occlusion and the meter.
  [[nodiscard]] vec3 ages(uvec2 pixel = middle) const {
    return {color->at(pixel), occlusion->at(pixel), meter->at(pixel)};
  }
  [[nodiscard]] bool taaDropped(uvec2 pixel) const {
    return pixelOf(rejection->image(), pixel).r > 0.5;
  }
  [[nodiscard]] float brightness() const { return pixelOf(view.output().read(), right).g; }
  [[nodiscard]] std::optional<ResetPolicy> policyOf(std::string_view history) const {
    const auto found = std::ranges::find(done, history, &Reset::history);
    return found != done.end() ? found->policy : std::nullopt;
  }
};

constexpr float grey = 0.18F;
constexpr float metering = 0.05F;  // The histogram's bins are coarse.
constexpr std::string_view aoHistory = FrameResources::ambientOcclusion.text;

TEST(ResetTable, CutsAndTheirLikeResetEveryReprojectedHistoryAndNotExposure) {
  const auto asks = [](ResetCause cause) {
    return [cause](Stage& stage) { stage.view.reset({cause}); };
  };
  const std::vector<std::pair<ResetCause, std::function<void(Stage&)>>> rows{
      {Cut, asks(Cut)},
      {QualityChange, asks(QualityChange)},
      {OriginChange, asks(OriginChange)},
      {ProjectionJump, [](Stage& stage) { stage.view.camera.lens.halfHeight /= 2; }},
      {SolverReset, [](Stage& stage) { ++stage.solverVersion; }},
      {SceneLoad, [](Stage& stage) {
         stage.scene = Scene();
         addShape(stage.scene, shapes::quad(vec2(4)), lambertian());
       }}};
  for (const auto& [cause, provoke] : rows) {
    SCOPED_TRACE(static_cast<int>(cause));
    Stage stage;
    provoke(stage);
    stage.scene.environment = Environment::uniform(vec3(4));
    stage.draw();
    EXPECT_EQ(stage.ages(), vec3(1, 1, 3));
    EXPECT_TRUE(stage.taaDropped(corner));
    EXPECT_NEAR(stage.brightness(), 4 * grey, 4 * metering);
    EXPECT_THAT(stage.done, testing::Contains(Reset{cause, std::string(aoHistory), Reseed}));
  }
}

TEST(ResetTable, SizeScaleAndFormatResetOnlyTheHistoriesThatDependOnThem) {
  Stage stage;
  stage.view.format = Format::RGBA32Float;
  stage.draw();
  EXPECT_THAT(stage.done, testing::IsEmpty());
  EXPECT_EQ(stage.ages(), vec3(3));

  // TAA's history has the output's size.
  stage.view.settings.set("resolution.scale", "0.75");
  stage.draw();
  EXPECT_THAT(stage.done, testing::Contains(Reset{Resize, "color", Reseed}));
  EXPECT_EQ(stage.color->at(), 1);
  EXPECT_EQ(stage.policyOf(aoHistory), Reseed);
  EXPECT_FALSE(stage.taaDropped(corner));

  stage.view.size = {40, 40};
  stage.scene.environment.radiance *= 4;
  stage.draw();
  EXPECT_TRUE(stage.taaDropped(corner));
  EXPECT_NEAR(stage.brightness(), 4 * grey, 4 * metering);
}

TEST(ResetTable, AChangeOfLightResetsTheAffectedColourAndNotAoOrExposure) {
  for (const ResetCause cause : {Shadow, Emissive, Foam, Optical}) {
    Stage stage;
    stage.view.reset({cause}, {.nodes = {stage.tile}});
    stage.draw();
    EXPECT_EQ(stage.ages(left), vec3(1, 3, 3));
    EXPECT_EQ(stage.ages(right), vec3(3));
    EXPECT_TRUE(stage.taaDropped(left));
    EXPECT_FALSE(stage.taaDropped(right));

    stage.view.reset({cause});
    stage.scene.environment.radiance *= 4;
    stage.draw();
    EXPECT_EQ(stage.ages(right), vec3(1, 4, 4));
    EXPECT_NEAR(stage.brightness(), 4 * grey, 4 * metering);
    EXPECT_EQ(stage.policyOf(aoHistory), std::nullopt);
  }
}

TEST(ResetTable, TopologyAndDeformationResetTheirRegionOfEveryReprojectedHistory) {
  for (const ResetCause cause : {Topology, Deformation}) {
    Stage stage;
    stage.view.settings.set("ssgi.enabled", "true");
    stage.draw();
    stage.view.reset({cause}, {.nodes = {stage.tile}});
    stage.draw();
    EXPECT_EQ(stage.ages(left), vec3(1, 1, 4));
    EXPECT_EQ(stage.ages(right), vec3(4));
    EXPECT_TRUE(stage.taaDropped(left));
    for (const std::string_view history :
         {aoHistory, {"taaColor"}, {"sceneColorHistory"}, {"screenIndirectLight"}})
      EXPECT_EQ(stage.policyOf(history), RejectRegion) << history;
  }
}

TEST(ResetTable, AChangeOfBasisResetsColourAndExposureAndNotAo) {
  for (const ResetCause cause : {RadianceBasis, Primaries, QuantityConvention, ExposureKey}) {
    Stage stage;
    stage.view.reset({cause});
    stage.scene.environment.radiance *= 16;
    stage.draw();
    EXPECT_EQ(stage.ages(), vec3(1, 3, 1));
    EXPECT_TRUE(stage.taaDropped(corner));
    EXPECT_NEAR(stage.brightness(), grey, metering);
    EXPECT_EQ(stage.policyOf(aoHistory), std::nullopt);
  }
}

TEST(Rule5, ANewLightingConversionConvertsHistoryAndLeavesThePicture) {
  Stage stage;
  const float before = stage.brightness();
  stage.lighting = {.version = 1, .scale = 8};
  stage.scene.environment.radiance *= 8;
  stage.draw();
  // The meter's counter cannot convert.
  EXPECT_EQ(stage.ages(), vec3(2 * 8 + 1, 3, 1));
  EXPECT_FALSE(stage.taaDropped(right));
  EXPECT_NEAR(stage.brightness(), before, 1e-3);
  EXPECT_THAT(stage.done, testing::Contains(Reset{RadianceBasis, "exposure", Convert, 8}));
}

TEST(Rule5, ARegionIsNodesBoxesOrAMask) {
  Stage stage;
  const NodeId glass = addTile(stage.scene, 0.5, vec4(0.5F));
  stage.view.resetHistory();
  stage.draw();
  stage.view.reset({Optical}, {.nodes = {glass}});
  stage.draw();
  EXPECT_EQ(vec2(stage.color->at(middle), stage.color->at(right)), vec2(2, 1));

  // The second box is hidden behind the wall.
  stage.view.reset({Shadow},
                   {.boxes = {{{-0.1, -0.1, -1}, {0.1, 0.1, 0}}, {{-4, -4, -3}, {4, 4, -2}}}});
  stage.draw();
  EXPECT_EQ(vec2(stage.color->at(middle), stage.color->at(right)), vec2(1, 2));

  const Image halves =
      imageOf({2, 1}, Format::R16Float, [](auto x, auto) { return vec4(0.6 * x); });
  stage.view.reset({Foam}, {.mask = Texture::fromImage(device(), halves)});
  stage.draw();
  EXPECT_EQ(stage.color->at(left), 4);
  EXPECT_NEAR(stage.color->at(right), 2 * 0.4 + 1, 0.01);

  EXPECT_TRUE(
      fails(ErrorCode::InvalidArgument, [&] { stage.view.reset({.policy = RejectRegion}); }));
  EXPECT_TRUE(fails(ErrorCode::InvalidArgument, [&] { stage.view.reset({.factor = 0}); }));
}

TEST(Rule5, AnUnfitMaskIsRefusedOrForgottenByARestart) {
  Stage stage;
  const auto resetWith = [&](const Device& owner, Format format) {
    stage.view.reset({Foam}, {.mask = Texture(owner, {{2, 2}, format}, Usage::Sampled)});
    stage.draw();
  };
  EXPECT_TRUE(fails(ErrorCode::InvalidArgument, [&] { resetWith(device(), Format::R32Uint); }));
  EXPECT_TRUE(fails(ErrorCode::InvalidArgument, [&] { resetWith(Device(), Format::R8Unorm); }));
  stage.view.resetHistory();
  stage.draw();
  EXPECT_EQ(stage.ages(), vec3(1));
}

TEST(Rule5, AReaderWithoutAMaskResetsWhole) {
  Stage stage;
  const auto blind = Counter::of(stage.view, "blind", {.kind = HistoryKind::Color});
  const auto other = Counter::of(stage.view, "other");
  stage.draw();
  stage.view.reset({Emissive}, {.nodes = {stage.tile}});
  stage.draw();
  EXPECT_EQ(vec3(blind->at(), other->at(), stage.color->at()), vec3(1, 2, 4));
  EXPECT_EQ(stage.policyOf("blind"), Reseed);

  pipelineOf(stage.view).remove("ReactiveMaskPass");
  stage.view.reset({Emissive}, {.nodes = {stage.tile}});
  stage.draw();
  EXPECT_TRUE(stage.taaDropped(right));
}

TEST(Rule5, ResetsAreScopedAndOrdered) {
  Stage stage;
  View other = plainView();
  const auto otherAge = Counter::of(other, "color", maskedColor);
  frameOf({stage.scene}, other);
  stage.view.reset({.cause = Foam, .history = "color"});
  stage.draw();
  EXPECT_EQ(stage.ages(), vec3(1, 3, 3));
  EXPECT_FALSE(stage.taaDropped(corner));
  frameOf({stage.scene}, other);
  EXPECT_EQ(otherAge->at(), 2);

  // Keep cancels what came before it with its cause, whoever asked.
  stage.view.camera.lens.halfHeight /= 2;
  stage.view.reset({.cause = ProjectionJump, .policy = Keep});
  stage.view.reset({.cause = Shadow, .policy = Keep});
  stage.view.reset({Shadow});
  stage.draw();
  EXPECT_EQ(stage.ages(), vec3(1, 4, 4));
  EXPECT_EQ(stage.policyOf("occlusion"), Keep);
}

TEST(Rule5, ABypassedFrameLeavesNoTrace) {
  Stage stage;
  const float before = stage.brightness();
  stage.view.reset({.cause = ExposureKey, .policy = Bypass});
  stage.scene.environment.radiance *= 64;
  stage.draw();
  EXPECT_EQ(stage.ages(), vec3(1, 3, 1));
  EXPECT_NEAR(stage.brightness(), grey, metering);
  stage.scene.environment.radiance /= 64;
  stage.draw();
  EXPECT_EQ(stage.ages(), vec3(1, 4, 3));
  EXPECT_NEAR(stage.brightness(), before, 0.01);
}

}  // namespace
}  // namespace weft::test
