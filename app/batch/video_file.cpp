#include "batch/video_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <filesystem>
#include <memory>
#include <weft/core/error.hpp>
#include <weft/core/text.hpp>
#include <weft/io/output_file.hpp>

namespace weft::app {
namespace {

[[noreturn]] void refuse(const std::string& path, std::string_view action, int reason,
                         const char* remedy = "") {
  throw Error(ErrorCode::FileUnwritable,
              fmt::format("cannot {}: {}", action, std::generic_category().message(reason)),
              {.file = path, .remedy = remedy});
}

/// Beside the video, since the folder for temporary files may be small.
Descriptor namelessFile(const std::string& path) {
  std::string name = std::filesystem::path(path).replace_filename(".weft-XXXXXX");
  Descriptor file(mkostemp(name.data(), O_CLOEXEC));
  if (file.get() < 0) refuse(path, "write", errno);
  unlink(name.c_str());
  return file;
}

/// The video goes to standard output by its path, where ffmpeg can seek. No user's text is in it.
std::vector<std::string> commandFor(const VideoDesc& desc) {
  const bool isMp4 = lowerCase(desc.path).ends_with(".mp4");
  std::vector<std::string> words{"ffmpeg"};
  const auto add = [&](std::initializer_list<std::string> more) {
    words.insert(words.end(), more);
  };
  add({"-loglevel", "error", "-y", "-f", "rawvideo", "-pixel_format", "rgba"});
  add({"-video_size", fmt::format("{}x{}", desc.size.width, desc.size.height)});
  add({"-framerate", fmt::format("{}", desc.fps), "-i", "pipe:0"});
  // Left alone, ffmpeg converts with BT.601's matrix and tags nothing, and players assume BT.709.
  add({"-vf", fmt::format("scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd,"
                          "format={}",
                          desc.alpha && !isMp4 ? "yuva420p" : "yuv420p")});
  add({"-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1"});
  add({"-color_range", "tv"});
  if (isMp4) {
    add({"-c:v", "libx264", "-crf", "16", "-movflags", "+faststart", "-f", "mp4"});
  } else {
    add({"-c:v", "libvpx-vp9", "-crf", "20", "-b:v", "0", "-cpu-used", "4", "-row-mt", "1"});
    add({"-f", "webm"});
  }
  add({"/dev/stdout"});
  return words;
}

/// Returns 0, or why it failed. The descriptors become its standard input, output and error.
int spawn(pid_t& process, std::vector<std::string> words, const std::array<int, 3>& streams) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int number = 0; const int stream : streams)
    posix_spawn_file_actions_adddup2(&actions, stream, number++);
  const int reason =
      posix_spawnp(&process, pointers.front(), &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  return reason;
}

}  // namespace

VideoFile::VideoFile(const VideoDesc& desc)
    : path_(desc.path), video_(namelessFile(path_)), messages_(namelessFile(path_)) {
  // Unlike a pipe, a socket can be written without SIGPIPE if ffmpeg has gone.
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    refuse(path_, "start ffmpeg", errno);
  frames_ = Descriptor(ends[0]);
  const Descriptor input(ends[1]);
  const int reason =
      spawn(encoder_, commandFor(desc), {input.get(), video_.get(), messages_.get()});
  if (reason != 0) refuse(path_, "start ffmpeg", reason, "install it, or write numbered images");
}

VideoFile::~VideoFile() {
  if (encoder_ == 0) return;
  kill(encoder_, SIGKILL);
  waitpid(encoder_, nullptr, 0);
}

void VideoFile::add(const Image& frame) {
  for (std::span<const std::byte> bytes = frame.bytes(); !bytes.empty();) {
    const ssize_t sent = send(frames_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent >= 0) {
      bytes = bytes.subspan(static_cast<std::size_t>(sent));
    } else if (const int reason = errno; reason != EINTR) {
      waitForEncoder();
      refuse(path_, "send frames to ffmpeg", reason);
    }
  }
}

void VideoFile::finish() {
  waitForEncoder();
  const auto length = static_cast<std::size_t>(lseek(video_.get(), 0, SEEK_END));
  void* start = mmap(nullptr, length, PROT_READ, MAP_PRIVATE, video_.get(), 0);
  if (start == MAP_FAILED) refuse(path_, "read what ffmpeg wrote", errno);
  const std::shared_ptr<void> mapping(start, [length](void* bytes) { munmap(bytes, length); });
  writeFile(path_, std::span(static_cast<const std::byte*>(start), length));
}

void VideoFile::waitForEncoder() {
  frames_ = Descriptor();
  int status = -1;
  waitpid(std::exchange(encoder_, 0), &status, 0);
  std::string said(300, '\0');
  said.resize(std::max<ssize_t>(pread(messages_.get(), said.data(), said.size(), 0), 0));
  // It logs nothing but errors, and after some of those, such as a full disk, it exits with 0.
  if (status == 0 && said.empty()) return;
  throw Error(ErrorCode::FileUnwritable,
              "ffmpeg failed" + (said.empty() ? "" : ": " + said.substr(0, said.find('\n'))),
              {.file = path_});
}

}  // namespace weft::app
