#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace weft {

struct ShaderFile {
  std::string_view path;
  std::string_view text;
};

/// WGSL files built into the program by CMake's weft_embed_shaders().
struct ShaderLibrary {
  std::span<const ShaderFile> files;
};

/// Lets every shader include the library's files by their paths.
void publishShaders(const ShaderLibrary& library);

/// Names and values for a shader's `#if NAME` and `$NAME`. It is immutable and cheap to copy.
class Defines {
 public:
  [[nodiscard]] Defines with(std::string_view name, std::string value = "1") const;
  [[nodiscard]] Defines with(std::string_view name, std::uint32_t value) const;
  [[nodiscard]] Defines withIf(bool condition, std::string_view name) const;
  /// Those of `others` win.
  [[nodiscard]] Defines with(const Defines& others) const;

  /// Null if it is not defined.
  [[nodiscard]] const std::string* find(std::string_view name) const;
  [[nodiscard]] std::uint64_t hash() const;

 private:
  struct Node;
  std::shared_ptr<const Node> newest_;
};

namespace gpu {
struct ShaderSource;
}

/// WGSL with a choice of defines and entry points. It is a cheap value that belongs to no device;
/// pipelines are made and cached where it is used. docs/shaders.md describes the additions to WGSL:
/// `#include`, `#if`, `$NAME`, and variables that are bound by name.
class Shader {
 public:
  Shader() = default;
  /// Throws ShaderInvalid if the library has no such file.
  Shader(const ShaderLibrary& library, std::string_view path);

  /// Reads the file, and those that it includes, now. Throws FileUnreadable or ShaderInvalid.
  static Shader fromFile(const std::string& path);
  /// `name` stands in errors, and includes are found beside it.
  static Shader fromText(std::string text, const std::string& name = "shader.wgsl");

  explicit operator bool() const { return source_ != nullptr; }

  /// This source and then `next`, as one module whose errors name the right file.
  [[nodiscard]] Shader followedBy(const Shader& next) const;

  [[nodiscard]] Shader define(const Defines& defines) const;
  [[nodiscard]] Shader define(std::string_view name, std::string value = "1") const;
  [[nodiscard]] Shader define(std::string_view name, std::uint32_t value) const;
  [[nodiscard]] Shader defineIf(bool condition, std::string_view name) const;

  /// Needed only where a stage has several entry points.
  [[nodiscard]] Shader entry(std::string compute) const;
  [[nodiscard]] Shader entry(std::string vertex, std::string fragment) const;

  /// Its path or name, as errors give it.
  [[nodiscard]] const std::string& name() const;
  /// The files on disk that it was read from or looked for, for watching.
  [[nodiscard]] std::vector<std::string> filesRead() const;

  /// For the gpu layer's own use.
  [[nodiscard]] const std::shared_ptr<const gpu::ShaderSource>& source() const;
  [[nodiscard]] const Defines& defines() const { return defines_; }
  [[nodiscard]] const std::array<std::string, 2>& entries() const { return entries_; }

 private:
  std::shared_ptr<const gpu::ShaderSource> source_;
  Defines defines_;
  std::array<std::string, 2> entries_;
};

}  // namespace weft
