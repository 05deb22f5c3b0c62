#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>
#include <weft/core/error.hpp>
#include <weft/effect/effect.hpp>

#include "effect_shader.hpp"

namespace weft::effect {

/// One binding of an effect: what the layout says, what the shader says, and what was set.
struct Slot {
  EffectBinding layout;
  bool inferred = false;  ///< From the shader, in place of an explicit entry.
  std::optional<wgsl::Resource> variable{};
  bool used = false;  ///< By an entry point.

  bool isSet = false;
  UniformBlock uniform{};
  Texture texture{};
  Sampler sampler = Effect::clamped;    ///< Of a texture.
  std::optional<std::size_t> paired{};  ///< A sampler's texture, among the slots.

  /// For messages: its name, or else its variable's, or else its number.
  [[nodiscard]] std::string label() const;
};

/// Matches a layout with a shader, and infers what the layout does not govern. The slots are in
/// order of group and binding.
std::vector<Slot> slotsFor(const EffectShader& shader, std::span<const EffectBinding> layout);

/// Null if there is none.
const Slot* findSlot(std::span<const Slot> slots, EffectBinding::Kind kind, const BindingKey& key);
/// Throws UnknownBinding.
Slot& slotFor(std::span<Slot> slots, EffectBinding::Kind kind, const BindingKey& key);

/// "it has no WHAT 'NAME'", with the names that it has.
Error unknownName(std::string_view what, std::string_view name, std::span<const std::string> known);

/// Throws BindingMismatch unless the slot can take a texture of this format.
void checkFormat(const Slot& slot, const Texture& texture);

}  // namespace weft::effect
