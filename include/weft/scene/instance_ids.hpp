#pragma once

#include <cstdint>
#include <vector>
#include <weft/scene/scene.hpp>

namespace weft {

/// A distinct number for each time that a mesh is drawn. A node's first or only instance has the
/// node's ID, and further ones count on from the highest ID in the scene, node by node.
class InstanceIds {
 public:
  explicit InstanceIds(const Scene& scene);

  /// 0 for a node that the scene lacked.
  [[nodiscard]] std::uint32_t of(NodeId node, std::uint32_t instance) const;

 private:
  struct Entry {
    std::uint32_t first = 0;
    std::uint32_t second = 0;
  };

  std::vector<Entry> entries_;
};

}  // namespace weft
