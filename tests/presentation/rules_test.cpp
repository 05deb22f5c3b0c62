// The rules of docs/presentation.md, by their numbers. The fifth is in resets_test.cpp.

#include <cmath>
#include <numbers>
#include <weft/renderer/timeline.hpp>

#include "probes.hpp"

namespace weft::test {
namespace {

using enum ErrorCode;
using Status = FrameResult::Status;

/// A plain view that tells its velocity, in metres a frame, and the age of its history.
struct Watcher {
  View view = plainView();
  std::shared_ptr<Capture> capture = Capture::of(FrameResources::motionVector, view);
  std::shared_ptr<Counter> age = Counter::of(view, "age", maskedColor);

  [[nodiscard]] float speedAt(uvec2 pixel) const { return pixelOf(capture->image(), pixel).x; }
  [[nodiscard]] bool shows(uvec2 pixel) const {
    return pixelOf(view.output().read(), pixel).r > 0.5;
  }
};

SimulationState stateOf(double time, NodeId node, double x, bool teleported = false) {
  return {.time = time, .bodies = {{node, at(x), teleported}}};
}

TEST(Rule1, WhatIsAskedForDuringAFrameWaitsForTheNext) {
  Scene scene;
  const NodeId tile = addTile(scene, -0.5);
  Watcher first;
  Watcher second;
  const std::array views{&first.view, &second.view};
  renderer().render({scene}, views).check();
  pipelineOf(first.view).prepend(moduleOf({.type = "Feedback"}, [&](ModuleContext&) {
    scene.setTransform(tile, at(0.5));
    first.view.reset({ResetCause::Cut});
  }));
  renderer().render({scene}, views).check();
  EXPECT_TRUE(first.shows(left) && second.shows(left));
  EXPECT_EQ(first.age->at(), 2);

  pipelineOf(first.view).remove("Feedback");
  renderer().render({scene}, views).check();
  EXPECT_TRUE(first.shows(right) && second.shows(right));
  EXPECT_EQ(first.age->at(), 1);
}

TEST(Rule1, MismatchedOrStaleStatesAreRejectedAndChangeNothing) {
  Scene scene;
  const NodeId tile = addTile(scene, 0);
  const NodeId sun = addSun(scene, {0, 0, -1}, 1);
  const NodeId gone = addTile(scene, 0);
  scene.removeNode(gone);
  Timeline timeline(scene, {.maxAge = 0.25});
  EXPECT_TRUE(fails(StaleHandle, [&] { std::ignore = timeline.present(0); }));
  timeline.push(stateOf(1, tile, -0.5));

  const auto refuses = [&](ErrorCode code, const std::string& word, const SimulationState& state) {
    return fails(code, [&] { timeline.push(state); }, {word});
  };
  EXPECT_TRUE(refuses(InvalidArgument, "version", {.time = 2, .version = 1}));
  EXPECT_TRUE(refuses(InvalidArgument, "metresPerUnit", {.time = 2, .metresPerUnit = 0.01}));
  EXPECT_TRUE(refuses(InvalidArgument, "originEpoch", {.time = 2, .originEpoch = 1}));
  EXPECT_TRUE(
      refuses(InvalidArgument, "unit", {.time = 2, .lights = {{sun, 1, LightUnit::Candela}}}));
  EXPECT_TRUE(
      refuses(InvalidArgument, "lights", {.time = 2, .lights = {{sun, -1, LightUnit::Lux}}}));
  EXPECT_TRUE(refuses(InvalidArgument, "once", {.time = 2, .bodies = {{tile}, {tile}}}));
  EXPECT_TRUE(refuses(InvalidArgument, "finite", stateOf(2, tile, NAN)));
  EXPECT_TRUE(refuses(StaleHandle, "order", stateOf(1, tile, 0)));
  EXPECT_TRUE(refuses(StaleHandle, "node", stateOf(2, gone, 0)));
  EXPECT_TRUE(fails(StaleHandle, [&] { std::ignore = timeline.present(1.3); }));
  EXPECT_TRUE(fails(StaleHandle, [&] { std::ignore = timeline.present(0.7); }));
  EXPECT_TRUE(fails(InvalidArgument, [&] { timeline.setLighting({.scale = 2}); }));

  Watcher watcher;
  const FrameState state = timeline.present(1.2);
  frameOf(state, watcher.view);
  EXPECT_TRUE(watcher.shows(left));
  EXPECT_TRUE(fails(InvalidArgument,
                    [&] { frameOf({.scene = scene, .lighting = {.scale = 2}}, watcher.view); }));
  scene.rebase({1, 0, 0});
  EXPECT_TRUE(fails(InvalidArgument, [&] { frameOf(state, watcher.view); }, {"epoch"}));
  EXPECT_TRUE(refuses(InvalidArgument, "originEpoch", stateOf(2, tile, 0)));
  EXPECT_TRUE(watcher.shows(left));
}

TEST(Rule2, StatesBracketThePoseAndViewsShareBothInstants) {
  Scene scene;
  const NodeId tile = addTile(scene, 0);
  Timeline timeline(scene, {.metresPerUnit = 0.01});
  timeline.push({.time = 0, .metresPerUnit = 0.01, .bodies = {{tile, at(-50)}}});
  timeline.push({.time = 1, .metresPerUnit = 0.01, .bodies = {{tile, at(50)}}});
  Watcher first;
  Watcher second;
  second.view.camera.transform[3].x = 0.5;
  for (const double time : {0.125, 0.5}) {
    renderer().render(timeline.present(time), std::array{&first.view, &second.view}).check();
  }
  const auto tileAround = [](std::uint32_t column) {
    return [column](std::uint32_t x, std::uint32_t y) {
      return vec4(vec3(x + 2 >= column && x < column + 2 && y >= 14 && y < 18), 1);
    };
  };
  EXPECT_TRUE(matches(first.view.output().read(), tileAround(16), 0));
  EXPECT_TRUE(matches(second.view.output().read(), tileAround(8), 0));
  // Neither is the step's own metre.
  EXPECT_NEAR(first.speedAt(middle), 0.375, 1e-3);
  EXPECT_NEAR(second.speedAt(left), 0.375, 1e-3);
}

TEST(Rule2, RotationsTakeTheShortWayAndLightsAreConvertedFromSi) {
  Scene scene;
  const NodeId wall = addShape(scene, shapes::quad(vec2(4)), lambertian());
  const NodeId sun = addSun(scene, {0, 0, -1}, 0);
  Timeline timeline(scene, {.lighting = {.version = 1, .scale = 1e-5}});
  timeline.push({.time = 0, .bodies = {{wall}}, .lights = {{sun, 40000, LightUnit::Lux}}});
  // A quarter turn about Z, as the quaternion on the far side of the sphere.
  timeline.push({.time = 1,
                 .bodies = {{wall, {.rotation = {-1, 0, 0, -1}}}},
                 .lights = {{sun, 120000, LightUnit::Lux}}});
  View view = plainView();
  frameOf(timeline.present(0.25), view);
  EXPECT_NEAR(scene.node(wall).transform[0].y, std::sin(std::numbers::pi / 8), 1e-12);
  EXPECT_NEAR(pixelOf(view.output().read(), middle).r, 0.6 / std::numbers::pi, 2e-3);
}

TEST(Rule3, EachBreakOfMotionGivesNoVelocityAndRejectsItsPixelsAlone) {
  // Each leaves a tile on the right, where there was none.
  using Break = std::function<void(Scene&, NodeId)>;
  const std::vector<std::pair<std::string, Break>> breaks{
      {"spawn", [](Scene& scene, NodeId) { addTile(scene, 0.5); }},
      {"teleport", [](Scene& scene, NodeId tile) { scene.teleport(tile, at(0.5)); }},
      {"reparent",
       [](Scene& scene, NodeId tile) {
         scene.setNode(tile, {.parent = scene.addNode({.transform = at(0.5)}),
                              .mesh = scene.node(tile).mesh});
       }},
      {"detail level",
       [](Scene& scene, NodeId tile) {
         scene.setNode(tile, {.transform = at(0.5),
                              .mesh = scene.addMesh(shapes::box(vec3(0.25F)), unlit(vec4(1)))});
       }},
      {"slot reuse", [](Scene& scene, NodeId tile) {
         const MeshId mesh = scene.node(tile).mesh;
         scene.removeNode(tile);
         EXPECT_EQ(scene.addNode({.transform = at(0.5), .mesh = mesh}).index, tile.index);
       }}};
  for (const auto& [name, apply] : breaks) {
    SCOPED_TRACE(name);
    Scene scene;
    const NodeId tile = addTile(scene, -0.5);
    const NodeId mover = addTile(scene, -0.0625);
    Watcher watcher;
    frameOf({scene}, watcher.view);
    apply(scene, tile);
    scene.setTransform(mover, at(0));
    EXPECT_THAT(
        frameOf({scene}, watcher.view).resets,
        testing::ElementsAre(Reset{ResetCause::BrokenMotion, "age", ResetPolicy::RejectRegion}));
    EXPECT_TRUE(watcher.shows(right));
    EXPECT_NEAR(watcher.speedAt(right), 0, 1e-5);
    EXPECT_NEAR(watcher.speedAt(middle), 0.0625, 1e-3);
    EXPECT_EQ(watcher.age->at(right), 1);
    EXPECT_EQ(watcher.age->at(left), name == "spawn" ? 2 : 1);
    EXPECT_EQ(watcher.age->at(middle), 2);
    EXPECT_THAT(frameOf({scene}, watcher.view).resets, testing::IsEmpty());
  }
}

TEST(Rule3, ADespawnLeavesNoGhostEvenWhereDepthCannotTell) {
  Scene scene;
  // Stripes give TAA a wide range of colours to accept.
  Material striped = unlit(vec4(1));
  striped.baseColorMap = {scene.addImage(imageOf(
      {32, 32}, Format::RGBA8Unorm, [](auto x, auto) { return vec4(vec3(x / 2 % 2), 1); }))};
  addShape(scene, shapes::quad(vec2(2)), striped, at(0, 0, -0.001));
  const NodeId decal = addTile(scene, 0, vec4(0.5, 0.5, 0.5, 1));
  View view = plainView();
  view.settings.set("aa", "taa");
  View amnesiac = view;
  const std::array views{&view, &amnesiac};
  for (int frame = 0; frame < 16; ++frame) renderer().render({scene}, views).check();
  scene.removeNode(decal);
  amnesiac.reset({ResetCause::Emissive});
  renderer().render({scene}, views).check();
  const Image image = view.output().read();
  const Image fresh = amnesiac.output().read();
  for (std::uint32_t x = 14; x < 18; ++x)
    EXPECT_TRUE(near(image.at(x, 16), fresh.at(x, 16), 1e-3F));
  EXPECT_FALSE(image == fresh);
}

TEST(Rule3, ADespawnRejectsTheColourUnderItsShadowToo) {
  Scene scene;
  addShape(scene, shapes::quad(vec2(4)), lambertian(), at(0, 0, -1));
  addSun(scene, {1, 0, -1}, 1);
  const NodeId tile = addTile(scene, -0.5);
  addTile(scene, -3);
  Watcher watcher;
  watcher.view.settings.set("shadows.enabled", "true");
  watcher.view.settings.set("shadows.size", "256");
  const auto occlusion =
      Counter::of(watcher.view, "ao", {.kind = HistoryKind::Occlusion, .masked = true});
  frameOf({scene}, watcher.view);
  EXPECT_LT(pixelOf(watcher.view.output().read(), right).r, 0.01);
  scene.removeNode(tile);
  frameOf({scene}, watcher.view);
  EXPECT_EQ(vec3(watcher.age->at(left), watcher.age->at(middle), watcher.age->at(right)),
            vec3(1, 2, 1));
  EXPECT_EQ(vec2(occlusion->at(left), occlusion->at(right)), vec2(1, 2));
}

TEST(Rule3, ATimelineNeverShowsATeleportUnderWay) {
  Scene scene;
  const NodeId tile = addTile(scene, 0);
  Timeline timeline(scene);
  timeline.push(stateOf(0, tile, -0.5));
  timeline.push(stateOf(1, tile, 0.25, true));
  timeline.push(stateOf(2, tile, 0.375));
  timeline.push(stateOf(3, tile, 0.625));
  Watcher watcher;
  frameOf(timeline.present(0.5), watcher.view);
  EXPECT_TRUE(watcher.shows(left));
  // This passes over the state that has the teleport.
  frameOf(timeline.present(2.5), watcher.view);
  EXPECT_TRUE(watcher.shows(right));
  EXPECT_NEAR(watcher.speedAt(right), 0, 1e-5);
  frameOf(timeline.present(2.75), watcher.view);
  EXPECT_NEAR(watcher.speedAt(right), 0.0625, 1e-3);

  scene.removeNode(tile);
  const NodeId successor = addTile(scene, -0.5);
  frameOf(timeline.present(3), watcher.view);
  EXPECT_EQ(scene.node(successor).transform, at(-0.5).matrix());
}

TEST(Rule3, ATimelineThatRunsUnseenOrRestartsBreaksMotion) {
  Scene scene;
  const NodeId tile = addTile(scene, 0);
  Timeline timeline(scene, {.lighting = {.version = 1, .scale = 1e-4}});
  Watcher watcher;
  timeline.push(stateOf(0, tile, -0.5));
  frameOf(timeline.present(0), watcher.view);
  for (int step = 1; step <= 1000; ++step) timeline.push(stateOf(step, tile, 0.5, step == 1));
  frameOf(timeline.present(1000), watcher.view);
  EXPECT_TRUE(watcher.shows(right));
  EXPECT_NEAR(watcher.speedAt(right), 0, 1e-5);
  EXPECT_EQ(watcher.age->at(corner), 2);

  EXPECT_TRUE(fails(InvalidArgument, [&] { timeline.restart(0); }));
  timeline.restart(1);
  timeline.push({.time = 0, .version = 1, .environment = vec3(2500)});
  frameOf(timeline.present(0), watcher.view);
  EXPECT_EQ(watcher.age->at(corner), 1);
  EXPECT_NEAR(pixelOf(watcher.view.output().read(), corner).r, 0.25, 1e-3);
}

TEST(Rule3, AViewThatMissesAnInstantRejectsWhatMovedInIt) {
  Scene scene;
  const NodeId tile = addTile(scene, -0.5);
  addTile(scene, 0);
  Watcher slow;
  View fast = plainView();
  renderer().render({scene}, std::array{&fast, &slow.view}).check();
  scene.setTransform(tile, at(0.5));
  frameOf({scene}, fast);
  renderer().render({scene}, std::array{&fast, &slow.view}).check();
  EXPECT_EQ(slow.age->at(right), 1);
  EXPECT_EQ(slow.age->at(middle), 2);
}

TEST(Rule4, ARebaseMakesNoVelocityAndKeepsHistory) {
  const dvec3 offset{1e7, -300, 2e6};
  Scene scene;
  const NodeId resting = addTile(scene, -0.5);
  const NodeId moving = addTile(scene, 0);
  Timeline timeline(scene);
  timeline.push({.time = 0, .bodies = {{resting, at(-0.5)}, {moving, at(0)}}});
  Watcher watcher;
  frameOf(timeline.present(0), watcher.view);

  scene.rebase(offset);
  watcher.view.camera.transform[3] -= dvec4(offset, 0);
  timeline.push(
      {.time = 1,
       .originEpoch = 1,
       .bodies = {{resting, {dvec3(-0.5, 0, 0) - offset}}, {moving, {dvec3(1, 0, 0) - offset}}}});
  EXPECT_THAT(frameOf(timeline.present(0.5), watcher.view).resets, testing::IsEmpty());
  EXPECT_TRUE(watcher.shows(left) && watcher.shows(right));
  EXPECT_NEAR(watcher.speedAt(left), 0, 1e-5);
  EXPECT_NEAR(watcher.speedAt(corner), 0, 1e-5);
  EXPECT_NEAR(watcher.speedAt(right), 0.5, 1e-3);
  EXPECT_EQ(watcher.age->at(left), 2);
}

TEST(Rule4, ThePictureIsTheSameFarAwayAndAcrossARebase) {
  const auto film = [](const dvec3& place, bool rebases) {
    Scene scene;
    const NodeId ball = furnish(scene, place);
    View view = fullView(place + dvec3(1, 1.5, 4), place);
    // A far map's texels lie elsewhere, so a shadow's edge is the same only to within a texel.
    view.settings.set("shadows.size", "1024");
    for (int frame = 0; frame < 12; ++frame) {
      if (rebases && frame == 11) {
        scene.rebase(place);
        view.camera.transform[3] -= dvec4(place, 0);
      }
      scene.setTransform(ball, Transform{place - scene.origin() + dvec3(0.01 * frame, 0, 0)});
      frameOf({scene}, view);
    }
    return view.output().read();
  };
  const Image home = film(dvec3(0), false);
  const dvec3 far{1e7, 0, -1e7};
  const Image away = film(far, false);
  EXPECT_LT(rootMeanSquareError(away, home), 0.004);
  EXPECT_LT(rootMeanSquareError(film(far, true), away), 0.002);
}

TEST(Rule6, ALeasedOutputIsNotDrawnOverAndReturnsToUseAfterwards) {
  Scene scene;
  View view = plainView();
  const auto draw = [&](float level) {
    scene.environment = Environment::uniform(vec3(level));
    return frameOf({scene}, view).lease;
  };
  EXPECT_TRUE(fails(InvalidArgument, [&] { std::ignore = view.leaseOutput(); }));
  draw(1);
  Lease lease = view.leaseOutput();
  draw(2);
  const Lease last = draw(3);
  EXPECT_TRUE(matches(lease.texture().read(), vec4(1), 0));
  EXPECT_TRUE(matches(view.output().read(), vec4(3, 3, 3, 1), 0));
  EXPECT_EQ(last.state(), Lease::State::Complete);

  const auto texturesMadeAfter = [&](int frames) {
    for (int frame = 0; frame < frames; ++frame) {
      lease = view.leaseOutput();
      draw(4);
    }
    return device().counters().created.textures;
  };
  const std::uint64_t warm = texturesMadeAfter(3);
  EXPECT_EQ(texturesMadeAfter(10), warm);
}

TEST(Rule6, ReadbacksKeepTheirFramesAndFramesInFlightAreBounded) {
  Scene scene;
  Renderer own(device());
  EXPECT_TRUE(fails(InvalidArgument, [&] { own.setFramesInFlight(0); }));
  own.setFramesInFlight(2);
  View view = plainView(frontCamera(), {256, 256});
  const auto pass = [&] {
    std::vector<Readback> readbacks;
    std::vector<Lease> leases;
    for (std::size_t frame = 0; frame < 6; ++frame) {
      scene.environment = Environment::uniform(vec3(static_cast<float>(frame)));
      leases.push_back(own.render({scene}, std::array{&view}).views[0].lease);
      readbacks.push_back(view.readOutput());
      EXPECT_TRUE(frame < 2 || leases[frame - 2].state() == Lease::State::Complete);
    }
    // Only asking makes it complete: nothing here waits.
    while (leases.back().state() == Lease::State::InFlight || !readbacks.back().ready()) {
    }
    for (std::size_t frame = 0; frame < 6; ++frame)
      EXPECT_EQ(readbacks[frame].image().at(9, 9).r, frame);
    return device().counters().created.buffers;
  };
  const std::uint64_t made = pass();
  EXPECT_EQ(pass(), made);
}

TEST(Rule7, AViewThatFailsBeforeItIsSealedSubmitsNothingAndKeepsItsResets) {
  Scene scene;
  addTile(scene, 0);
  Watcher good;
  Watcher bad;
  const std::array views{&bad.view, &good.view};
  renderer().render({scene}, views).check();
  const Lease held = good.view.leaseOutput();
  bad.view.reset({ResetCause::Cut});
  bad.view.camera.lens.zNear = NAN;

  const std::uint64_t before = device().lastSubmission();
  const FrameResult result = renderer().render({scene}, views);
  EXPECT_EQ(device().lastSubmission(), before + 1);
  EXPECT_EQ(result.views[0].lease.state(), Lease::State::Freed);
  EXPECT_THAT(result.views[0].resets, testing::IsEmpty());
  EXPECT_EQ(result.views[1].lease.submission(), before + 1);
  EXPECT_EQ(good.age->at(), 2);
  EXPECT_EQ(pixelOf(held.texture().read(), middle), vec4(1));

  bad.view.camera = good.view.camera;
  EXPECT_THAT(frameOf({scene}, bad.view).resets,
              testing::ElementsAre(Reset{ResetCause::Cut, "age", ResetPolicy::Reseed}));
}

// loss_test.cpp has the fourth status.
TEST(Rule8, TheStatusSaysHowManyViewsSurvived) {
  const Scene scene;
  View good = plainView();
  View empty = plainView(frontCamera(), {0, 4});
  View bad = plainView();
  bad.viewport = Rect{0, 0, 1, 1};
  const auto statusOf = [&](const std::vector<View*>& views) {
    return renderer().render({scene}, views).status;
  };
  EXPECT_EQ(statusOf({}), Status::Submitted);
  EXPECT_EQ(statusOf({&good, &empty}), Status::Submitted);
  EXPECT_EQ(statusOf({&bad, &good}), Status::PartialFailure);
  EXPECT_EQ(statusOf({&good, &bad}), Status::PartialFailure);
  EXPECT_EQ(statusOf({&bad, &empty}), Status::Aborted);
  EXPECT_EQ(renderer().render({.scene = scene, .originEpoch = 1}, std::array{&good}).status,
            Status::Aborted);
}

}  // namespace
}  // namespace weft::test
