#pragma once

#include <deque>
#include <memory>

#include "batch/outputs.hpp"
#include "batch/progress.hpp"
#include "batch/worker_pool.hpp"

namespace weft::app {

/// An image that has been submitted, and where its parts go.
struct Parcel {
  Origin origin{};
  Outputs outputs{};
  Readback color{};
  std::vector<Readback> aovs{};  ///< In the order of `outputs.aovs`.
  std::string cameraJson{};
  bool transparent = false;
  bool endsVideo = false;
  /// Submits it anew, in case the device is lost before it arrives.
  std::function<Parcel()> again{};
};

/// Takes images from the GPU to their files while later ones render. A few are on the GPU at once,
/// and the others are encoded on threads. It tells `progress` what becomes of each.
class Delivery {
 public:
  Delivery(Progress& progress, double fps);

  [[nodiscard]] Progress& progress() const { return progress_; }

  /// False if it is a frame of a video that has failed, whose other frames are of no use.
  bool add(Parcel parcel);
  /// Hands all that is on the GPU to the writers.
  void flush();
  /// Waits for the files. A video that has not had its last frame is dropped.
  void finish();

 private:
  struct Pixels;
  struct Video;

  static Pixels receive(Parcel parcel);
  void collect();
  void write(const Pixels& pixels, Video* video);
  void addFrame(const Pixels& pixels, Video& video) const;

  Progress& progress_;
  double fps_;
  std::deque<std::pair<Parcel, std::shared_ptr<Video>>> onGpu_;
  std::shared_ptr<Video> video_;
  WorkerPool writers_;
  WorkerPool videoWriter_;  ///< One thread, which keeps frames in order.
};

}  // namespace weft::app
