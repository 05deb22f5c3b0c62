#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace weft {

/// Folds `value` into a running 64-bit hash.
constexpr std::uint64_t hashMix(std::uint64_t hash, std::uint64_t value) {
  hash = (hash ^ value) * 0x9E3779B97F4A7C15ULL;
  return hash ^ (hash >> 32U);
}

/// FNV-1a.
constexpr std::uint64_t hashText(std::string_view text) {
  std::uint64_t hash = 0xCBF29CE484222325ULL;
  for (const char letter : text) hash = (hash ^ static_cast<std::uint8_t>(letter)) * 0x100000001B3;
  return hash;
}

/// A name that compares in one step. Like a string_view, it does not own its text.
struct Name {
  std::string_view text;
  std::uint64_t hash = hashText({});

  constexpr Name() = default;
  constexpr Name(std::string_view name) : text(name), hash(hashText(name)) {}
  constexpr Name(const char* name) : Name(std::string_view(name)) {}
  Name(const std::string& name) : Name(std::string_view(name)) {}

  constexpr bool operator==(const Name& other) const { return hash == other.hash; }
};

}  // namespace weft
