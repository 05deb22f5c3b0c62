#include "values.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numbers>
#include <weft/core/text.hpp>

#include "text_table.hpp"

namespace weft::app {
namespace {

constexpr std::uint32_t maxSide = 65536;

bool isCount(double number, std::uint32_t min, std::uint32_t max) {
  return number >= min && number <= max && number == std::floor(number);
}

}  // namespace

std::string errorLine(const std::exception& error) {
  const auto* known = dynamic_cast<const Error*>(&error);
  const bool placed = known != nullptr && known->context().line != 0;
  return fmt::format("{}{}\n", placed ? "" : "weft: ", oneLine(error.what()));
}

void expect(bool holds, std::string_view expected, std::string_view text) {
  if (!holds) throw UsageError(fmt::format("expected {}, not '{}'", expected, text));
}

std::vector<double> numbersIn(std::string_view text, char separator) {
  std::vector<double> numbers;
  while (true) {
    const std::size_t end = text.find(separator);
    const std::optional<double> number = parseNumber(text.substr(0, end));
    if (!number) return {};
    numbers.push_back(*number);
    if (end == std::string_view::npos) return numbers;
    text.remove_prefix(end + 1);
    while (text.starts_with(' ')) text.remove_prefix(1);
  }
}

Assignment splitAssignment(std::string_view text, std::string_view syntax, bool valueMayBeEmpty) {
  const std::size_t equals = text.find('=');
  expect(equals != 0 && equals != std::string_view::npos &&
             (valueMayBeEmpty || equals + 1 != text.size()),
         syntax, text);
  return {std::string(text.substr(0, equals)), std::string(text.substr(equals + 1))};
}

std::uint32_t parseCount(std::string_view text, std::uint32_t min, std::uint32_t max) {
  const std::optional<double> number = parseNumber(text);
  expect(number && isCount(*number, min, max),
         fmt::format("a whole number from {} to {}", min, max), text);
  return static_cast<std::uint32_t>(*number);
}

double parseReal(std::string_view text) {
  const std::optional<double> number = parseNumber(text);
  expect(number.has_value(), "a number", text);
  return *number;
}

Size parseSize(std::string_view text) {
  const std::vector<double> sides = numbersIn(lowerCase(text), 'x');
  expect(sides.size() == 2 && isCount(sides[0], 1, maxSide) && isCount(sides[1], 1, maxSide),
         fmt::format("WIDTHxHEIGHT, each from 1 to {}", maxSide), text);
  return {static_cast<std::uint32_t>(sides[0]), static_cast<std::uint32_t>(sides[1])};
}

dvec3 parsePoint(std::string_view text) {
  const std::vector<double> numbers = numbersIn(text);
  expect(numbers.size() == 3, "three numbers as X,Y,Z", text);
  return {numbers[0], numbers[1], numbers[2]};
}

double parseFieldOfView(std::string_view text) {
  const std::optional<double> degrees = parseNumber(text);
  expect(degrees && *degrees > 0 && *degrees < 180, "degrees between 0 and 180", text);
  return *degrees * std::numbers::pi / 180;
}

dvec4 parseIntrinsics(std::string_view text) {
  const std::vector<double> numbers = numbersIn(text);
  expect(numbers.size() == 4 && numbers[0] > 0 && numbers[1] > 0,
         "FX,FY,CX,CY with positive focal lengths", text);
  return {numbers[0], numbers[1], numbers[2], numbers[3]};
}

}  // namespace weft::app
