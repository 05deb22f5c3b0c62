#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <mutex>
#include <utility>
#include <weft/core/error.hpp>
#include <weft/core/file.hpp>
#include <weft/core/name.hpp>
#include <weft/gpu/reflection.hpp>

#include "gpu_shaders.hpp"
#include "native.hpp"
#include "shader_source.hpp"

namespace weft {
namespace {

struct Published {
  std::mutex mutex;
  std::vector<const ShaderLibrary*> libraries{&shaders::gpu};
};

Published& published() {
  static Published instance;
  return instance;
}

std::optional<ShaderFile> findIn(const std::vector<const ShaderLibrary*>& libraries,
                                 std::string_view path) {
  for (const ShaderLibrary* library : libraries) {
    const auto found = std::ranges::find(library->files, path, &ShaderFile::path);
    if (found != library->files.end()) return *found;
  }
  return std::nullopt;
}

void checkEncoding(const std::string& path, std::string_view text) {
  const std::size_t valid = std::min(gpu::validUtf8Length(text), text.find('\0'));
  if (valid == text.size()) return;
  const auto line = static_cast<std::uint32_t>(std::ranges::count(text.substr(0, valid), '\n') + 1);
  throw Error(ErrorCode::ShaderInvalid, "the text is not valid UTF-8",
              {.file = path, .line = line, .remedy = "save it as UTF-8"});
}

/// Reads the includes that are on disk, whether or not an `#if` hides them. One that is missing is
/// reported only if a variant needs it.
void addWithIncludes(gpu::ShaderSource& source, std::string rootPath, std::string rootText) {
  std::vector<std::pair<std::string, std::string>> pending;
  pending.emplace_back(std::move(rootPath), std::move(rootText));
  while (!pending.empty()) {
    auto [path, text] = std::move(pending.back());
    pending.pop_back();
    checkEncoding(path, text);
    source.hash = hashMix(hashMix(source.hash, hashText(path)), hashText(text));
    const std::string code = wgsl::withoutComments(source.files[path] = std::move(text));
    const std::string& from = path;
    gpu::forEachLine(code, [&](std::string_view line, std::uint32_t) {
      const std::optional<std::string> included = gpu::includedPath(line, from);
      std::error_code ignored;
      if (!included || source.find(*included)) return;
      source.filesRead.push_back(*included);
      if (!std::filesystem::exists(*included, ignored)) return;
      source.files[*included];
      pending.emplace_back(*included, readTextFile(*included));
    });
  }
}

}  // namespace

std::optional<ShaderFile> gpu::ShaderSource::find(const std::string& path) const {
  if (const auto own = files.find(path); own != files.end())
    return ShaderFile{own->first, own->second};
  if (const std::optional<ShaderFile> file = findIn(libraries, path)) return file;
  const std::scoped_lock lock(published().mutex);
  return findIn(published().libraries, path);
}

const std::string& gpu::ShaderSource::mainFile() const {
  for (std::size_t index = roots.size(); index-- > 0;) {
    if (files.contains(roots[index])) return roots[index];
  }
  return roots.front();
}

std::optional<std::string> gpu::includedPath(std::string_view line, std::string_view from) {
  constexpr std::string_view directive = "#include";
  line = trimmed(line);
  if (!line.starts_with(directive)) return std::nullopt;
  line = trimmed(line.substr(directive.size()));
  if (line.size() < 3 || line.front() != '"' || line.back() != '"') return "";
  std::string path(line.substr(1, line.size() - 2));
  if (path.starts_with("weft/")) return path;
  return (std::filesystem::path(from).parent_path() / path).lexically_normal().generic_string();
}

void publishShaders(const ShaderLibrary& library) {
  const std::scoped_lock lock(published().mutex);
  if (std::ranges::count(published().libraries, &library) == 0)
    published().libraries.push_back(&library);
}

struct Defines::Node {
  std::string name;
  std::string value;
  Defines newer;
  Defines older;
  std::uint64_t hash;
};

Defines Defines::with(std::string_view name, std::string value) const {
  const std::uint64_t combined = hashMix(hashMix(hash(), hashText(name)), hashText(value));
  Defines result;
  result.newest_ =
      std::make_shared<Node>(Node{std::string(name), std::move(value), {}, *this, combined});
  return result;
}

Defines Defines::with(std::string_view name, std::uint32_t value) const {
  return with(name, std::to_string(value));
}

Defines Defines::withIf(bool condition, std::string_view name) const {
  return condition ? with(name) : *this;
}

Defines Defines::with(const Defines& others) const {
  if (!newest_ || !others.newest_) return newest_ ? *this : others;
  Defines result;
  result.newest_ =
      std::make_shared<Node>(Node{{}, {}, others, *this, hashMix(hash() + 1, others.hash())});
  return result;
}

const std::string* Defines::find(std::string_view name) const {
  for (const Node* node = newest_.get(); node != nullptr; node = node->older.newest_.get()) {
    if (!node->name.empty() && node->name == name) return &node->value;
    if (const std::string* value = node->newer.find(name)) return value;
  }
  return nullptr;
}

std::uint64_t Defines::hash() const {
  return newest_ ? newest_->hash : 0;
}

Shader::Shader(const ShaderLibrary& library, std::string_view path) {
  gpu::ShaderSource source{.roots = {std::string(path)}, .libraries = {&library}};
  if (!findIn(source.libraries, path)) {
    throw Error(ErrorCode::ShaderInvalid, "the shader library has no such file",
                {.file = std::string(path)});
  }
  source.hash = hashMix(hashText(path), std::bit_cast<std::uintptr_t>(&library));
  source_ = std::make_shared<gpu::ShaderSource>(std::move(source));
}

Shader Shader::fromFile(const std::string& path) {
  gpu::ShaderSource source{.roots = {path}, .filesRead = {path}};
  addWithIncludes(source, path, readTextFile(path));
  Shader shader;
  shader.source_ = std::make_shared<gpu::ShaderSource>(std::move(source));
  return shader;
}

Shader Shader::fromText(std::string text, const std::string& name) {
  gpu::ShaderSource source{.roots = {name}};
  addWithIncludes(source, name, std::move(text));
  Shader shader;
  shader.source_ = std::make_shared<gpu::ShaderSource>(std::move(source));
  return shader;
}

Shader Shader::followedBy(const Shader& next) const {
  gpu::ShaderSource joined = *source();
  gpu::ShaderSource added = *next.source();
  // Two texts may both have been left with the default name.
  for (std::string& root : added.roots) {
    const auto clash = joined.files.find(root);
    if (clash == joined.files.end() || clash->second == added.find(root)->text) continue;
    const std::string text(added.find(root)->text);
    added.files.erase(root);
    root += fmt::format(" ({})", joined.roots.size() + 1);
    added.files[root] = text;
  }
  const auto append = [](auto& to, const auto& from) {
    to.insert(to.end(), from.begin(), from.end());
  };
  append(joined.roots, added.roots);
  append(joined.filesRead, added.filesRead);
  append(joined.libraries, added.libraries);
  for (const auto& [path, text] : added.files) {
    if (joined.files.emplace(path, text).first->second == text) continue;
    throw Error(ErrorCode::ShaderInvalid, "two different texts have this name",
                {.file = path, .remedy = "give each a name of its own"});
  }
  joined.hash = hashMix(joined.hash + 1, added.hash);
  Shader shader = define(next.defines_);
  shader.source_ = std::make_shared<gpu::ShaderSource>(std::move(joined));
  return shader;
}

Shader Shader::define(const Defines& defines) const {
  Shader shader = *this;
  shader.defines_ = defines_.with(defines);
  return shader;
}

Shader Shader::define(std::string_view name, std::string value) const {
  Shader shader = *this;
  shader.defines_ = defines_.with(name, std::move(value));
  return shader;
}

Shader Shader::define(std::string_view name, std::uint32_t value) const {
  return define(name, std::to_string(value));
}

Shader Shader::defineIf(bool condition, std::string_view name) const {
  return condition ? define(name) : *this;
}

Shader Shader::entry(std::string compute) const {
  return entry(std::move(compute), {});
}

Shader Shader::entry(std::string vertex, std::string fragment) const {
  Shader shader = *this;
  shader.entries_ = {std::move(vertex), std::move(fragment)};
  return shader;
}

const std::string& Shader::name() const {
  return source()->mainFile();
}

std::vector<std::string> Shader::filesRead() const {
  return source()->filesRead;
}

const std::shared_ptr<const gpu::ShaderSource>& Shader::source() const {
  if (!source_) throw Error(ErrorCode::InvalidArgument, "the shader is empty");
  return source_;
}

}  // namespace weft
