#include "gltf/loader.hpp"

#include <algorithm>
#include <utility>
#include <weft/core/parallel.hpp>

namespace weft {
namespace gltf {
namespace {

/// Throws the failure of the first job in order of size that has one, whichever thread met it.
void runInParallel(std::vector<Job> jobs) {
  // Longest first, so that the threads finish together.
  std::ranges::stable_sort(jobs, std::greater(), &Job::bytes);
  forEachInParallel(jobs.size(), [&](std::size_t index) { std::exchange(jobs[index].run, {})(); });
}

void load(Loader& loader) {
  const NodeTree tree = treeOf(loader.document);
  survey(loader, tree);

  std::vector<Job> jobs;
  addGeometryJobs(loader, jobs);
  addImageJobs(loader, jobs);
  runInParallel(std::move(jobs));

  Scene& scene = loader.scene;
  for (auto& [source, entry] : loader.images) scene.setImage(entry.id, std::move(entry.image));
  addNodes(loader, tree);
  addSkins(loader);
  addAnimations(loader);
  if (loader.unreadUvSets) loader.document.warn("ignoring textures on UV sets past TEXCOORD_1");
  if (!scene.hasLights()) scene.environment = Environment::studio();
  scene.fileMaterials.resize(loader.document["materials"].size());
  for (const auto& [index, id] : loader.materials) scene.fileMaterials[index] = id;
}

}  // namespace
}  // namespace gltf

Scene loadGltf(const std::string& path, const GltfOptions& options) {
  return io::namingFile(path, [&] {
    gltf::Loader loader(path, options);
    try {
      gltf::load(loader);
    } catch (const Error& error) {
      // A value that the scene refuses is the file's fault, not the caller's.
      if (error.code() != ErrorCode::InvalidArgument) throw;
      throw Error(ErrorCode::FileMalformed, error.cause(), error.context());
    }
    return std::move(loader.scene);
  });
}

std::vector<std::string> filesNamedBy(const std::string& gltfPath, const GltfOptions& options) {
  return io::namingFile(gltfPath, [&] { return gltf::Document(gltfPath, options).filesNamed(); });
}

}  // namespace weft
