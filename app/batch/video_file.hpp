#pragma once

#include <sys/types.h>

#include <string>
#include <weft/core/image.hpp>

#include "batch/descriptor.hpp"

namespace weft::app {

struct VideoDesc {
  std::string path{};  ///< Ends in .mp4 or .webm.
  Size size{};
  double fps = 30;
  bool alpha = false;  ///< Only WebM keeps it.
};

/// An ffmpeg process that encodes frames. Until `finish`, its work is in a file with no name, so
/// however this process ends, no part of a video is left. Failures throw FileUnwritable.
class VideoFile {
 public:
  explicit VideoFile(const VideoDesc& desc);
  VideoFile(const VideoFile&) = delete;
  VideoFile& operator=(const VideoFile&) = delete;
  ~VideoFile();

  /// sRGB in RGBA8Unorm, of the video's size.
  void add(const Image& frame);
  void finish();

 private:
  /// Throws with what ffmpeg said, unless it succeeded.
  void waitForEncoder();

  std::string path_;
  Descriptor video_;
  Descriptor messages_;
  Descriptor frames_;
  pid_t encoder_ = 0;
};

}  // namespace weft::app
