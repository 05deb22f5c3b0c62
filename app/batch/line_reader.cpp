#include "batch/line_reader.hpp"

#include <fcntl.h>
#include <poll.h>

#include <array>
#include <system_error>
#include <weft/core/error.hpp>

namespace weft::app {
namespace {

constexpr std::size_t maxLineBytes = 64 << 20;

[[noreturn]] void refuse(const std::string& name) {
  throw Error(ErrorCode::FileUnreadable, "cannot read: " + std::generic_category().message(errno),
              {.file = name});
}

}  // namespace

LineReader::LineReader(const std::string& path)
    : name_(path == "-" ? "stdin" : path),
      file_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (file_.get() < 0) refuse(name_);
}

std::optional<std::string> LineReader::next(const std::function<void()>& beforeWaiting) {
  for (std::size_t searched = 0; start_ < buffer_.size() || !ended_;) {
    const std::size_t end = buffer_.find('\n', start_ + searched);
    if (end == std::string::npos) {
      searched = buffer_.size() - start_;
      readMore(beforeWaiting);
      continue;
    }
    std::string line = buffer_.substr(start_, end - start_);
    start_ = end + 1;
    searched = 0;
    if (++number_ == 1 && line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
    if (number_ == 1 && (line.starts_with("\xFF\xFE") || line.starts_with("\xFE\xFF"))) {
      throw Error(ErrorCode::FileMalformed, "it is in UTF-16",
                  {.file = name_, .line = 1, .remedy = "save it as UTF-8"});
    }
    if (line.find_first_not_of(" \t\r") != std::string::npos) return line;
  }
  return std::nullopt;
}

void LineReader::readMore(const std::function<void()>& beforeWaiting) {
  buffer_.erase(0, std::exchange(start_, 0));
  if (buffer_.size() > maxLineBytes) {
    throw Error(
        ErrorCode::LimitExceeded, "the line is longer than 64 MiB",
        {.file = name_, .line = number_ + 1, .remedy = "put each job on a line of its own"});
  }
  pollfd input{.fd = file_.get(), .events = POLLIN};
  if (poll(&input, 1, 0) == 0) {
    beforeWaiting();
    poll(&input, 1, -1);
  }
  std::array<char, 16384> chunk{};
  const ssize_t length = read(file_.get(), chunk.data(), chunk.size());
  if (length < 0 && errno != EINTR) refuse(name_);
  if (length > 0) buffer_.append(chunk.data(), static_cast<std::size_t>(length));
  ended_ = length == 0;
  if (ended_) buffer_ += '\n';
}

}  // namespace weft::app
