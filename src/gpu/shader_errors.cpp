#include <algorithm>
#include <charconv>

#include "composer.hpp"
#include "device_state.hpp"
#include "shader_source.hpp"

// The compiler's report draws the source, and underlines the places that it means:
//
//     Shader validation error: Function [0] 'f' is invalid
//       ┌─ wgsl:2:1
//     2 │ ╭ fn f() -> f32 {
//     3 │ │   return 1u;
//       │ │          ^^ naga::ir::Expression [0]
//       = The `return` expression does not match the declared return type
//
// Its heading may point at a whole function, so an underline is the better place.

namespace weft::gpu {
namespace {

constexpr std::string_view gutter = "│";
constexpr std::string_view heading = "┌─";

std::uint32_t leadingNumber(std::string_view text) {
  std::uint32_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

std::uint32_t characters(std::string_view text) {
  return static_cast<std::uint32_t>(
      std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0U) != 0x80; }));
}

struct Diagnosis {
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::string cause;

  void add(std::string_view part) {
    part = trimmed(part);
    if (part.empty() || part.starts_with("naga::") || cause.find(part) != std::string::npos) return;
    if (!cause.empty()) cause += ": ";
    cause += part;
  }
};

std::string_view lineOf(std::string_view text, std::uint32_t wanted) {
  std::string_view found;
  forEachLine(text, [&](std::string_view line, std::uint32_t number) {
    if (number == wanted) found = line;
  });
  return found;
}

Diagnosis diagnose(std::string_view report, std::string_view source) {
  Diagnosis diagnosis;
  std::uint32_t shownLine = 0;
  std::uint32_t margin = 0;
  const bool fromValidator = report.find("validation error") != std::string_view::npos;
  forEachLine(report, [&](std::string_view row, std::uint32_t) {
    const std::string_view text = trimmed(row);
    if (text.starts_with(heading)) {
      const std::size_t last = text.rfind(':');
      diagnosis.line = leadingNumber(text.substr(text.rfind(':', last - 1) + 1));
      diagnosis.column = leadingNumber(text.substr(last + 1));
    } else if (text.find(gutter) != std::string_view::npos && leadingNumber(text) != 0) {
      shownLine = leadingNumber(text);
      const std::string_view shown = lineOf(source, shownLine);
      const std::size_t indent = shown.find_first_not_of(' ');
      margin =
          characters(row.substr(0, row.rfind(trimmed(shown)))) - static_cast<std::uint32_t>(indent);
    } else if (text.starts_with(gutter)) {
      const std::size_t caret = row.find('^');
      if (caret == std::string_view::npos || row.find("─^") != std::string_view::npos) return;
      diagnosis.add(row.substr(std::min(row.find_first_not_of('^', caret), row.size())));
      if (!fromValidator) return;
      diagnosis.line = shownLine;
      diagnosis.column = std::max(characters(row.substr(0, caret)) + 1, margin + 1) - margin;
    } else if (text.starts_with("= ")) {
      diagnosis.add(text.substr(2));
    } else if (const std::size_t start = text.find("error: "); start != std::string_view::npos) {
      diagnosis.add(text.substr(start + 7));
    }
  });
  if (diagnosis.cause.empty()) diagnosis.cause = flatten(report);
  return diagnosis;
}

}  // namespace

Error Composed::explain(std::string_view report) const {
  const Diagnosis diagnosis = diagnose(report, text);
  ErrorContext place;
  if (!origins.empty()) {
    const Origin& origin = origins[std::min<std::size_t>(diagnosis.line - 1, origins.size() - 1)];
    place.file = origin.file;
    if (diagnosis.line != 0) {
      place.line = origin.line;
      place.column = diagnosis.column - (diagnosis.column > origin.inserted ? origin.inserted : 0);
    }
  }
  return {ErrorCode::ShaderInvalid, diagnosis.cause, place};
}

}  // namespace weft::gpu
