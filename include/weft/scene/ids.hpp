#pragma once

#include <cstdint>

namespace weft {

/// Names something in one Scene. A default one names nothing.
template <class Tag>
struct Id {
  static constexpr std::uint32_t none = ~0U;

  std::uint32_t index = none;
  std::uint32_t generation = 0;  ///< Tells apart the successive users of an index.

  explicit operator bool() const { return index != none; }
  bool operator==(const Id&) const = default;
};

using ImageId = Id<struct ImageTag>;
using MaterialId = Id<struct MaterialTag>;
using MeshId = Id<struct MeshTag>;
using NodeId = Id<struct NodeTag>;

}  // namespace weft
