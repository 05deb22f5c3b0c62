#include <algorithm>
#include <unordered_map>

#include "gltf/draco.hpp"
#include "gltf/loader.hpp"

// A walk over all that the scene shows, which reads counts and decodes nothing. The sizes are
// generous guesses at what the scene and a renderer will hold.

namespace weft::gltf {
namespace {

constexpr std::uint64_t bytesForEachDraw = 256;
constexpr std::uint64_t bytesForEachAttribute = sizeof(vec4);
/// Of triangles, in one frame. A million trees of 50,000 stay below it.
constexpr double maxDrawn = 0x1p36;

/// What each node that shows a geometry or a mesh takes on.
struct Extent {
  std::uint64_t bytes = 0;
  std::uint64_t triangles = 0;
  std::uint64_t draws = 0;
};

/// Equal for primitives that differ at most in their material.
std::string geometryKey(const Json& primitive) {
  std::string key;
  const auto add = [&](std::string_view name, const Json& index) {
    if (index) key.append(name).append("=").append(std::to_string(index.whole())).append(",");
  };
  add("mode", primitive["mode"]);
  add("indices", primitive["indices"]);
  add("draco", dracoOf(primitive)["bufferView"]);
  std::vector<Json> lists = primitive["targets"].items();
  lists.push_back(primitive["attributes"]);
  for (const Json& attributes : lists) {
    key += ';';
    for (const std::string_view name : attributes.keys()) add(name, attributes[name]);
  }
  return key;
}

class Surveyor {
 public:
  explicit Surveyor(Loader& loader)
      : loader_(loader),
        document_(loader.document),
        meshes_(document_["meshes"].size()),
        weightCounts_(document_["nodes"].size()) {
    loader.meshes.resize(meshes_.size());
  }

  void visitNode(std::size_t index) {
    const Json node = document_["nodes"].at(index);
    weightCounts_[index] = 0;
    if (node["camera"])
      spend(node["camera"].itemOf(document_["cameras"])["name"].text("").size(), 1, node);
    const std::uint64_t instances = visitInstances(node.extension("EXT_mesh_gpu_instancing"));
    if (!node["mesh"]) return;

    const Extent& mesh = visitMesh(node["mesh"]);
    spend(instances, mesh.draws * bytesForEachDraw, node);
    drawn_ += static_cast<double>(instances) * static_cast<double>(mesh.triangles);
    if (drawn_ > maxDrawn) {
      node.fail("takes the scene past the limit of 2^36 triangles", ErrorCode::LimitExceeded);
    }
    weightCounts_[index] = morphTargetCount(node["mesh"].itemOf(document_["meshes"]));
    // A node that deforms its mesh has vertices of its own.
    if (node["skin"] || weightCounts_[index] != 0) spend(1, mesh.bytes, node);
    if (node["skin"]) visitSkin(node["skin"]);
  }

  /// After the nodes.
  void visitClip(const Json& clip) {
    for (const Json& channel : clip["channels"].items()) {
      const Json node = channel["target"]["node"];
      const auto weights = node ? weightCounts_[node.indexInto(document_["nodes"])] : std::nullopt;
      if (!weights) continue;
      spend(1, sizeof(NodeAnimation) + *weights * sizeof(float), channel);
      const Json sampler = channel["sampler"].itemOf(clip["samplers"]);
      for (const Json& reference : {sampler["input"], sampler["output"]}) visitFloats(reference);
    }
  }

 private:
  void spend(std::uint64_t count, std::uint64_t bytesEach, const Json& owner) {
    loader_.budget.spend(count, bytesEach, owner);
  }

  void visitFloats(const Json& reference) {
    const Accessor& accessor = loader_.accessors.plan(reference);
    spend(accessor.count, accessor.components * sizeof(float), accessor.json);
  }

  /// Returns how many times the node's mesh is drawn.
  std::uint64_t visitInstances(const Json& instancing) {
    const Json attributes = instancing["attributes"];
    if (!instancing || attributes.keys().empty()) return 1;
    const std::uint64_t count = loader_.accessors.plan(attributes[attributes.keys().front()]).count;
    spend(count, sizeof(mat4) + 3 * bytesForEachAttribute, attributes);
    return count;
  }

  void visitSkin(const Json& reference) {
    const Json skin = reference.itemOf(document_["skins"]);
    spend(skin["joints"].size(), sizeof(mat4), reference);
    if (skin["inverseBindMatrices"]) visitFloats(skin["inverseBindMatrices"]);
  }

  const Extent& visitMesh(const Json& reference) {
    const std::size_t index = reference.indexInto(document_["meshes"]);
    if (meshes_[index]) return *meshes_[index];
    Extent& mesh = meshes_[index].emplace();
    for (const Json& primitive : document_["meshes"].at(index)["primitives"].items()) {
      const auto [entry, isNew] = known_.try_emplace(geometryKey(primitive), geometries_.size());
      if (isNew) geometries_.push_back(visitGeometry(primitive));
      loader_.meshes[index].geometries.push_back(entry->second);
      mesh.bytes += geometries_[entry->second].bytes;
      mesh.triangles += geometries_[entry->second].triangles;
      ++mesh.draws;
      visitMaterials(primitive);
    }
    return mesh;
  }

  Extent visitGeometry(const Json& primitive) {
    loader_.geometries.push_back({primitive});
    Accessors& accessors = loader_.accessors;
    std::uint64_t attributes = 0;
    std::uint64_t vertices = 0;
    forEachAttribute(primitive, [&](const Json& reference, bool compressed) {
      ++attributes;
      if (!compressed)
        vertices = std::max<std::uint64_t>(vertices, accessors.plan(reference).count);
    });
    std::uint64_t corners = vertices;
    if (const Json draco = dracoOf(primitive)) {
      accessors.planView(draco["bufferView"]);
      const DracoCounts counts = measureDraco(loader_.document.view(draco["bufferView"]), draco);
      spend(counts.triangles, counts.workingBytesForEachTriangle, draco);
      vertices = std::max(vertices, counts.vertices);
      corners = 3 * counts.triangles;
    } else if (primitive["indices"]) {
      corners = accessors.plan(primitive["indices"]).count;
    }
    if (primitive["mode"].whole(4) != 4) corners *= 3;  // As when a strip becomes a list.
    const std::uint64_t bytes = corners * sizeof(std::uint32_t) +
                                std::min(vertices, corners) * attributes * bytesForEachAttribute +
                                primitive["targets"].size() * sizeof(MorphTarget);
    spend(1, bytes, primitive);
    return {.bytes = bytes, .triangles = corners / 3};
  }

  /// Materials are small, and reading them finds the images.
  void visitMaterials(const Json& primitive) {
    materialFor(loader_, primitive["material"]);
    const Json mappings = primitive.extension("KHR_materials_variants")["mappings"];
    if (mappings.size() == 0) return;
    spend(document_["extensions"]["KHR_materials_variants"]["variants"].size(),
          sizeof(SceneVariant::Choice), mappings);
    for (const Json& mapping : mappings.items()) materialFor(loader_, mapping["material"]);
  }

  Loader& loader_;
  const Document& document_;
  std::vector<std::optional<Extent>> meshes_;
  /// Of each node's morph weights; none for a node that is not shown.
  std::vector<std::optional<std::size_t>> weightCounts_;
  std::unordered_map<std::string, std::size_t> known_;
  std::vector<Extent> geometries_;
  double drawn_ = 0;
};

}  // namespace

void survey(Loader& loader, const NodeTree& tree) {
  Surveyor surveyor(loader);
  for (const std::size_t index : tree.order) surveyor.visitNode(index);
  for (const Json& clip : loader.document["animations"].items()) surveyor.visitClip(clip);
  measureImages(loader);
}

}  // namespace weft::gltf
