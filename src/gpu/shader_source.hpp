#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>
#include <weft/gpu/shader.hpp>

namespace weft::gpu {

/// The text behind a Shader.
struct ShaderSource {
  std::vector<std::string> roots;            ///< Paths, in order.
  std::map<std::string, std::string> files;  ///< From disk or from the caller.
  std::vector<std::string> filesRead;
  std::vector<const ShaderLibrary*> libraries;
  std::uint64_t hash = 0;

  /// Among its own files, its libraries' and the published ones.
  [[nodiscard]] std::optional<ShaderFile> find(const std::string& path) const;
  /// Where a fault of the whole shader is reported: the last root that the user wrote.
  [[nodiscard]] const std::string& mainFile() const;
};

/// If the line is an `#include`, the path that it names from the file `from`; empty if it is
/// malformed. Paths that begin with `weft/` are Weft's own.
std::optional<std::string> includedPath(std::string_view line, std::string_view from);

/// Calls `visit(line, number)`, with no line end in `line`.
template <class Visit>
void forEachLine(std::string_view text, const Visit& visit) {
  for (std::uint32_t number = 1; !text.empty(); ++number) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    visit(text.substr(0, end), number);
    text.remove_prefix(std::min(end + (text.substr(end, 2) == "\r\n" ? 2 : 1), text.size()));
  }
}

inline std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

}  // namespace weft::gpu
