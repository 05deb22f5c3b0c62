#pragma once

#include <weft/scene/scene.hpp>

namespace weft {

/// Calls `visit(MeshId, const dmat4& toWorld)` for each time that a mesh is drawn rigidly.
template <class Visit>
void forEachPlacement(const Scene& scene, const Visit& visit) {
  for (const NodeId id : scene.nodes()) {
    const Node& node = scene.node(id);
    if (!node.mesh || node.deforms()) continue;
    const dmat4& world = scene.worldTransform(id);
    if (dmat3(world) == dmat3(0)) continue;  // Files hide a node by scaling it to nothing.
    if (node.instances.empty()) visit(node.mesh, world);
    for (const mat4& instance : node.instances) visit(node.mesh, world * dmat4(instance));
  }
}

/// The vertices of all other meshes, as they are skinned and morphed, in world space.
std::vector<dvec3> deformedPoints(const Scene& scene);

}  // namespace weft
