#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/ext/vector_float1.hpp>
#include <weft/core/error.hpp>
#include <weft/core/file.hpp>
#include <weft/core/lut.hpp>
#include <weft/core/text.hpp>

namespace weft {
namespace {

constexpr std::string_view blanks = " \t";

std::string_view takeWord(std::string_view& line) {
  line.remove_prefix(std::min(line.find_first_not_of(blanks), line.size()));
  const std::string_view word = line.substr(0, line.find_first_of(blanks));
  line.remove_prefix(word.size());
  return word;
}

class CubeParser {
 public:
  explicit CubeParser(const std::string& name) : name_(name) {}

  Lut parse(std::string_view text) {
    while (!text.empty()) {
      const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
      ++line_;
      parseLine(text.substr(0, end));
      text.remove_prefix(std::min(end + (text.substr(end, 2) == "\r\n" ? 2 : 1), text.size()));
    }
    line_ = std::max(line_, 1U);
    if (expectedRows() == 0) throw fault("it has neither LUT_1D_SIZE nor LUT_3D_SIZE");
    if (rows_.size() != expectedRows()) {
      throw fault(
          fmt::format("expected {} rows of values, and found {}", expectedRows(), rows_.size()));
    }
    curves_.values.assign(rows_.begin(), rows_.begin() + curves_.size);
    cube_.values.assign(rows_.begin() + curves_.size, rows_.end());
    // With a shaper, DOMAIN lines describe the file's input, which is the shaper's.
    LutTable& first = curves_.size > 0 ? curves_ : cube_;
    first.domainMin = domainMin_.value_or(first.domainMin);
    first.domainMax = domainMax_.value_or(first.domainMax);
    return {title_, checked(std::move(curves_)), checked(std::move(cube_))};
  }

 private:
  void parseLine(std::string_view line) {
    std::string_view rest = line;
    const std::string_view word = takeWord(rest);
    if (word.empty() || word.front() == '#') return;
    if (word.find_first_of("+-.0123456789") == 0) {
      rows_.push_back(numbers<3>(line));
      return;
    }
    const std::string keyword = lowerCase(word);
    if (keyword == "title") {
      rest.remove_prefix(std::min(rest.find_first_not_of(" \t\""), rest.size()));
      title_ = rest.substr(0, rest.find_last_not_of(" \t\"") + 1);
    } else if (keyword == "lut_1d_size") {
      curves_.size = size(rest, 65536);
    } else if (keyword == "lut_3d_size") {
      cube_.size = size(rest, 256);
    } else if (keyword == "domain_min") {
      domainMin_ = numbers<3>(rest);
    } else if (keyword == "domain_max") {
      domainMax_ = numbers<3>(rest);
    } else if (keyword == "lut_1d_input_range" || keyword == "lut_3d_input_range") {
      LutTable& table = keyword == "lut_1d_input_range" ? curves_ : cube_;
      const vec2 range = numbers<2>(rest);
      table.domainMin = vec3(range.x);
      table.domainMax = vec3(range.y);
    } else if (keyword.ends_with("_video_range")) {
      throw fault("video-range tables are not supported; export it with the full range");
    } else if (std::ranges::any_of(word,
                                   [](unsigned char byte) { return byte < ' ' || byte > '~'; })) {
      throw fault("it is not a .cube file in ASCII or UTF-8");
    } else {
      throw fault(fmt::format("'{:.40}' is not a keyword of the .cube format", word));
    }
  }

  template <int Count>
  [[nodiscard]] glm::vec<Count, float> numbers(std::string_view text) const {
    text = text.substr(0, text.find('#'));
    glm::vec<Count, float> values(0);
    for (int index = 0; index < Count; ++index) {
      const std::string_view word = takeWord(text);
      const std::optional<double> number = parseNumber(word);
      if (word.empty()) throw fault(fmt::format("expected {} numbers, and found {}", Count, index));
      if (!number || std::abs(*number) > 1e30) {
        throw fault(fmt::format("'{:.40}' is not a finite number with a decimal point", word));
      }
      values[index] = static_cast<float>(*number);
    }
    if (!takeWord(text).empty())
      throw fault(fmt::format("expected {} numbers, and found more", Count));
    return values;
  }

  [[nodiscard]] std::uint32_t size(std::string_view text, float most) const {
    const float count = numbers<1>(text).x;
    if (count < 2 || count > most || count != std::floor(count)) {
      throw fault(fmt::format("the size must be a whole number from 2 to {}", most),
                  count > most ? ErrorCode::LimitExceeded : ErrorCode::FileMalformed);
    }
    return static_cast<std::uint32_t>(count);
  }

  [[nodiscard]] std::size_t expectedRows() const {
    return curves_.size + std::size_t{cube_.size} * cube_.size * cube_.size;
  }

  [[nodiscard]] std::optional<LutTable> checked(LutTable table) const {
    if (table.size == 0) return std::nullopt;
    const vec3 width = table.domainMax - table.domainMin;
    if (std::min({width.x, width.y, width.z}) <= 0) throw fault("a domain ends before it starts");
    return table;
  }

  [[nodiscard]] Error fault(std::string cause, ErrorCode code = ErrorCode::FileMalformed) const {
    return {code, std::move(cause), {.file = name_, .line = line_}};
  }

  const std::string& name_;
  std::uint32_t line_ = 0;
  std::string title_;
  LutTable curves_;
  LutTable cube_;
  std::optional<vec3> domainMin_;
  std::optional<vec3> domainMax_;
  std::vector<vec3> rows_;
};

}  // namespace

Lut loadLut(const std::string& path) {
  return parseLut(readTextFile(path), path);
}

Lut parseLut(std::string_view text, const std::string& name) {
  return CubeParser(name).parse(text);
}

}  // namespace weft
