// One second of a simulation that steps at 30 Hz, shown at 144 Hz in split screen, 10,000 km from
// where it began. The ball teleports at 0.4 s, and the origin follows the cart at 0.7 s.
//
// simulation PREFIX [HEIGHT] writes PREFIX-000.png to PREFIX-143.png.
#include <fmt/core.h>

#include <array>
#include <cmath>
#include <deque>
#include <iostream>
#include <weft/io/image_file.hpp>
#include <weft/renderer/timeline.hpp>
#include <weft/scene/shapes.hpp>

namespace {

using namespace weft;

/// It knows nothing of drawing but which node stands for each body.
struct Simulation {
  NodeId cart;
  NodeId ball;
  NodeId sun;
  dvec3 site{1e7, 0, 0};  ///< From the present origin.
  std::uint32_t originEpoch = 0;
  int steps = 0;

  [[nodiscard]] double time() const { return steps / 30.0; }

  [[nodiscard]] SimulationState state() const {
    const double angle = 1.2 * time();
    const Transform cartPose{site + dvec3(2 * std::sin(angle), 0.25, 2 * std::cos(angle)),
                             {std::cos(angle / 2), 0, std::sin(angle / 2), 0}};
    const double height = 0.35 + std::abs(std::sin(5 * time()));
    const Transform ballPose{site + dvec3(steps < 12 ? -0.8 : 0.9, height, 0)};
    return {
        .time = time(),
        .originEpoch = originEpoch,
        .bodies = {{cart, cartPose}, {.node = ball, .pose = ballPose, .teleported = steps == 12}},
        .lights = {{.node = sun, .intensity = 100'000, .unit = LightUnit::Lux}}};
  }
};

Simulation build(Scene& scene) {
  Simulation world;
  const auto add = [&](Geometry shape, vec4 color, const dvec3& place) {
    return scene.addNode({.transform = Transform{world.site + place},
                          .mesh = scene.addMesh(std::move(shape), {.baseColor = color})});
  };
  scene.environment = Environment::sky();
  add(shapes::box({12, 0.2, 12}), {0.35, 0.35, 0.33, 1}, {0, -0.1, 0});
  for (const double x : {-3, 3}) {
    for (const double z : {-3, 3})
      add(shapes::box({0.3, 1.6, 0.3}), {0.8, 0.8, 0.75, 1}, {x, 0.8, z});
  }
  world.cart = add(shapes::box({0.9, 0.5, 0.5}), {0.05, 0.2, 0.7, 1}, {});
  world.ball = add(shapes::sphere(0.35, 32), {0.8, 0.15, 0.05, 1}, {});
  world.sun = scene.addNode({.transform = Camera::lookAt({-2, 3, 2}, {0, 0, 0}).transform,
                             .light = Light{.type = LightType::Directional}});
  return world;
}

void advance(Simulation& world, Scene& scene) {
  if (++world.steps != 21) return;
  const dvec3 offset = scene.worldTransform(world.cart)[3];
  scene.rebase(offset);
  world.site -= offset;
  world.originEpoch = scene.originEpoch();
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 2) return 2;
  const auto height = static_cast<std::uint32_t>(argc > 2 ? std::stoul(argv[2]) : 360);
  Scene scene;
  Simulation world = build(scene);
  Timeline timeline(scene, {.lighting = {.version = 1, .scale = 4e-5}});
  timeline.push(world.state());

  Renderer renderer;
  const Texture screen = Texture::renderTarget(renderer.device(), {2 * height, height});
  View overview{.target = screen, .viewport = Rect{0, 0, height, height}};
  View chase{.target = screen, .viewport = Rect{height, 0, height, height}};
  chase.settings.set("exposure.mode", "auto");
  for (View* view : {&overview, &chase})
    view->settings.set("shadows.size", std::to_string(std::max(4 * height, 64U)));

  std::deque<Readback> pictures;
  int saved = 0;
  const auto saveOldest = [&] {
    saveImage(pictures.front().image(), fmt::format("{}-{:03}.png", argv[1], saved++));
    pictures.pop_front();
  };
  for (int frame = 0; frame < 144; ++frame) {
    const double now = frame / 144.0;
    while (world.time() < now) {
      advance(world, scene);
      timeline.push(world.state());
    }
    const FrameState state = timeline.present(now);

    // Cameras follow the presented poses, and not the simulation's.
    const dmat4& cart = scene.worldTransform(world.cart);
    chase.camera = Camera::lookAt(cart * dvec4(-2.2, 1.2, 1.6, 1), cart * dvec4(0.3, 0.3, -0.8, 1),
                                  {.yFov = 1});
    overview.camera = Camera::lookAt(world.site + dvec3(2, 5, 9), world.site);
    renderer.render(state, std::array{&overview, &chase}).check();

    pictures.push_back(chase.readOutput());
    while (!pictures.empty() && pictures.front().ready()) saveOldest();
  }
  while (!pictures.empty()) saveOldest();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
