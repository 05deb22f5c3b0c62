#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <utility>

#include "codecs/codecs.hpp"
#include "gltf/loader.hpp"

namespace weft::gltf {
namespace {

constexpr std::uint64_t maxImageGibibytes = 16;

struct Job {
  Json json;
  Bytes file;
  ImageId id;
  Image image{};
  std::exception_ptr failure{};

  /// Runs a step on the file, and makes its failure name the image.
  template <class Step>
  auto run(const Step& step) const {
    try {
      return step(file);
    } catch (const Error& error) {
      const std::string_view uri = json["uri"].text("");
      json.fail(error.within({.file = isDataUri(uri) ? "" : std::string(uri)}));
    }
  }
};

/// Reads the files and their headers, so that too much is refused before any is decoded.
std::vector<Job> planJobs(Loader& loader) {
  Document& document = loader.document;
  std::vector<Job> jobs;
  std::uint64_t total = 0;
  for (const auto& [source, image] : loader.images) {
    const auto& [json, id] = image;
    const Json view = json["bufferView"];
    jobs.push_back({json, view ? document.view(view) : document.read(json["uri"]), id});
    total += jobs.back().run(io::decodedBytes);
    if (total > maxImageGibibytes << 30U) {
      json.fail(fmt::format("takes the images past the limit of {} GiB", maxImageGibibytes),
                ErrorCode::LimitExceeded);
    }
  }
  // Longest first, so that the threads finish together.
  std::ranges::sort(jobs, std::greater(), [](const Job& job) { return job.file.size(); });
  return jobs;
}

}  // namespace

ImageId imageFor(Loader& loader, const Json& reference) {
  const Json json = reference.itemOf(loader.document["images"]);
  const std::pair source(json["bufferView"].whole(~std::uint64_t{0}), json["uri"].text(""));
  ImageId& id = loader.images.try_emplace(source, json, ImageId{}).first->second.second;
  if (!id) id = loader.scene.addImage(Image({1, 1}, Format::RGBA8Unorm));
  return id;
}

void decodeImages(Loader& loader) {
  std::vector<Job> jobs = planJobs(loader);
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t index = next++; index < jobs.size(); index = next++) {
      try {
        jobs[index].image = jobs[index].run(io::decodeImage);
      } catch (...) {
        jobs[index].failure = std::current_exception();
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

  for (Job& job : jobs) {
    if (job.failure) std::rethrow_exception(job.failure);
    loader.scene.setImage(job.id, std::move(job.image));
  }
}

}  // namespace weft::gltf
