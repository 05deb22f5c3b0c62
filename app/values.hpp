#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>
#include <weft/core/error.hpp>
#include <weft/core/math.hpp>
#include <weft/core/size.hpp>

namespace weft::app {

/// The command line is wrong, as opposed to a file or the device. The exit status is 2.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Runs `action`, whose only input is the command line, and blames that for any Error.
template <class Action>
auto asUsage(const Action& action) {
  try {
    return action();
  } catch (const Error& error) {
    throw UsageError(error.what());
  }
}

/// As a line of standard error. It begins FILE:LINE: if it can, since editors look for that.
std::string errorLine(const std::exception& error);

// The values of options. Each throws UsageError, saying what it expected.

/// Finite numbers with `separator` between them; empty if the text is anything else.
std::vector<double> numbersIn(std::string_view text, char separator = ',');
std::uint32_t parseCount(std::string_view text, std::uint32_t min, std::uint32_t max);
double parseReal(std::string_view text);
Size parseSize(std::string_view text);
dvec3 parsePoint(std::string_view text);
/// From degrees to radians.
double parseFieldOfView(std::string_view text);
dvec4 parseIntrinsics(std::string_view text);

struct Assignment {
  std::string name{};
  std::string value{};
};
/// NAME=VALUE, split at the first `=`. `syntax` is for the message.
Assignment splitAssignment(std::string_view text, std::string_view syntax,
                           bool valueMayBeEmpty = false);

/// Unless it holds, throws UsageError: "expected EXPECTED, not 'TEXT'".
void expect(bool holds, std::string_view expected, std::string_view text);

}  // namespace weft::app
