#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "gltf/loader.hpp"

namespace weft::gltf {
namespace {

using Indices = std::vector<std::uint32_t>;

enum class Mode : std::uint8_t { Points, Lines, LineLoop, LineStrip, Triangles, Strip, Fan };

constexpr std::string_view dracoExtension = "KHR_draco_mesh_compression";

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

PrimitiveData dataOf(Loader& loader, const Json& primitive) {
  const Json draco = primitive.extension(dracoExtension);
  PrimitiveData data = draco ? decodeDraco(loader.document, primitive, draco) : PrimitiveData{};
  for (const std::string_view name : primitive["attributes"].keys()) {
    // An application's own attributes start with an underscore.
    if (data.attributes.contains(name) || name.starts_with('_')) continue;
    data.attributes.emplace(name, loader.accessors[primitive["attributes"][name]]);
  }
  if (!draco && primitive["indices"]) data.indices = loader.accessors[primitive["indices"]];
  return data;
}

Indices indicesOf(Loader& loader, const Json& primitive, const PrimitiveData& data, Mode mode) {
  const std::size_t vertexCount = data.attributes.at("POSITION").count;
  const std::size_t count = data.indices ? data.indices->count : vertexCount;
  loader.document.spend(count * sizeof(std::uint32_t) * (mode == Mode::Triangles ? 1 : 3),
                        primitive);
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
  Loader& loader;
  std::size_t vertexCount;
  const Indices& selection;

  template <class T>
  [[nodiscard]] std::vector<T> read(const Accessor& accessor, const Json& place) const {
    if (accessor.count != vertexCount) {
      place.fail(fmt::format("has {} elements, and POSITION has {}", accessor.count, vertexCount));
    }
    return loader.accessors.read<T>(accessor, selection);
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

std::shared_ptr<const Geometry> readGeometry(Loader& loader, const Json& primitive) {
  const PrimitiveData data = dataOf(loader, primitive);
  if (!data.attributes.contains("POSITION")) return nullptr;
  const std::size_t vertexCount = data.attributes.at("POSITION").count;
  // Draco decodes a strip to a list.
  const Mode mode = primitive.extension(dracoExtension) ? Mode::Triangles : modeOf(primitive);
  Geometry geometry{.topology = topologyOf(mode),
                    .indices = indicesOf(loader, primitive, data, mode)};
  if (geometry.indices.empty()) return nullptr;

  // Many primitives may index one large set of vertices, and must not each copy all of it.
  const Indices selection =
      geometry.indices.size() < vertexCount ? compact(geometry.indices) : Indices{};
  const AttributeReader reader{loader, vertexCount, selection};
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
  for (const Json& target : primitive["targets"].items()) {
    const auto offsets = [&](const Json& at) {
      return at ? reader.read<vec3>(loader.accessors[at], at) : std::vector<vec3>();
    };
    geometry.morphTargets.push_back(
        {offsets(target["POSITION"]), offsets(target["NORMAL"]), offsets(target["TANGENT"])});
  }
  return std::make_shared<const Geometry>(std::move(geometry));
}

/// Gives every variant a choice for the primitive if any has one, so that they undo each other.
void addVariantChoices(Loader& loader, const Json& primitive,
                       const SceneVariant::Choice& standard) {
  const Json mappings = primitive.extension("KHR_materials_variants")["mappings"];
  if (mappings.size() == 0) return;
  const Json names = loader.document["extensions"]["KHR_materials_variants"]["variants"];
  std::vector<SceneVariant>& variants = loader.scene.variants;
  while (variants.size() < names.size())
    variants.push_back({std::string(names.at(variants.size())["name"].text())});
  loader.document.spend(variants.size() * sizeof standard, mappings);
  for (SceneVariant& variant : variants) variant.choices.push_back(standard);
  for (const Json& mapping : mappings.items()) {
    for (const Json& variant : mapping["variants"].items()) {
      variants[variant.indexInto(names)].choices.back().material =
          materialFor(loader, mapping["material"]);
    }
  }
}

/// Equal for primitives that differ at most in their material.
std::string geometryKey(const Json& primitive) {
  std::string key;
  const auto add = [&](std::string_view name, const Json& index) {
    if (index) key += fmt::format("{}={},", name, index.whole());
  };
  add("mode", primitive["mode"]);
  add("indices", primitive["indices"]);
  add("draco", primitive.extension(dracoExtension)["bufferView"]);
  std::vector<Json> lists = primitive["targets"].items();
  lists.push_back(primitive["attributes"]);
  for (const Json& attributes : lists) {
    key += ';';
    for (const std::string_view name : attributes.keys()) add(name, attributes[name]);
  }
  return key;
}

}  // namespace

MeshId meshFor(Loader& loader, const Json& reference) {
  const std::size_t index = reference.indexInto(loader.document["meshes"]);
  if (loader.meshes.contains(index)) return loader.meshes.at(index);

  const Json json = loader.document["meshes"].at(index);
  Mesh mesh{.name = std::string(json["name"].text(""))};
  for (const Json& primitive : json["primitives"].items()) {
    const auto [entry, isNew] = loader.geometries.try_emplace(geometryKey(primitive));
    if (isNew) entry->second = readGeometry(loader, primitive);
    if (entry->second) {
      mesh.primitives.push_back({entry->second, materialFor(loader, primitive["material"])});
      addVariantChoices(loader, primitive,
                        {MeshId{loader.scene.meshTable().size},
                         static_cast<std::uint32_t>(mesh.primitives.size() - 1),
                         mesh.primitives.back().material});
    }
  }
  return loader.meshes[index] = loader.scene.addMesh(std::move(mesh));
}

}  // namespace weft::gltf
