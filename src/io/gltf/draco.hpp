#pragma once

#include <deque>
#include <map>
#include <optional>

#include "gltf/accessors.hpp"

namespace weft::gltf {

/// A primitive's vertices by attribute name, and its indices if it has any.
struct PrimitiveData {
  std::map<std::string_view, Accessor> attributes{};
  std::optional<Accessor> indices{};
};

/// What a Draco stream says that it holds.
struct DracoCounts {
  std::uint64_t triangles = 0;
  std::uint64_t vertices = 0;  ///< Seams in the attributes add to them.
  std::uint64_t workingBytesForEachTriangle = 0;
};

/// Reads the header alone. `extension` is a primitive's KHR_draco_mesh_compression.
DracoCounts measureDraco(Bytes stream, const Json& extension);

/// Gives `data` its indices, and gives bytes to the attributes that the stream holds, which so far
/// are only described. The result owns those bytes.
[[nodiscard]] std::deque<std::string> decodeDraco(Bytes stream, const Json& extension,
                                                  Budget& budget, PrimitiveData& data);

}  // namespace weft::gltf
