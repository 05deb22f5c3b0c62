#pragma once

#include <functional>
#include <map>
#include <utility>
#include <vector>
#include <weft/scene/scene.hpp>

#include "gltf/accessors.hpp"
#include "gltf/budget.hpp"
#include "gltf/document.hpp"

namespace weft::gltf {

/// What the steps of one load share. Each topic is a source file with its functions declared below.
///
/// Only what a shown node needs is read, so what is unused costs nothing.
struct Loader {
  struct GeometryEntry {
    Json primitive;                              ///< The first that has it.
    std::shared_ptr<const Geometry> geometry{};  ///< Null where there is nothing to draw.
  };
  struct MeshEntry {
    std::vector<std::size_t> geometries;  ///< For each primitive, an index into `geometries`.
    MeshId id;
  };
  struct ImageEntry {
    Json json;
    ImageId id;
    Bytes file{};
    std::uint64_t decodedBytes = 0;
    Image image{};
  };

  Loader(const std::string& path, const GltfOptions& options)
      : document(path, options),
        budget(document, options.memoryLimit),
        accessors(document, budget) {}
  Loader(const Loader&) = delete;
  Loader& operator=(const Loader&) = delete;

  Document document;
  Budget budget;
  Accessors accessors;
  Scene scene;

  /// One for all primitives that differ only in their material.
  std::vector<GeometryEntry> geometries;
  /// By buffer view and URI, since exporters list one file many times.
  std::map<std::pair<std::uint64_t, std::string_view>, ImageEntry> images;

  // By the file's indices.
  std::vector<NodeId> nodes;  ///< None for a node outside the chosen scene.
  std::vector<MeshEntry> meshes;
  std::map<std::size_t, MaterialId> materials;
  std::map<std::size_t, ImageId> imageIds;

  MaterialId defaultMaterial;
  bool unreadUvSets = false;
};

/// Decoding that needs nothing more from the document, and so may run on any thread.
struct Job {
  std::uint64_t bytes = 0;  ///< That it makes, as a guide to how long it takes.
  std::function<void()> run{};
};

// nodes.cpp
struct NodeTree {
  std::vector<std::size_t> parents;
  /// The nodes of the chosen scene, each after its parent.
  std::vector<std::size_t> order;
};
NodeTree treeOf(const Document& document);
void addNodes(Loader& loader, const NodeTree& tree);
/// A node's translation, rotation and scale, taken from its matrix if it has one.
Transform restPoseOf(const Json& node);

// survey.cpp
/// Lists the geometries and images that the nodes need, and spends the budget on the whole scene.
void survey(Loader& loader, const NodeTree& tree);

// animation.cpp, after the nodes
void addSkins(Loader& loader);
void addAnimations(Loader& loader);

// geometry.cpp
Json dracoOf(const Json& primitive);
/// Calls `visit(reference, compressed)` for each accessor of the vertices and morph targets.
void forEachAttribute(const Json& primitive, const std::function<void(const Json&, bool)>& visit);
void addGeometryJobs(Loader& loader, std::vector<Job>& jobs);

// meshes.cpp, after the geometry
MeshId meshFor(Loader& loader, const Json& reference);
std::size_t morphTargetCount(const Json& mesh);

// materials.cpp
/// An absent reference gives glTF's default material.
MaterialId materialFor(Loader& loader, const Json& reference);

// images.cpp
/// The scene's image is blank until its entry has been decoded.
ImageId imageFor(Loader& loader, const Json& reference);
/// Reads the files and their headers, and spends the budget on them.
void measureImages(Loader& loader);
void addImageJobs(Loader& loader, std::vector<Job>& jobs);

}  // namespace weft::gltf
