#pragma once

#include <cstdint>
#include <deque>
#include <vector>
#include <weft/scene/scene.hpp>

namespace weft {

/// A scene's nodes as a forest, with world transforms made on demand. Nothing here recurses, and
/// callers have checked the indices.
class Hierarchy {
 public:
  NodeId add(Node node);
  void replace(std::uint32_t index, Node node);
  void setTransform(std::uint32_t index, const dmat4& transform);
  /// The same in two steps, of which the first may run on several threads, for different nodes. It
  /// returns whether the second is due.
  [[nodiscard]] bool storeTransform(std::uint32_t index, const dmat4& transform) {
    dmat4& stored = nodes_[index].transform;
    // A leaf is marked sooner than it is compared.
    const bool moves = links_[index].firstChild == none || transform != stored;
    stored = transform;
    return moves;
  }
  void markStale(std::uint32_t root);
  void setInstances(std::uint32_t index, std::vector<mat4> instances);
  void setMorphWeights(std::uint32_t index, std::vector<float> weights);
  /// These two are with its descendants.
  void markJump(std::uint32_t index);
  void remove(std::uint32_t index);

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(links_.size()); }
  [[nodiscard]] NodeId idAt(std::uint32_t index) const {
    return index < size() && links_[index].alive ? NodeId{index, links_[index].generation}
                                                 : NodeId();
  }
  [[nodiscard]] const Node& node(std::uint32_t index) const { return nodes_[index]; }
  [[nodiscard]] bool hasLights() const { return lightCount_ != 0; }
  /// Whether a node is `root` or one of its descendants.
  [[nodiscard]] bool isWithin(std::uint32_t index, std::uint32_t root) const;

  const dmat4& world(std::uint32_t index) {
    if (links_[index].stale) refresh(index);
    return storedWorld(index);
  }
  Scene::Pose poseAt(std::uint32_t index) {
    return {world(index), links_[index].edits, links_[index].jumps};
  }
  /// Brings the world transforms and the log up to date.
  const ChangeLog& flush();

 private:
  static constexpr std::uint32_t none = NodeId::none;

  struct Links {
    std::uint32_t parent = none;
    std::uint32_t firstChild = none;
    std::uint32_t previous = none;
    std::uint32_t next = none;
    std::uint32_t generation = 0;
    std::uint32_t edits = 0;
    std::uint32_t jumps = 0;
    bool alive = false;
    bool stale = false;    ///< Its world transform is out of date, and so are its descendants'.
    bool changed = false;  ///< It is in `changed_`.
  };

  [[nodiscard]] const dmat4& storedWorld(std::uint32_t index) const {
    return links_[index].parent == none ? nodes_[index].transform : worlds_[index];
  }
  void refresh(std::uint32_t index);
  void store(std::uint32_t index, Node node);
  void setParent(std::uint32_t index, std::uint32_t parent);
  void markChanged(std::uint32_t index);
  void markEdited(std::uint32_t index);
  /// The next node of `root`'s subtree in depth-first order, or none.
  [[nodiscard]] std::uint32_t after(std::uint32_t index, std::uint32_t root,
                                    bool descend = true) const;

  // Deques, because the scene hands out references to their elements.
  std::deque<Node> nodes_;
  std::deque<dmat4> worlds_;  ///< A root has its own transform instead.
  std::vector<Links> links_;
  std::vector<std::uint32_t> free_;
  std::vector<std::uint32_t> changed_;
  std::vector<std::uint32_t> staleAncestors_;  ///< Scratch for refresh().
  std::size_t lightCount_ = 0;
  ChangeLog log_;
};

}  // namespace weft
