#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <weft/io/annotations.hpp>
#include <weft/scene/calibration.hpp>
#include <weft/scene/instance_ids.hpp>

namespace weft {
namespace {

using Json = nlohmann::json;

template <class Matrix>
Json rowsOf(const Matrix& matrix) {
  Json rows;
  for (int row = 0; row < Matrix::length(); ++row) {
    // Adding zero takes the sign from -0.
    for (int column = 0; column < Matrix::length(); ++column)
      rows[row].push_back(matrix[column][row] + 0.0);
  }
  return rows;
}

/// A member to a line, and each on one line.
std::string objectOf(const std::vector<std::pair<std::string, Json>>& members) {
  std::vector<std::string> lines;
  lines.reserve(members.size());
  for (const auto& [key, value] : members) {
    lines.push_back(fmt::format("\n  \"{}\": {}", key,
                                value.dump(-1, ' ', false, Json::error_handler_t::replace)));
  }
  return fmt::format("{{{}\n}}\n", fmt::join(lines, ","));
}

}  // namespace

std::string cameraJson(const Camera& camera, Size size) {
  const Calibration calibration = calibrationOf(camera, size);
  const bool perspective = camera.lens.projection == Projection::Perspective;
  return objectOf({{"size", {size.width, size.height}},
                   {"projection", perspective ? "perspective" : "orthographic"},
                   {"intrinsics", rowsOf(calibration.intrinsics)},
                   {"world_to_camera", rowsOf(calibration.worldToCamera)},
                   {"camera_to_world", rowsOf(calibration.cameraToWorld)},
                   {"near", camera.lens.zNear},
                   {"far", camera.lens.zFar}});
}

std::string idTableJson(const Scene& scene) {
  const InstanceIds instanceIds(scene);
  std::vector<std::pair<std::string, Json>> entries;
  for (const NodeId id : scene.nodes()) {
    const Node& node = scene.node(id);
    Json entry{{"name", node.name}};
    if (node.parent) entry["parent"] = scene.node(node.parent).id;
    if (node.mesh) entry["mesh"] = scene.mesh(node.mesh).name;
    for (std::uint32_t instance = 0; instance < node.instances.size(); ++instance) {
      entry["instances"].push_back(instanceIds.of(id, instance));
    }
    entries.emplace_back(std::to_string(node.id), std::move(entry));
  }
  return objectOf(entries);
}

}  // namespace weft
