#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "composer.hpp"
#include "device_state.hpp"
#include "shader_source.hpp"

// The compiler's report draws the source, and marks the places that it means:
//
//     Shader validation error: Function [0] 'f' is invalid
//       ┌─ wgsl:2:1
//     2 │ ╭ fn f() -> f32 {
//     3 │ │   return 1u;
//       │ │          ^^ naga::ir::Expression [0]
//       │ ╰────────────^ naga::ir::Function [0]
//       = The `return` expression does not match the declared return type
//
// Its heading names the first mark, which is often a whole function or an earlier declaration.
// The fault is where the last mark starts.

namespace weft::gpu {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::string_view bar = "│";

std::uint32_t leadingNumber(std::string_view text) {
  std::uint32_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

bool startsCharacter(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80;
}

std::size_t characters(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, startsCharacter));
}

std::string_view withoutTrailingSpaces(std::string_view text) {
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

/// The bytes of `line` that fill `cells` on a terminal, where some characters take two.
std::size_t bytesInCells(std::string_view line, std::size_t cells) {
  std::size_t end = 0;
  for (std::size_t filled = 0; filled < cells && end < line.size();) {
    const std::size_t start = end++;
    while (end < line.size() && !startsCharacter(line[end])) ++end;
    const bool wide = fmt::format("{:2}", line.substr(start, end - start)).size() == end - start;
    filled += wide ? 2 : 1;
  }
  return end;
}

void replaceAll(std::string& text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
}

/// The validator speaks of its own tables and types. This leaves what a shader's author knows.
std::string inWgslTerms(std::string text) {
  for (std::size_t at = text.find('['); at != npos; at = text.find('[', at + 1)) {
    text.erase(at + 1, text.find_first_not_of("0123456789", at + 1) - at - 1);
  }
  replaceAll(text, " Some([])", "");
  replaceAll(text, " []", "");
  using Pair = std::pair<std::string_view, std::string_view>;
  for (const auto& [kind, name] : {Pair{"Float, width: 4", "f32"}, Pair{"Uint, width: 4", "u32"},
                                   Pair{"Sint, width: 4", "i32"}, Pair{"Bool, width: 1", "bool"}}) {
    const std::string scalar = fmt::format("Scalar {{ kind: {} }}", kind);
    replaceAll(text, fmt::format("(of type Scalar({}))", scalar), name);
    for (const auto& [size, count] : {Pair{"Bi", "2"}, Pair{"Tri", "3"}, Pair{"Quad", "4"}}) {
      replaceAll(text, fmt::format("(of type Vector {{ size: {}, scalar: {} }})", size, scalar),
                 fmt::format("vec{}<{}>", count, name));
    }
    replaceAll(text, scalar, name);
  }
  replaceAll(text, ": Expression is invalid", "");
  return text;
}

/// Reads a report row by row.
class Diagnosis {
 public:
  Diagnosis(std::string_view report, std::string_view source) : source_(source) {
    forEachLine(source, [&](std::string_view line, std::uint32_t) { lines_.push_back(line); });
    forEachLine(report, [&](std::string_view row, std::uint32_t) { read(row); });
    if (cause.empty()) cause = flatten(report);
    if (report.find("validation error") != npos) cause = inWgslTerms(cause);
    if (position == npos) findEntryPoint();
  }

  std::string cause;
  std::size_t position = npos;  ///< In the source's bytes.

 private:
  void read(std::string_view row) {
    const std::string_view text = trimmed(row);
    if (text.starts_with(bar)) {
      readMarks(row);
    } else if (leadingNumber(text) != 0 && text.find(bar) != npos && !lines_.empty()) {
      readSourceLine(row, leadingNumber(text));
    } else if (text.starts_with("= ")) {
      add(text.substr(text.starts_with("= note: ") ? 8 : 2));
    } else if (const std::size_t start = text.find("error: "); start != npos && cause.empty()) {
      add(text.substr(start + 7));
    }
  }

  void readSourceLine(std::string_view row, std::uint32_t number) {
    if (number > lines_.size()) {
      // The text ended too soon.
      position = source_.find_last_not_of(" \n") + 1;
      shown_ = {};
      return;
    }
    shown_ = lines_[number - 1];
    margin_ = characters(withoutTrailingSpaces(row)) - characters(withoutTrailingSpaces(shown_));
    // A mark of several lines that starts with this one's first word is drawn in the margin.
    if (row.find("╭") != npos) mark(shown_.find_first_not_of(' '));
  }

  void readMarks(std::string_view row) {
    if (row.find("╰") != npos) return;
    const std::size_t first = row.find('^');
    std::size_t start = row.rfind(bar);  // Marks that overlap are told apart by bars below them.
    if (first != npos) {
      const std::size_t label = std::min(row.find_first_not_of("^ ", first), row.size());
      start = row.find_last_not_of('^', row.rfind('^', label)) + 1;
      add(row.substr(label));
    }
    const std::size_t cell = characters(row.substr(0, start));
    if (cell >= margin_) mark(bytesInCells(shown_, cell - margin_));
  }

  void mark(std::size_t offset) {
    if (shown_.empty() || offset == npos) return;
    const std::size_t at = static_cast<std::size_t>(shown_.data() - source_.data()) + offset;
    position = position == npos ? at : std::max(position, at);
  }

  /// Faults in an entry point's signature come with no mark.
  void findEntryPoint() {
    constexpr std::string_view prefix = "Entry point ";
    if (!cause.starts_with(prefix)) return;
    const std::size_t length = cause.find(' ', prefix.size()) - prefix.size();
    position = source_.find("fn " + cause.substr(prefix.size(), length));
  }

  void add(std::string_view part) {
    part = trimmed(part);
    if (part.empty() || part.starts_with("naga::") || cause.find(part) != npos) return;
    if (!cause.empty()) cause += cause.ends_with(':') ? " " : ": ";
    cause += part;
  }

  std::string_view source_;
  std::vector<std::string_view> lines_;
  std::string_view shown_;  ///< The source line that the next marks belong to.
  std::size_t margin_ = 0;  ///< The cells before it in the report.
};

}  // namespace

Error Composed::explain(std::string_view report) const {
  const Diagnosis diagnosis(report, text);
  if (diagnosis.position == npos) {
    return {ErrorCode::ShaderInvalid, diagnosis.cause};
  }
  const std::string_view before = std::string_view(text).substr(0, diagnosis.position);
  const std::size_t lineStart = before.rfind('\n') + 1;
  std::size_t column = characters(before.substr(lineStart)) + 1;
  for (const Insertion& added : insertions) {
    if (added.position < lineStart || added.position >= before.size()) continue;
    column -= std::min(added.length, before.size() - added.position);
  }
  const Origin& origin = origins.at(static_cast<std::size_t>(std::ranges::count(before, '\n')));
  return {ErrorCode::ShaderInvalid,
          diagnosis.cause,
          {.file = std::string(origin.file),
           .line = origin.line,
           .column = static_cast<std::uint32_t>(column)}};
}

}  // namespace weft::gpu
