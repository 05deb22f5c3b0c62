#include "effect_shader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <weft/core/error.hpp>

#include "effect_shaders.hpp"

namespace weft::effect {
namespace {

constexpr std::uint32_t maxUniformBytes = 65536;

wgsl::EntryPoint findEntry(const wgsl::Module& module, wgsl::Stage stage, const std::string& name,
                           const Shader& source) {
  const auto found = std::ranges::find(module.entryPoints, name, &wgsl::EntryPoint::name);
  if (found != module.entryPoints.end() && found->stage == stage) return *found;
  throw Error(
      ErrorCode::ShaderInvalid, fmt::format("it has no entry point named {}", name),
      {.file = source.name(),
       .remedy = stage == wgsl::Stage::Vertex ? "define @vertex fn " + name
                                              : "define @fragment fn effectFragment(input: "
                                                "EffectVertexOutput) -> @location(0) vec4f"});
}

}  // namespace

EffectShader::EffectShader(const Device& device, const Shader& vertex, const Shader& fragment) {
  publishShaders(shaders::effect);
  const Shader first =
      vertex ? vertex : Shader(shaders::effect, "weft/internal/effect_vertex.wgsl");
  // Directives must come before all declarations, so the user's text leads.
  shader = (vertex ? vertex.followedBy(fragment) : fragment.followedBy(first))
               .entry("effectFullscreenVertex", "effectFragment");
  const wgsl::Module module = reflectChecked(device, shader);
  resources = module.resources;
  vertexEntry = findEntry(module, wgsl::Stage::Vertex, shader.entries()[0], first);
  fragmentEntry = findEntry(module, wgsl::Stage::Fragment, shader.entries()[1], fragment);
}

UniformBlock::UniformBlock(std::string_view name, const wgsl::Resource* variable,
                           std::uint32_t length)
    : name_(name) {
  const std::uint32_t needed = variable != nullptr ? variable->fields.front().size : 0;
  if (std::max(length, needed) > maxUniformBytes) {
    throw Error(ErrorCode::LimitExceeded,
                fmt::format("uniform '{}' has {} bytes, and may have {}", name,
                            std::max(length, needed), maxUniformBytes),
                {.resource = name_, .remedy = "put the data in a texture"});
  }
  // A type's size is not known where an array's length is an expression.
  if (length == 0) length = needed != 0 ? needed : maxUniformBytes;
  bytes_.resize(roundUp(length, 4U));
  declared_ = needed != 0 ? needed : bytes_.size();
  if (bytes_.size() < needed) {
    throw Error(
        ErrorCode::BindingMismatch,
        fmt::format("uniform '{}' is given {} bytes, and its type has {}", name, length, needed),
        {.resource = name_, .remedy = "raise uniformByteLength, or leave it at 0"});
  }
}

void UniformBlock::checkFits(std::span<const std::byte> bytes) const {
  if (bytes.size() <= bytes_.size()) return;
  throw Error(ErrorCode::BindingMismatch,
              fmt::format("uniform '{}' holds {} bytes, and was given {}", name_, bytes_.size(),
                          bytes.size()),
              {.resource = name_});
}

void UniformBlock::write(std::span<const std::byte> bytes) {
  checkFits(bytes);
  std::ranges::copy(bytes, bytes_.begin());
}

void UniformBlock::bind(Commands& commands, Name variable) const {
  commands.setUniformBytes(variable, std::span(bytes_).first(declared_));
}

}  // namespace weft::effect
