#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <weft/scene/scene.hpp>

namespace weft {

struct GltfOptions {
  /// The folder that the file may read buffers and images from. Empty stands for its own.
  std::string assetRoot{};
  /// The bytes that the scene may expand to. Left at 0, it follows from the size of its files.
  std::uint64_t memoryLimit = 0;
  /// Told of each buffer or image file before it is read, so that it can be watched.
  std::function<void(const std::string& path)> onRead{};
};

/// The default scene of a `.gltf` or `.glb` file, lit by Environment::studio() unless it has
/// lights.
///
/// The file need not be trusted; docs/files.md lists the extensions and limits. Throws
/// FileUnreadable, FileMalformed, Unsupported or LimitExceeded.
Scene loadGltf(const std::string& path, const GltfOptions& options = {});

/// The buffer and image files that it names and may read, which are not opened. It throws likewise.
std::vector<std::string> filesNamedBy(const std::string& gltfPath, const GltfOptions& options = {});

}  // namespace weft
