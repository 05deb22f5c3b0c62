#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace weft {

/// Names one of an effect's bindings, by its name or by its number.
struct BindingKey {
  std::string name;
  std::optional<std::uint32_t> number;

  BindingKey(const char* text) : name(text) {}
  BindingKey(std::string_view text) : name(text) {}
  BindingKey(std::string text) : name(std::move(text)) {}
  template <std::integral Integer>
  BindingKey(Integer binding) : number(static_cast<std::uint32_t>(binding)) {}
};

/// One entry of an explicit layout, which describes group 0 of an effect's shader.
struct EffectBinding {
  enum class Kind : std::uint8_t { Uniform, Texture, Sampler };
  enum class Visibility : std::uint8_t { Fragment, Vertex, Both };
  enum class SampleType : std::uint8_t { Float, UnfilterableFloat, Depth, Uint };
  enum class SamplerType : std::uint8_t { Filtering, NonFiltering, Comparison };

  std::string name{};  ///< For the setters. It need not be the WGSL variable's.
  std::uint32_t binding = 0;
  Kind kind = Kind::Uniform;
  Visibility visibility = Visibility::Fragment;
  /// Rounded up to four. 0 takes the size of the shader's type.
  std::uint32_t uniformByteLength = 0;
  SampleType textureSampleType = SampleType::Float;
  SamplerType samplerType = SamplerType::Filtering;
  /// The texture whose sampler this one is; by default the one with the lowest number.
  std::optional<BindingKey> textureBinding{};
};

}  // namespace weft
