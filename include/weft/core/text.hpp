#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace weft {

/// The candidate with the fewest edits to `word`, ignoring case; empty if there are none.
std::string_view nearestWord(std::string_view word, std::span<const std::string_view> candidates);

/// "a, b, c".
std::string listOf(std::span<const std::string_view> words);

/// A finite number that fills all of `text`, in any locale.
std::optional<double> parseNumber(std::string_view text);

/// ASCII letters in lower case.
std::string lowerCase(std::string_view text);

}  // namespace weft
