#pragma once

#include <memory>
#include <span>
#include <weft/gpu/commands.hpp>

namespace weft {

struct UniformEffectDesc {
  Shader fragment{};  ///< As for an Effect, with one uniform at most and nothing else to bind.
  Shader vertex{};
  /// Rounded up to four. 0 takes the size of the shader's type.
  std::uint32_t uniformByteLength = 0;
};

/// The smallest kind of effect: one uniform of raw bytes, and no names, textures or blend. Copies
/// share it. A default one is empty, and using it throws.
class UniformEffect {
 public:
  UniformEffect() = default;
  /// Throws ShaderInvalid or BindingMismatch.
  UniformEffect(const Device& device, const UniformEffectDesc& desc);

  /// They may be fewer than it holds. More throw BindingMismatch.
  void setUniforms(std::span<const std::byte> bytes);

  /// Draws in the open render pass.
  void draw(Commands& commands) const;

 private:
  struct State;
  [[nodiscard]] State& state() const;

  std::shared_ptr<State> state_;
};

}  // namespace weft
