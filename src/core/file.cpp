#include <filesystem>
#include <fstream>
#include <system_error>
#include <weft/core/error.hpp>
#include <weft/core/file.hpp>

namespace weft {

std::string readFile(const std::string& path) {
  std::error_code failure;
  const std::uintmax_t size = std::filesystem::file_size(path, failure);
  if (!failure) {
    std::string bytes(size, '\0');
    std::ifstream stream(path, std::ios::binary);
    if (stream.read(bytes.data(), static_cast<std::streamsize>(size))) return bytes;
    failure.assign(errno, std::generic_category());
  }
  throw Error(ErrorCode::FileUnreadable, "cannot read it: " + failure.message(), {.file = path});
}

std::string readTextFile(const std::string& path) {
  std::string text = readFile(path);
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

}  // namespace weft
