#pragma once

#include <cstdint>
#include <string>

namespace weft::bench {

/// Tiles side by side. Each count is at least 1, and at most the one before it, triangles aside.
struct Contents {
  std::int64_t nodes = 1;
  std::int64_t materials = 1;  ///< Each has a mesh and vertices of its own.
  std::int64_t textures = 1;   ///< PNG files of 128x128 pixels.
  std::int64_t triangles = 2;  ///< In each mesh, roughly.
};

/// Writes a GLB file, and uses `path` with ".png" added as scratch space.
void writeGltf(const Contents& contents, const std::string& path);

}  // namespace weft::bench
