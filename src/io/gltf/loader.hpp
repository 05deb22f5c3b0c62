#pragma once

#include <map>
#include <utility>
#include <vector>
#include <weft/scene/scene.hpp>

#include "gltf/accessors.hpp"
#include "gltf/document.hpp"

namespace weft::gltf {

/// What the steps of one load share. Each topic is a source file with its functions declared below.
///
/// Things join the scene when a node first needs them, so what is unused costs nothing. The tables
/// go from the file's indices to the scene's IDs.
struct Loader {
  Loader(const std::string& path, const GltfOptions& options)
      : document(path, options), accessors(document) {}
  Loader(const Loader&) = delete;
  Loader& operator=(const Loader&) = delete;

  Document document;
  Accessors accessors;
  Scene scene;

  std::vector<NodeId> nodes;  ///< None for a node outside the chosen scene.
  std::map<std::size_t, MeshId> meshes;
  std::map<std::size_t, MaterialId> materials;
  /// By buffer view and URI, since exporters list one file many times.
  std::map<std::pair<std::uint64_t, std::string_view>, std::pair<Json, ImageId>> images;
  MaterialId defaultMaterial;
  bool unreadUvSets = false;
  /// By everything that a primitive's vertices come from. Null where there is nothing to draw.
  std::map<std::string, std::shared_ptr<const Geometry>> geometries;
};

// nodes.cpp
void addNodes(Loader& loader);
/// A node's translation, rotation and scale, taken from its matrix if it has one.
Transform restPoseOf(const Json& node);

// animation.cpp, after the nodes
void addSkins(Loader& loader);
void addAnimations(Loader& loader);

// meshes.cpp
MeshId meshFor(Loader& loader, const Json& reference);

// materials.cpp
/// An absent reference gives glTF's default material.
MaterialId materialFor(Loader& loader, const Json& reference);

// images.cpp
/// The image is blank until decodeImages().
ImageId imageFor(Loader& loader, const Json& reference);
void decodeImages(Loader& loader);

}  // namespace weft::gltf
