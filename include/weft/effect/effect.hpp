#pragma once

#include <array>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <vector>
#include <weft/effect/effect_binding.hpp>
#include <weft/effect/effect_inputs.hpp>
#include <weft/gpu/commands.hpp>

namespace weft {

struct EffectDesc {
  std::string name{};  ///< By default the fragment shader's.
  /// Defines `@fragment fn effectFragment(input: EffectVertexOutput) -> @location(0) vec4f`.
  Shader fragment{};
  /// Defines `effectFullscreenVertex`, in place of the triangle whose UVs start at the bottom left.
  Shader vertex{};
  /// With none, the shader's declarations give the layout.
  std::vector<EffectBinding> bindings{};
  Blend blend{};
};

namespace effect {
struct EffectState;
}

/// A fullscreen shader with its uniforms and textures. Copies share it, and a change shows in the
/// next draw. A default one is empty, and using it throws.
///
///     Effect glow(device, {.fragment = Shader::fromFile("glow.wgsl")});
///     glow.set("tint", vec4(1, 0.5, 0, 1));
///     EffectTask{.effect = glow, .target = texture}.execute();
///
/// Setters throw UnknownBinding for a name or number that it lacks, and BindingMismatch for a
/// value of the wrong type or size. They then change nothing.
class Effect {
 public:
  static constexpr Sampler clamped{.wrapU = Wrap::Clamp, .wrapV = Wrap::Clamp};

  Effect() = default;
  /// Checks the shader and the layout. A pipeline is made when a target format is first drawn to.
  /// Throws ShaderInvalid, DuplicateBinding, UnknownBinding or BindingMismatch.
  Effect(const Device& device, EffectDesc desc);

  explicit operator bool() const { return state_ != nullptr; }
  [[nodiscard]] const EffectDesc& desc() const;

  /// Replaces the fragment shader, and keeps the textures and values that it still declares. If
  /// it throws, the effect is as it was.
  void reload(const Shader& fragment);

  /// Sets a uniform variable, or a member of one: "tint" or "params.tint". The type must match.
  template <class Number>
    requires std::is_arithmetic_v<Number>
  void set(std::string_view name, Number value) {
    setTyped(name, "", scalarName<Number>(), std::array{static_cast<double>(value)});
  }
  template <int length, class Number>
  void set(std::string_view name, const glm::vec<length, Number>& value) {
    std::array<double, length> numbers{};
    for (int index = 0; index < length; ++index) numbers[index] = value[index];
    setTyped(name, "vec" + std::to_string(length), scalarName<Number>(), numbers);
  }
  template <int columns, int rows>
  void set(std::string_view name, const glm::mat<columns, rows, float>& value) {
    std::array<double, columns * rows> numbers{};
    for (int at = 0; at < columns * rows; ++at) numbers[at] = value[at / rows][at % rows];
    setTyped(name, "mat" + std::to_string(columns) + "x" + std::to_string(rows), "f32", numbers);
  }
  /// The same for any scalar, vector, matrix or array of them, converted to the declared type.
  void setNumbers(std::string_view name, std::span<const double> numbers);

  /// Copies bytes to the start of the uniform binding with the lowest number. They may be fewer
  /// than it holds. Uniforms start as zero.
  void setUniforms(std::span<const std::byte> bytes);
  void setUniforms(const BindingKey& key, std::span<const std::byte> bytes);
  struct UniformBytes {
    BindingKey key;
    std::span<const std::byte> bytes;
  };
  void setUniforms(std::initializer_list<UniformBytes> bindings);

  /// The samplers that are paired with the texture get `sampler`.
  void setTexture(const BindingKey& key, const Texture& texture, const Sampler& sampler = clamped);

  /// Whether `set` or `setTexture` knows the name.
  [[nodiscard]] bool has(std::string_view name) const;

  // For whatever draws it.

  /// The textures that are set and sampled.
  [[nodiscard]] std::vector<Texture> textures() const;
  /// The WGSL names of those that are sampled and not set. They last until `reload`.
  [[nodiscard]] std::vector<Name> unsetTextures() const;
  /// Whether it replaces every pixel: it has no blend, `discard` or vertex stage of its own.
  [[nodiscard]] bool coversTarget() const;

  /// Draws in the open render pass. What was never set is taken from the bindings of `commands`;
  /// failing that, a texture throws UnsetBinding.
  void draw(Commands& commands, const EffectInputs& inputs = {}) const;

 private:
  template <class Number>
  static constexpr std::string_view scalarName() {
    if (std::is_floating_point_v<Number>) return "f32";
    return std::is_signed_v<Number> ? "i32" : "u32";
  }
  void setTyped(std::string_view name, const std::string& shape, std::string_view scalar,
                std::span<const double> numbers);
  [[nodiscard]] effect::EffectState& state() const;

  std::shared_ptr<effect::EffectState> state_;
};

}  // namespace weft
