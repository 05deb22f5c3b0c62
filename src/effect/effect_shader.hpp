#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>
#include <weft/gpu/commands.hpp>
#include <weft/gpu/reflection.hpp>

/// What Effect and UniformEffect have in common.
namespace weft::effect {

/// Both stages as one module that the compiler has accepted.
struct EffectShader {
  /// An empty `vertex` stands for the default. Throws ShaderInvalid.
  EffectShader(const Device& device, const Shader& vertex, const Shader& fragment);

  Shader shader;
  std::vector<wgsl::Resource> resources;
  wgsl::EntryPoint vertexEntry;
  wgsl::EntryPoint fragmentEntry;
};

/// The CPU's copy of one uniform binding.
class UniformBlock {
 public:
  UniformBlock() = default;
  /// `variable` is null if the shader lacks it, and `length` is 0 if the layout gives none.
  UniformBlock(std::string_view name, const wgsl::Resource* variable, std::uint32_t length);

  /// Throws BindingMismatch if there are too many.
  void checkFits(std::span<const std::byte> bytes) const;
  void write(std::span<const std::byte> bytes);
  [[nodiscard]] std::span<std::byte> bytes() { return bytes_; }

  /// Binds as much as the shader declares.
  void bind(Commands& commands, Name variable) const;

 private:
  std::string name_;
  std::vector<std::byte> bytes_;
  std::size_t declared_ = 0;
};

}  // namespace weft::effect
