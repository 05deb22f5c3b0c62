#pragma once

#include <functional>
#include <map>

#include "batch/job.hpp"

namespace weft::app {

/// Changes a scene so that it can be put back. A name that it lacks throws UsageError.
class SceneChanges {
 public:
  /// The scene must outlive it.
  explicit SceneChanges(Scene& scene) : scene_(scene) {}

  /// `before` is the pose that `undo` restores.
  void pose(std::span<const ClipState> clips, std::vector<ClipState> before);
  void chooseVariant(const std::string& name);
  void apply(const NodeChange& change);
  void apply(const MaterialChange& change);
  void apply(const LightChange& change);

  /// Takes back every change so far.
  void undo();

 private:
  /// None if it is neither a name nor an index.
  std::vector<NodeId> findNodes(const std::string& wanted);
  void replace(NodeId id, Node node);
  void move(NodeId id, const dmat4& transform);
  void hide(NodeId root);
  void changeLight(NodeId id, const LightChange& change);

  Scene& scene_;
  std::vector<std::function<void()>> reversals_;
  std::multimap<std::string, NodeId> byName_;
  std::map<std::string, NodeId> byIndex_;
  std::multimap<std::uint32_t, NodeId> children_;
};

}  // namespace weft::app
