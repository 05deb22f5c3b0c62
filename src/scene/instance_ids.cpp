#include <algorithm>
#include <weft/scene/instance_ids.hpp>

namespace weft {

InstanceIds::InstanceIds(const Scene& scene) : entries_(scene.nodeTable().size) {
  const std::vector<NodeId> nodes = scene.nodes();
  std::uint32_t highest = 0;
  for (const NodeId id : nodes) highest = std::max(highest, scene.node(id).id);
  for (const NodeId id : nodes) {
    const Node& node = scene.node(id);
    entries_[id.index] = {node.id, highest + 1};
    if (!node.instances.empty()) highest += static_cast<std::uint32_t>(node.instances.size() - 1);
  }
}

std::uint32_t InstanceIds::of(NodeId node, std::uint32_t instance) const {
  if (node.index >= entries_.size()) return 0;
  const Entry& entry = entries_[node.index];
  return instance == 0 ? entry.first : entry.second + instance - 1;
}

}  // namespace weft
