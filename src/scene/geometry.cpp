#include <fmt/core.h>

#include <algorithm>
#include <string_view>
#include <weft/core/error.hpp>
#include <weft/scene/geometry.hpp>

#include "checks.hpp"

namespace weft {

void validate(const Geometry& geometry) {
  const std::size_t count = geometry.positions.size();
  const auto checkLength = [&](std::string_view name, std::size_t length) {
    if (length == 0 || length == count) return;
    throw Error(ErrorCode::InvalidArgument,
                fmt::format("geometry has {} {} for {} positions", length, name, count),
                {.remedy = "give one for each position, or none"});
  };
  checkLength("normals", geometry.normals.size());
  checkLength("tangents", geometry.tangents.size());
  checkLength("colors", geometry.colors.size());
  for (const std::vector<vec2>& uvs : geometry.uvs) checkLength("uvs", uvs.size());
  for (const MorphTarget& target : geometry.morphTargets) {
    for (const std::vector<vec3>* offsets :
         {&target.positions, &target.normals, &target.tangents}) {
      checkLength("morph offsets", offsets->size());
      require(std::ranges::all_of(*offsets, [](const vec3& offset) { return allFinite(offset); }),
              "geometry", {}, "its morph targets must be finite");
    }
  }
  const auto isSound = [](const Influence& each) {
    return each.weight >= 0 && std::isfinite(each.weight);
  };
  require(geometry.influences.size() == count * geometry.influencesForEachVertex() &&
              std::ranges::all_of(geometry.influences, isSound),
          "geometry", {}, "each vertex needs equally many influences, none with a negative weight");

  for (const std::uint32_t index : geometry.indices) {
    if (index < count) continue;
    throw Error(ErrorCode::InvalidArgument,
                fmt::format("geometry has index {} but only {} positions", index, count),
                {.remedy = "count vertices from 0"});
  }
  require(geometry.topology != Topology::Triangles || geometry.cornerCount() % 3 == 0, "geometry",
          {}, "each triangle needs three vertices");
  require(geometry.topology != Topology::Lines || geometry.cornerCount() % 2 == 0, "geometry", {},
          "each line needs two vertices");
  require(std::ranges::all_of(geometry.positions, [](const vec3& at) { return allFinite(at); }),
          "geometry", {}, "its positions must be finite");
}

}  // namespace weft
