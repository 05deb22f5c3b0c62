#include "gltf/loader.hpp"

#include <utility>

namespace weft {

Scene loadGltf(const std::string& path, const GltfOptions& options) {
  return io::namingFile(path, [&] {
    gltf::Loader loader(path, options);
    try {
      gltf::addNodes(loader);
      gltf::addSkins(loader);
      gltf::addAnimations(loader);
    } catch (const Error& error) {
      // A value that the scene refuses is the file's fault, not the caller's.
      if (error.code() != ErrorCode::InvalidArgument) throw;
      throw Error(ErrorCode::FileMalformed, error.cause(), error.context());
    }
    gltf::decodeImages(loader);
    if (loader.unreadUvSets) loader.document.warn("ignoring textures on UV sets past TEXCOORD_1");
    if (!loader.scene.hasLights()) loader.scene.environment = Environment::studio();
    loader.scene.fileMaterials.resize(loader.document["materials"].size());
    for (const auto& [index, id] : loader.materials) loader.scene.fileMaterials[index] = id;
    return std::move(loader.scene);
  });
}

}  // namespace weft
