#pragma once

#include <map>
#include <optional>
#include <weft/gpu/reflection.hpp>

#include "wgsl_tokens.hpp"

namespace weft::wgsl {

/// A module's structs, aliases and constants, and the memory layouts that WGSL gives them.
struct Types {
  std::map<std::string_view, Tokens> structs;
  std::map<std::string_view, Tokens> aliases;
  std::map<std::string_view, Tokens> constants;

  /// Follows aliases.
  [[nodiscard]] Tokens resolve(Tokens type) const;
  /// The value of a literal, or of a constant that names one.
  [[nodiscard]] std::optional<std::uint32_t> integer(Tokens expression) const;
  /// The value itself, and then its members, depth first. A few nested structs can have billions,
  /// so `steps` counts the work for a whole module, and sizes are unknown once it is too much.
  [[nodiscard]] std::vector<Field> fieldsOf(Tokens type, std::size_t& steps) const;
};

/// What stands between a type's angle brackets, split at the commas.
std::vector<Tokens> argumentsOf(Tokens type);

}  // namespace weft::wgsl
