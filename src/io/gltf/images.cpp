#include <utility>

#include "codecs/codecs.hpp"
#include "gltf/loader.hpp"

namespace weft::gltf {
namespace {

/// Runs a step on an image's file, and makes its failure name the image.
template <class Step>
auto run(const Step& step, const Loader::ImageEntry& entry) {
  try {
    return step(entry.file);
  } catch (const Error& error) {
    const std::string_view uri = entry.json["uri"].text("");
    entry.json.fail(error.within({.file = isDataUri(uri) ? "" : std::string(uri)}));
  }
}

}  // namespace

ImageId imageFor(Loader& loader, const Json& reference) {
  const Json all = loader.document["images"];
  ImageId& id = loader.imageIds[reference.indexInto(all)];
  if (id) return id;
  const Json json = reference.itemOf(all);
  const std::pair source(json["bufferView"].whole(~std::uint64_t{0}), json["uri"].text(""));
  const auto [entry, isNew] = loader.images.try_emplace(source, Loader::ImageEntry{json});
  if (isNew) entry->second.id = loader.scene.addImage(Image({1, 1}, Format::RGBA8Unorm));
  return id = entry->second.id;
}

void measureImages(Loader& loader) {
  Document& document = loader.document;
  // Every file adds to the budget, so all are read before any is paid for.
  for (auto& [source, entry] : loader.images) {
    const Json view = entry.json["bufferView"];
    if (view) loader.accessors.planView(view);
    entry.file = view ? document.view(view) : document.read(entry.json["uri"]);
  }
  for (auto& [source, entry] : loader.images) {
    entry.decodedBytes = run(io::decodedBytes, entry);
    // Many images may share one long file, which each has to read.
    loader.budget.spend(1, entry.decodedBytes + entry.file.size(), entry.json);
  }
}

void addImageJobs(Loader& loader, std::vector<Job>& jobs) {
  for (auto& image : loader.images) {
    Loader::ImageEntry& entry = image.second;
    jobs.push_back({entry.decodedBytes, [&entry] { entry.image = run(io::decodeImage, entry); }});
  }
}

}  // namespace weft::gltf
