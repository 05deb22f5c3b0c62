#include "gltf/loader.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <utility>

namespace weft {
namespace gltf {
namespace {

/// Throws the failure of the first job in order of size that has one, whichever thread met it.
void runInParallel(std::vector<Job> jobs) {
  // Longest first, so that the threads finish together.
  std::ranges::stable_sort(jobs, std::greater(), &Job::bytes);
  std::vector<std::exception_ptr> failures(jobs.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t index = next++; index < jobs.size(); index = next++) {
      try {
        std::exchange(jobs[index].run, {})();
      } catch (...) {
        failures[index] = std::current_exception();
        next = jobs.size();
      }
    }
  };
  // With this policy, a process that may start no more threads does the work on this one.
  std::vector<std::future<void>> helpers;
  const auto threads = std::min<std::size_t>(std::thread::hardware_concurrency(), jobs.size());
  while (helpers.size() + 1 < threads) {
    helpers.push_back(std::async(std::launch::async | std::launch::deferred, work));
  }
  work();
  for (std::future<void>& helper : helpers) helper.get();
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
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

}  // namespace weft
