#include "gltf/files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>
#include <weft/core/file.hpp>
#include <weft/core/text.hpp>

namespace weft::gltf {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t maxUriLength = 4096;
constexpr std::uint8_t notBase64 = 64;
constexpr auto base64Digits = [] {
  constexpr std::string_view alphabet =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<std::uint8_t, 256> digits{};
  digits.fill(notBase64);
  for (std::uint8_t digit = 0; digit < notBase64; ++digit) {
    digits.at(static_cast<std::uint8_t>(alphabet[digit])) = digit;
  }
  return digits;
}();

std::string decodeDataUri(std::string_view uri) {
  constexpr std::string_view marker = ";base64,";
  const std::size_t start = uri.find(marker);
  if (start == std::string_view::npos) {
    throw Error(ErrorCode::FileMalformed, "the data URI is not in base64");
  }
  std::string bytes;
  bytes.reserve(uri.size() / 4 * 3);
  std::uint32_t bits = 0;
  std::uint32_t bitCount = 0;
  for (const char letter : uri.substr(start + marker.size())) {
    const std::uint8_t digit = base64Digits.at(static_cast<std::uint8_t>(letter));
    if (digit == notBase64) {
      if (letter == '=' || letter == '\n' || letter == '\r') continue;
      throw Error(ErrorCode::FileMalformed, "the data URI holds a character outside base64");
    }
    bits = (bits << 6U) | digit;
    bitCount += 6;
    if (bitCount >= 8) {
      bitCount -= 8;
      bytes += static_cast<char>(bits >> bitCount);
    }
  }
  return bytes;
}

/// Exporters also write bare percent signs and Windows separators, which mean what they seem to.
std::string pathOf(std::string_view uri) {
  std::string path;
  for (std::size_t at = 0; at < uri.size(); ++at) {
    auto letter = static_cast<std::uint8_t>(uri[at]);
    if (letter == '%' && at + 2 < uri.size()) {
      const char* digits = &uri[at + 1];
      std::uint8_t escaped = 0;
      if (std::from_chars(digits, digits + 2, escaped, 16).ptr == digits + 2) {
        letter = escaped;
        at += 2;
      }
    }
    if (letter == 0) throw Error(ErrorCode::FileMalformed, "the URI holds a null character");
    path += letter == '\\' ? '/' : static_cast<char>(letter);
  }
  return path;
}

/// Absolute, with the links in it followed.
fs::path realPath(const fs::path& path) {
  try {
    return fs::weakly_canonical(fs::absolute(path));
  } catch (const fs::filesystem_error& error) {
    throw Error(ErrorCode::FileUnreadable,
                fmt::format("cannot read {:.200}: {}", path.string(), error.code().message()));
  }
}

}  // namespace

bool isDataUri(std::string_view uri) {
  return lowerCase(uri.substr(0, 5)) == "data:";
}

Files::Files(const std::string& documentPath, const GltfOptions& options)
    : folder_(realPath(fs::path(documentPath).parent_path() / ".")),
      root_(options.assetRoot.empty() ? folder_ : realPath(options.assetRoot)),
      onRead_(options.onRead) {}

io::Bytes Files::read(std::string_view uri) {
  if (isDataUri(uri)) return keep(decodeDataUri(uri));
  const fs::path path = resolve(uri);
  if (files_.contains(path)) return files_.at(path);
  if (onRead_) onRead_(path);
  return files_[path] = keep(readFile(path));
}

fs::path Files::resolve(std::string_view uri) const {
  if (uri.find("://") != std::string_view::npos || uri.starts_with("//")) {
    throw Error(ErrorCode::Unsupported, fmt::format("'{:.200}' is a URL, and is not fetched", uri),
                {.remedy = "put the file beside the scene and give its relative path"});
  }
  if (uri.size() > maxUriLength) {
    throw Error(ErrorCode::LimitExceeded,
                fmt::format("the URI is longer than {} bytes", maxUriLength));
  }
  // Dots go first, as in any URI. Links that follow "missing/.." would otherwise stay unresolved.
  fs::path path = realPath((folder_ / pathOf(uri)).lexically_normal());
  const fs::path relative = path.lexically_relative(root_);
  if (relative.empty() || *relative.begin() == "..") {
    throw Error(ErrorCode::FileUnreadable,
                fmt::format("'{:.200}' leads outside the asset root {}", uri, root_.string()),
                {.remedy = "allow a folder that holds it with --asset-root (assetRoot in C++)"});
  }
  return path;
}

io::Bytes Files::keep(std::string bytes) {
  bytesRead_ += bytes.size();
  return contents_.emplace_back(std::move(bytes));
}

}  // namespace weft::gltf
