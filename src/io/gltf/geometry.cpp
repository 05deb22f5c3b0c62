#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "gltf/draco.hpp"
#include "gltf/loader.hpp"

namespace weft::gltf {
namespace {

using Indices = std::vector<std::uint32_t>;

enum class Mode : std::uint8_t { Points, Lines, LineLoop, LineStrip, Triangles, Strip, Fan };

constexpr std::array<std::string_view, 3> morphedAttributes{"POSITION", "NORMAL", "TANGENT"};

Mode modeOf(const Json& primitive) {
  const std::uint64_t mode = primitive["mode"].whole(4);
  if (mode > 6) primitive["mode"].fail("must be from 0 to 6");
  return static_cast<Mode>(mode);
}

Topology topologyOf(Mode mode) {
  if (mode == Mode::Points) return Topology::Points;
  return mode < Mode::Triangles ? Topology::Lines : Topology::Triangles;
}

/// Separate points, lines or triangles. Vertices left over at the end are dropped, as GPUs do.
Indices asList(Indices indices, Mode mode) {
  if (mode == Mode::Lines) indices.resize(indices.size() / 2 * 2);
  if (mode == Mode::Triangles) indices.resize(indices.size() / 3 * 3);
  if (mode == Mode::Points || mode == Mode::Lines || mode == Mode::Triangles) return indices;
  if (mode == Mode::LineLoop && indices.size() > 1) indices.push_back(indices.front());

  Indices list;
  for (std::size_t at = 1; at < indices.size(); ++at) {
    if (topologyOf(mode) == Topology::Lines) {
      list.insert(list.end(), {indices[at - 1], indices[at]});
    } else if (at >= 2 && mode == Mode::Fan) {
      list.insert(list.end(), {indices[at - 1], indices[at], indices[0]});
    } else if (at >= 2) {
      const std::size_t odd = at % 2;  // Every other triangle of a strip winds backwards.
      list.insert(list.end(), {indices[at - 2], indices[at - 1 + odd], indices[at - odd]});
    }
  }
  return list;
}

/// Renumbers the indices densely, and returns the vertices that they used to name.
Indices compact(Indices& indices) {
  Indices used = indices;
  std::ranges::sort(used);
  used.erase(std::ranges::unique(used).begin(), used.end());
  for (std::uint32_t& index : indices) {
    index = static_cast<std::uint32_t>(std::ranges::lower_bound(used, index) - used.begin());
  }
  return used;
}

/// An application's own attributes start with an underscore.
bool isRead(std::string_view attribute) {
  return !attribute.starts_with('_');
}

bool isCompressed(const Json& primitive, std::string_view attribute) {
  return static_cast<bool>(dracoOf(primitive)["attributes"][attribute]);
}

/// All that a primitive is read from.
struct Source {
  PrimitiveData data{};
  Bytes dracoStream{};
  /// For each morph target, its morphedAttributes. Null where it lacks one.
  std::vector<std::array<const Accessor*, 3>> targets{};
};

Source sourceOf(Loader& loader, const Json& primitive) {
  Source source;
  for (const std::string_view name : primitive["attributes"].keys()) {
    if (!isRead(name)) continue;
    const Json reference = primitive["attributes"][name];
    source.data.attributes.emplace(
        name, isCompressed(primitive, name)
                  ? Accessor::describe(reference.itemOf(loader.document["accessors"]))
                  : loader.accessors[reference]);
  }
  if (const Json draco = dracoOf(primitive)) {
    source.dracoStream = loader.document.view(draco["bufferView"]);
  } else if (primitive["indices"]) {
    source.data.indices = loader.accessors[primitive["indices"]];
  }
  for (const Json& target : primitive["targets"].items()) {
    std::ranges::transform(morphedAttributes, source.targets.emplace_back().begin(),
                           [&](std::string_view name) {
                             return target[name] ? &loader.accessors[target[name]] : nullptr;
                           });
  }
  return source;
}

Indices indicesOf(const Json& primitive, const PrimitiveData& data, Mode mode) {
  const std::size_t vertexCount = data.attributes.at("POSITION").count;
  const std::size_t count = data.indices ? data.indices->count : vertexCount;
  Indices indices = data.indices ? data.indices->readIndices() : Indices(count);
  if (!data.indices) std::iota(indices.begin(), indices.end(), 0U);
  if (const std::size_t last = count == 0 ? 0 : std::ranges::max(indices);
      count != 0 && last >= vertexCount) {
    primitive["indices"].fail(fmt::format("refers to vertex {} of {}", last, vertexCount));
  }
  return asList(std::move(indices), mode);
}

/// Reads the chosen vertices of a primitive's attributes.
struct AttributeReader {
  std::size_t vertexCount;
  const Indices& selection;

  template <class T>
  [[nodiscard]] std::vector<T> read(const Accessor& accessor, const Json& place) const {
    if (accessor.count != vertexCount) {
      place.fail(fmt::format("has {} elements, and POSITION has {}", accessor.count, vertexCount));
    }
    return accessor.read<T>(selection);
  }
};

/// From sets of four joints and four weights for each vertex.
std::vector<Influence> interleave(std::span<const std::array<std::vector<vec4>, 2>> sets) {
  std::vector<Influence> influences;
  for (std::size_t vertex = 0; !sets.empty() && vertex < sets[0][0].size(); ++vertex) {
    for (const auto& [joints, weights] : sets) {
      for (int lane = 0; lane < 4; ++lane) {
        influences.push_back(
            {static_cast<std::uint32_t>(std::clamp(joints[vertex][lane], 0.0F, 1e9F)),
             std::max(weights[vertex][lane], 0.0F)});
      }
    }
  }
  return influences;
}

std::shared_ptr<const Geometry> readGeometry(const Json& primitive, const Source& source) {
  const PrimitiveData& data = source.data;
  const std::size_t vertexCount = data.attributes.at("POSITION").count;
  // Draco decodes a strip to a list.
  const Mode mode = dracoOf(primitive) ? Mode::Triangles : modeOf(primitive);
  Geometry geometry{.topology = topologyOf(mode), .indices = indicesOf(primitive, data, mode)};
  if (geometry.indices.empty()) return nullptr;

  // Many primitives may index one large set of vertices, and must not each copy all of it.
  const Indices selection =
      geometry.indices.size() < vertexCount ? compact(geometry.indices) : Indices{};
  const AttributeReader reader{vertexCount, selection};
  const auto read = [&]<class T>(std::string_view name, std::vector<T>& values) {
    const auto found = data.attributes.find(name);
    if (found != data.attributes.end())
      values = reader.read<T>(found->second, primitive["attributes"][name]);
  };
  read("POSITION", geometry.positions);
  read("NORMAL", geometry.normals);
  if (!geometry.normals.empty()) read("TANGENT", geometry.tangents);
  read("TEXCOORD_0", geometry.uvs[0]);
  read("TEXCOORD_1", geometry.uvs[1]);
  read("COLOR_0", geometry.colors);
  std::vector<std::array<std::vector<vec4>, 2>> sets;
  while (data.attributes.contains(fmt::format("JOINTS_{}", sets.size()))) {
    const std::size_t set = sets.size();
    read(fmt::format("JOINTS_{}", set), sets.emplace_back()[0]);
    read(fmt::format("WEIGHTS_{}", set), sets.back()[1]);
    if (sets.back()[1].empty()) primitive["attributes"].fail("has joints without weights");
  }
  geometry.influences = interleave(sets);
  for (std::size_t target = 0; target < source.targets.size(); ++target) {
    const auto offsets = [&](std::size_t attribute) {
      const Accessor* accessor = source.targets[target].at(attribute);
      const Json place = primitive["targets"].at(target)[morphedAttributes.at(attribute)];
      return accessor != nullptr ? reader.read<vec3>(*accessor, place) : std::vector<vec3>();
    };
    geometry.morphTargets.push_back({offsets(0), offsets(1), offsets(2)});
  }
  return std::make_shared<const Geometry>(std::move(geometry));
}

}  // namespace

Json dracoOf(const Json& primitive) {
  return primitive.extension("KHR_draco_mesh_compression");
}

void forEachAttribute(const Json& primitive, const std::function<void(const Json&, bool)>& visit) {
  const Json attributes = primitive["attributes"];
  for (const std::string_view name : attributes.keys()) {
    if (isRead(name)) visit(attributes[name], isCompressed(primitive, name));
  }
  for (const Json& target : primitive["targets"].items()) {
    for (const std::string_view name : morphedAttributes) {
      if (target[name]) visit(target[name], false);
    }
  }
}

void addGeometryJobs(Loader& loader, std::vector<Job>& jobs) {
  for (Loader::GeometryEntry& entry : loader.geometries) {
    const auto source = std::make_shared<Source>(sourceOf(loader, entry.primitive));
    const auto positions = source->data.attributes.find("POSITION");
    if (positions == source->data.attributes.end()) continue;
    jobs.push_back(
        {positions->second.count * sizeof(vec3), [&budget = loader.budget, &entry, source] {
           const Json draco = dracoOf(entry.primitive);
           const std::deque<std::string> decoded =
               draco ? decodeDraco(source->dracoStream, draco, budget, source->data)
                     : std::deque<std::string>();
           entry.geometry = readGeometry(entry.primitive, *source);
         }});
  }
}

}  // namespace weft::gltf
