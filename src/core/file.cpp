#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <system_error>
#include <weft/core/error.hpp>
#include <weft/core/file.hpp>

namespace weft {
namespace {

std::string readUpTo(std::uintmax_t gibibytes, const std::string& path) {
  std::error_code failure;
  const std::uintmax_t size = std::filesystem::file_size(path, failure);
  if (!failure && size > gibibytes << 30U) {
    throw Error(ErrorCode::LimitExceeded, fmt::format("it is past the limit of {} GiB", gibibytes),
                {.file = path});
  }
  if (!failure) {
    std::string bytes(size, '\0');
    std::ifstream stream(path, std::ios::binary);
    if (stream.read(bytes.data(), static_cast<std::streamsize>(size))) return bytes;
    failure.assign(errno, std::generic_category());
  }
  throw Error(ErrorCode::FileUnreadable, "cannot read it: " + failure.message(), {.file = path});
}

}  // namespace

std::string readFile(const std::string& path) {
  return readUpTo(8, path);
}

std::string readTextFile(const std::string& path) {
  std::string text = readUpTo(1, path);
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

}  // namespace weft
