#include "scenes.hpp"

#include <array>
#include <cmath>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <numbers>
#include <weft/scene/shapes.hpp>

namespace scaling {
namespace {

using namespace weft;

constexpr double turn = 2 * std::numbers::pi;
constexpr dvec3 up{0, 1, 0};
/// Nodes are numbered in order, and sunlitGround() adds these first.
constexpr std::size_t sunNode = 0;
constexpr std::size_t firstObjectNode = 2;

/// Three evenly spread numbers from 0 to 1.
dvec3 scatter(std::uint32_t index) {
  return glm::fract(0.5 +
                    dvec3(0.8191725134, 0.6710436067, 0.5497004779) * static_cast<double>(index));
}

/// Where item `index` of `count` lies on a square grid of that side, centred on the origin.
dvec3 gridPoint(std::uint32_t index, std::uint32_t count, double side) {
  const auto columns = static_cast<std::uint32_t>(std::ceil(std::sqrt(count)));
  const std::uint32_t row = index / columns;
  const dvec2 cell = (dvec2(index % columns, row) + 0.5) / static_cast<double>(columns) - 0.5;
  return {cell.x * side, 0, cell.y * side};
}

dmat4 sunFrom(dvec3 direction) {
  return Camera::lookAt(direction, dvec3(0)).transform;
}

Geometry plane(double side) {
  return shapes::surface({1, 1}, [=](dvec2 uv) { return side * dvec3(uv.x - 0.5, 0, uv.y - 0.5); });
}

/// With a camera that looks down on most of it.
World sunlitGround(double side) {
  World world{.camera = Camera::lookAt({0, 0.4 * side, 0.55 * side}, {0, 0, 0.1 * side},
                                       {.yFov = 0.8, .zNear = 0.2})};
  Scene& scene = world.scene;
  scene.environment = Environment::uniform(vec3(0.3F));
  scene.addNode({.transform = sunFrom({2, 5, 3}),
                 .light = Light{.type = LightType::Directional, .intensity = 3}});
  scene.addNode({.mesh = scene.addMesh(plane(2 * side), {.baseColor = {0.4F, 0.4F, 0.4F, 1}})});
  return world;
}

World bobbing(World world, std::size_t count) {
  std::vector<NodeId> nodes = world.scene.nodes();
  nodes.erase(nodes.begin(), nodes.end() - static_cast<std::ptrdiff_t>(count));
  world.animate = [nodes](Scene& scene, double time) {
    for (const NodeId node : nodes) {
      dmat4 pose = scene.node(node).transform;
      pose[3].y = 1 + 0.5 * std::sin(2 * time + node.index);
      scene.setTransform(node, pose);
    }
  };
  return world;
}

TextureMap paint(Scene& scene, const std::function<vec4(vec2 uv)>& color) {
  constexpr std::uint32_t side = 128;
  Image image({side, side}, Format::RGBA8Unorm);
  for (std::uint32_t y = 0; y < side; ++y) {
    for (std::uint32_t x = 0; x < side; ++x) image.set(x, y, color(vec2(x, y) / float{side}));
  }
  return {.image = scene.addImage(std::move(image))};
}

Material patterned(Scene& scene, std::uint32_t index) {
  const vec3 tint(scatter(index));
  const auto waves = [frequency = glm::floor(2.0F + 6.0F * vec2(tint))](vec2 uv) {
    return glm::sin(static_cast<float>(turn) * frequency * uv);
  };
  const auto height = [&](vec2 uv) { return 0.6F + 0.4F * waves(uv).x * waves(uv).y; };
  return {.roughness = 1,
          .baseColorMap = paint(scene, [&](vec2 uv) { return vec4(tint * height(uv), 1); }),
          .metallicRoughnessMap = paint(scene, [&](vec2 uv) { return vec4(height(uv)); }),
          .normalMap = paint(scene, [&](vec2 uv) { return vec4(0.5F + 0.2F * waves(uv), 1, 1); })};
}

/// An upright tube, 2 m high, whose rings each follow the two nearest joints of a chain.
Geometry limb(std::uint32_t joints) {
  Geometry geometry = shapes::surface({16, 64}, [](dvec2 uv) {
    const double radius = 0.01 + 0.3 * std::sin(uv.y * turn / 2);
    return dvec3(radius * std::sin(turn * uv.x), 2 - 2 * uv.y, radius * std::cos(turn * uv.x));
  });
  for (const vec3 position : geometry.positions) {
    const float along = position.y / 2 * static_cast<float>(joints - 1);
    const std::uint32_t below = std::min(static_cast<std::uint32_t>(along), joints - 2);
    const float share = along - static_cast<float>(below);
    geometry.influences.insert(geometry.influences.end(), {{below, 1 - share}, {below + 1, share}});
  }
  return geometry;
}

}  // namespace

World hiddenObjects(std::uint32_t count) {
  const double side = 3 * std::sqrt(count);
  World world = sunlitGround(side);
  world.camera = Camera::lookAt({0, 1.7, side / 2 + 20}, {0, 3, 0}, world.camera.lens);
  const std::array meshes{world.scene.addMesh(shapes::box({2.6, 12, 2.6}), {}),
                          world.scene.addMesh(shapes::sphere(1, 16), {})};
  for (std::uint32_t index = 0; index < count; ++index) {
    world.scene.addNode({.transform = Transform{gridPoint(index, count, side)},
                         .mesh = meshes.at(index * 7 % 5 % 2)});
  }
  return world;
}

World pointLights(std::uint32_t count) {
  constexpr double side = 60;
  const double spacing = side / std::sqrt(count);
  World world{.camera = Camera::lookAt({0, 65, 30}, {0, 0, 4}, {.yFov = 0.8})};
  Scene& scene = world.scene;
  scene.addNode({.mesh = scene.addMesh(plane(side), {})});
  for (std::uint32_t index = 0; index < count; ++index) {
    scene.addNode({.transform = Transform{gridPoint(index, count, side) + up * (spacing / 2)},
                   .light = Light{.intensity = static_cast<float>(spacing * spacing / 2),
                                  .range = static_cast<float>(2 * spacing)}});
  }
  return world;
}

World stillObjects(std::uint32_t count) {
  const double side = 2 * std::sqrt(count);
  World world = sunlitGround(side);
  std::array<MeshId, 7> meshes{};
  for (std::uint32_t index = 0; index < meshes.size(); ++index) {
    meshes.at(index) = world.scene.addMesh(
        index % 2 == 0 ? shapes::box() : shapes::sphere(0.5F, 12),
        {.baseColor = vec4(scatter(index), 1), .roughness = 0.1F * static_cast<float>(index + 1)});
  }
  for (std::uint32_t index = 0; index < count; ++index) {
    world.scene.addNode({.transform = Transform{gridPoint(index, count, side) + up / 2.0},
                         .mesh = meshes.at(index % meshes.size())});
  }
  return world;
}

World movingObjects(std::uint32_t count) {
  return bobbing(stillObjects(count), count);
}

World oneMovingObject(std::uint32_t count) {
  World world = stillObjects(count);
  const MeshId mesh = world.scene.node(world.scene.nodes().at(firstObjectNode)).mesh;
  world.scene.addNode({.transform = Transform{{0, 0, 0.5 * std::sqrt(count)}}, .mesh = mesh});
  return bobbing(std::move(world), 1);
}

World movingSun(std::uint32_t count, double secondsInADay) {
  World world = stillObjects(count);
  world.scene.environment = Environment::sky();
  world.animate = [secondsInADay, sun = world.scene.nodes().at(sunNode)](Scene& scene,
                                                                         double time) {
    const double hour = 0.7 + turn * time / secondsInADay;
    scene.setTransform(sun, sunFrom({std::cos(hour), std::sin(hour), 0.5}));
  };
  return world;
}

World skinnedCharacters(std::uint32_t count) {
  constexpr std::uint32_t joints = 24;
  constexpr double bone = 2.0 / (joints - 1);
  const double side = 1.5 * std::sqrt(count);
  World world = sunlitGround(side);
  Scene& scene = world.scene;
  const MeshId mesh = scene.addMesh(limb(joints), {.baseColor = {0.8F, 0.4F, 0.3F, 1}});
  std::vector<NodeId> bending;
  for (std::uint32_t index = 0; index < count; ++index) {
    Skin skin{{scene.addNode({.transform = Transform{gridPoint(index, count, side)}})}, {mat4(1)}};
    for (std::uint32_t joint = 1; joint < joints; ++joint) {
      bending.push_back(scene.addNode({.parent = skin.joints.back()}));
      skin.joints.push_back(bending.back());
      skin.inverseBindMatrices.emplace_back(Transform{up * (-bone * joint)}.matrix());
    }
    scene.addNode({.mesh = mesh, .skin = std::make_shared<Skin>(std::move(skin))});
  }
  world.animate = [bending](Scene& posed, double time) {
    for (const NodeId joint : bending) {
      const double angle = 0.1 * std::sin(3 * time + 0.3 * joint.index);
      posed.setTransform(joint, Transform{up * bone, glm::angleAxis(angle, dvec3(0, 0, 1))});
    }
  };
  return world;
}

World texturedMaterials(std::uint32_t count) {
  const double side = 1.2 * std::sqrt(count);
  World world = sunlitGround(side);
  Scene& scene = world.scene;
  for (std::uint32_t index = 0; index < count; ++index) {
    scene.addNode({.transform = Transform{gridPoint(index, count, side) + up / 2.0},
                   .mesh = scene.addMesh(shapes::sphere(0.5F, 16), patterned(scene, index))});
  }
  return world;
}

World maskedCards(std::uint32_t count) {
  constexpr std::uint32_t cardsInBush = 50;
  const std::uint32_t bushes = divideUp(count, cardsInBush);
  const double side = 2 * std::sqrt(bushes);
  World world = sunlitGround(side);
  Scene& scene = world.scene;
  const TextureMap leaves = paint(scene, [](vec2 uv) {
    return vec4(0.3F, 0.6F, 0.2F, glm::length(glm::fract(4.0F * uv) - 0.5F) < 0.35F ? 1 : 0);
  });
  Node node{.mesh = scene.addMesh(
                shapes::quad(),
                {.alphaMode = AlphaMode::Mask, .doubleSided = true, .baseColorMap = leaves})};
  for (std::uint32_t index = 0; index < count; ++index) {
    const dvec3 place = gridPoint(index / cardsInBush, bushes, side) + 1.5 * scatter(index);
    node.instances.emplace_back(Transform{place, glm::dquat(turn * scatter(7 * index))}.matrix());
  }
  scene.addNode(std::move(node));
  return world;
}

World blendedLayers(std::uint32_t count) {
  World world = sunlitGround(20);
  world.camera = Camera::lookAt({0, 3, 12}, {0, 2.5, 0}, world.camera.lens);
  for (std::uint32_t index = 0; index < count; ++index) {
    const Material pane{.baseColor = vec4(scatter(index), 0.1), .alphaMode = AlphaMode::Blend};
    const dvec3 place = dvec3(-1, 3, 0) + dvec3(2, 1, 2) * scatter(index);
    world.scene.addNode(
        {.transform = Transform{place}, .mesh = world.scene.addMesh(shapes::quad({12, 6}), pane)});
  }
  return world;
}

World instances(std::uint32_t count) {
  const double side = 2 * std::sqrt(count);
  World world = sunlitGround(side);
  world.camera = Camera::lookAt({0, 12, side / 2}, {0, 0, side / 2 - 50}, world.camera.lens);
  Node node{.mesh = world.scene.addMesh(shapes::sphere(0.5F, 8), {})};
  for (std::uint32_t index = 0; index < count; ++index) {
    node.instances.emplace_back(Transform{gridPoint(index, count, side) + scatter(index)}.matrix());
  }
  world.scene.addNode(std::move(node));
  return world;
}

World triangles(std::uint32_t count) {
  constexpr double side = 100;
  World world = sunlitGround(side);
  const auto hills = [](dvec2 uv) {
    const dvec2 broad = glm::sin(20.0 * uv);
    const dvec2 fine = glm::sin(230.0 * uv);
    return dvec3(side * (uv.x - 0.5), 4 + 3 * broad.x * broad.y + 0.3 * fine.x * fine.y,
                 side * (uv.y - 0.5));
  };
  const uvec2 cells(std::ceil(std::sqrt(count / 2.0)));
  world.scene.addNode({.mesh = world.scene.addMesh(shapes::surface(cells, hills), {})});
  return world;
}

}  // namespace scaling
