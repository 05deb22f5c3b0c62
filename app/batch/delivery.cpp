#include "batch/delivery.hpp"

#include <algorithm>
#include <atomic>
#include <weft/core/error.hpp>
#include <weft/io/image_file.hpp>
#include <weft/io/output_file.hpp>

#include "batch/video_file.hpp"

namespace weft::app {
namespace {

constexpr std::size_t imagesOnGpu = 2;
constexpr std::uint64_t bytesForWriters = 512 << 20;

}  // namespace

/// A parcel that has arrived. It holds nothing of the device, which is the rendering thread's.
struct Delivery::Pixels {
  Parcel label;
  Image color;
  std::vector<Image> aovs;
};

/// It reports the frames that it took as lost, unless it was finished.
struct Delivery::Video {
  Video(Progress& counts, std::string target) : progress(counts), path(std::move(target)) {}
  Video(const Video&) = delete;
  Video& operator=(const Video&) = delete;
  ~Video() { progress.discard(unsavedFrames); }

  Progress& progress;
  std::string path;
  std::unique_ptr<VideoFile> file;
  std::uint64_t unsavedFrames = 0;
  std::atomic<bool> failed = false;
};

Delivery::Delivery(Progress& progress, double fps)
    : progress_(progress),
      fps_(fps),
      writers_(std::clamp(std::thread::hardware_concurrency(), 2U, 32U) - 1, bytesForWriters),
      videoWriter_(1, bytesForWriters) {}

bool Delivery::add(Parcel parcel) {
  const std::string& path = parcel.outputs.color;
  if (!video_ || video_->path != path)
    video_ = isVideo(path) ? std::make_shared<Video>(progress_, path) : nullptr;
  onGpu_.emplace_back(std::move(parcel), video_);
  const auto hasArrived = [](const Parcel& oldest) { return oldest.color.ready(); };
  while (onGpu_.size() > imagesOnGpu || (onGpu_.size() > 1 && hasArrived(onGpu_.front().first)))
    collect();
  return !video_ || !video_->failed;
}

void Delivery::flush() {
  while (!onGpu_.empty()) collect();
}

void Delivery::finish() {
  flush();
  const Progress::Timer timer(progress_, &PhaseTimes::backlog);
  writers_.wait();
  videoWriter_.wait();
  video_.reset();
}

Delivery::Pixels Delivery::receive(Parcel parcel) {
  Pixels pixels;
  try {
    if (parcel.color) pixels.color = parcel.color.image();
    for (const Readback& aov : parcel.aovs) pixels.aovs.push_back(aov.image());
  } catch (const Error& error) {
    if (error.code() != ErrorCode::DeviceLost || !parcel.again) throw;
    return receive(parcel.again());
  }
  parcel.color = {};
  parcel.aovs.clear();
  parcel.again = nullptr;
  pixels.label = std::move(parcel);
  return pixels;
}

void Delivery::collect() {
  const Origin origin = onGpu_.front().first.origin;
  Parcel parcel = std::move(onGpu_.front().first);
  const std::shared_ptr<Video> video = std::move(onGpu_.front().second);
  onGpu_.pop_front();
  std::shared_ptr<const Pixels> pixels;
  try {
    const Progress::Timer timer(progress_, &PhaseTimes::readback);
    pixels = std::make_shared<Pixels>(receive(std::move(parcel)));
  } catch (const std::exception&) {
    if (video) video->failed = true;
    progress_.fail(origin);
    return;
  }
  std::uint64_t bytes = pixels->color.bytes().size();
  for (const Image& aov : pixels->aovs) bytes += aov.bytes().size();
  const Progress::Timer timer(progress_, &PhaseTimes::backlog);
  (video ? videoWriter_ : writers_).run(bytes, [this, pixels = std::move(pixels), video] {
    write(*pixels, video.get());
  });
}

void Delivery::write(const Pixels& pixels, Video* video) {
  const Progress::Timer timer(progress_, &PhaseTimes::write);
  const Parcel& label = pixels.label;
  Outputs outputs = label.outputs;
  if (video != nullptr && video->failed) return;
  try {
    for (const std::string& path : outputs.paths()) makeFoldersFor(path);
    for (std::size_t index = 0; const auto& [aov, path] : outputs.aovs)
      saveAov(aov, pixels.aovs[index++], path);
    if (!outputs.camera.empty()) writeFile(outputs.camera, label.cameraJson);
    if (video != nullptr) {
      addFrame(pixels, *video);
      if (!label.endsVideo) outputs.color.clear();
    } else if (!outputs.color.empty()) {
      saveImage(pixels.color, outputs.color);
    }
    progress_.succeed(label.origin, outputs.paths(),
                      video == nullptr || label.endsVideo ? "written" : "encoded");
  } catch (const std::exception&) {
    if (video != nullptr) video->failed = true;
    progress_.fail(label.origin);
  }
}

void Delivery::addFrame(const Pixels& pixels, Video& video) const {
  if (!video.file) {
    video.file = std::make_unique<VideoFile>(
        VideoDesc{video.path, pixels.color.size(), fps_, pixels.label.transparent});
  }
  video.file->add(pixels.color);
  if (pixels.label.endsVideo) video.file->finish();
  video.unsavedFrames = pixels.label.endsVideo ? 0 : video.unsavedFrames + 1;
}

}  // namespace weft::app
