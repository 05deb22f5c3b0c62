#pragma once

#include <functional>
#include <weft/scene/scene.hpp>

/// Generated scenes. Each has `count` of the thing that it is named for.
namespace scaling {

struct World {
  weft::Scene scene{};
  weft::Camera camera{};
  std::function<void(weft::Scene& scene, double time)> animate{};
};

/// A town at equal density, whose first rows hide the rest.
World hiddenObjects(std::uint32_t count);
/// All are in view, and their range shrinks so that about twelve reach each pixel.
World pointLights(std::uint32_t count);
/// A field of small objects, seen from above. All the scenes below it have a sun with shadows.
World stillObjects(std::uint32_t count);
World movingObjects(std::uint32_t count);
World oneMovingObject(std::uint32_t count);
/// Under the atmosphere, which follows the sun.
World movingSun(std::uint32_t count, double secondsInADay);
/// Each has 2,048 triangles and 24 joints of its own.
World skinnedCharacters(std::uint32_t count);
/// Each has its own colour, normal and roughness images.
World texturedMaterials(std::uint32_t count);
/// Alpha-masked cards of leaves, in bushes.
World maskedCards(std::uint32_t count);
/// Lit panes behind one another, each over about half the picture.
World blendedLayers(std::uint32_t count);
/// Of one 48-triangle mesh in one node, reaching to the horizon.
World instances(std::uint32_t count);
/// Of one mesh that fills the picture.
World triangles(std::uint32_t count);

}  // namespace scaling
