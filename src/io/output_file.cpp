#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <random>
#include <system_error>
#include <weft/core/error.hpp>
#include <weft/io/output_file.hpp>

namespace weft {
namespace {

namespace fs = std::filesystem;

constexpr int maxLinks = 40;

[[noreturn]] void refuse(const std::string& path, int reason) {
  throw Error(ErrorCode::FileUnwritable, "cannot write: " + std::generic_category().message(reason),
              {.file = path, .remedy = reason == ENOENT ? "create its folder first" : ""});
}

/// The regular file, present or not, that `path` leads to; nothing for a stream.
std::optional<fs::path> fileBehind(const std::string& path) {
  if (path.empty()) refuse(path, EINVAL);
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  if (fs::is_directory(status)) refuse(path, EISDIR);
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) refuse(path, errno);
  if (fs::is_other(status)) return std::nullopt;

  fs::path file = path;
  for (int links = 0; links < maxLinks; ++links) {
    // An open descriptor, such as a redirected standard output, must stay the file that it is.
    if (file.native().starts_with("/proc/self/fd/") || file.native().starts_with("/dev/fd/")) {
      return std::nullopt;
    }
    if (!fs::is_symlink(file, ignored)) return file;
    file = file.parent_path() / fs::read_symlink(file, ignored);
  }
  refuse(path, ELOOP);
}

/// These return the first failure's errno, or 0.
int writeAll(int descriptor, std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return errno;
    if (written > 0) bytes = bytes.subspan(static_cast<std::size_t>(written));
  }
  return 0;
}

int closeAfter(int reason, int descriptor) {
  return close(descriptor) != 0 && reason == 0 ? errno : reason;
}

/// A file with no name vanishes with its process, however that ends. Not every file system has
/// them, and naming one later takes /proc.
int openUnnamed(const fs::path& folder) {
  if (access("/proc/self/fd", X_OK) != 0) return -1;
  return open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
}

int giveName(int descriptor, const fs::path& name) {
  const std::string unnamed = fmt::format("/proc/self/fd/{}", descriptor);
  const int status = linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW);
  return status == 0 ? 0 : errno;
}

int replace(const fs::path& file, std::span<const std::byte> bytes) {
  const fs::path folder = file.parent_path() / ".";
  const fs::path temporary =
      folder / fmt::format(".weft-{}-{:08x}", getpid(), std::random_device()());
  const int unnamed = openUnnamed(folder);
  const int descriptor =
      unnamed >= 0 ? unnamed
                   : open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) return errno;
  if (struct stat earlier{}; stat(file.c_str(), &earlier) == 0) {
    fchmod(descriptor, earlier.st_mode & 0777U);
  }
  int reason = writeAll(descriptor, bytes);
  if (reason == 0 && unnamed >= 0) reason = giveName(unnamed, temporary);
  reason = closeAfter(reason, descriptor);
  if (reason == 0 && std::rename(temporary.c_str(), file.c_str()) != 0) reason = errno;
  if (reason != 0) unlink(temporary.c_str());
  return reason;
}

int append(const std::string& stream, std::span<const std::byte> bytes) {
  const int descriptor = open(stream.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  return descriptor < 0 ? errno : closeAfter(writeAll(descriptor, bytes), descriptor);
}

}  // namespace

void writeFile(const std::string& path, std::span<const std::byte> bytes) {
  const std::optional<fs::path> file = fileBehind(path);
  const int reason = file ? replace(*file, bytes) : append(path, bytes);
  if (reason != 0) refuse(path, reason);
}

void writeFile(const std::string& path, std::string_view text) {
  writeFile(path, std::as_bytes(std::span(text)));
}

void checkWritable(const std::string& path) {
  const std::optional<fs::path> file = fileBehind(path);
  if (file && access((file->parent_path() / ".").c_str(), W_OK | X_OK) != 0) refuse(path, errno);
}

}  // namespace weft
