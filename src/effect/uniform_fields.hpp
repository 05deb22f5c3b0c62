#pragma once

#include <span>
#include <string>
#include <vector>
#include <weft/effect/effect_inputs.hpp>

#include "slots.hpp"

namespace weft::effect {

/// A scalar, vector or matrix in a uniform, or an array of them.
struct UniformField {
  enum class Input : std::uint8_t { None, Time, Frame, Resolution, Mouse };

  std::string name{};  ///< With its variable's: "params.light.color".
  std::string type{};
  std::size_t slot = 0;
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
  char scalar = 'f';          ///< Or 'i' or 'u'.
  bool threeRows = false;     ///< Each three numbers are padded to four.
  Input input = Input::None;  ///< What fills it until it is set.

  /// Whether `wanted` is its name, or the end of it.
  [[nodiscard]] bool answersTo(std::string_view wanted) const;
  /// How many numbers it holds.
  [[nodiscard]] std::size_t count() const;

  /// Throws BindingMismatch unless there are `count()` numbers, and its type can hold each.
  void check(std::span<const double> numbers) const;
  void write(std::span<std::byte> block, std::span<const double> numbers) const;
  void fill(std::span<std::byte> block, const EffectInputs& inputs, Size resolution) const;
};

std::vector<UniformField> fieldsOf(std::span<const Slot> slots);

/// Throws UnknownBinding if no field answers to the name, or if several do.
UniformField& fieldFor(std::span<UniformField> fields, std::string_view name);

}  // namespace weft::effect
