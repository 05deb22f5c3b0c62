#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <sstream>

namespace weft::test {

/// Inside a property: a number below `count`, which shrinks towards 0.
inline std::uint32_t pick(std::size_t count) {
  const auto end = static_cast<std::uint32_t>(count);
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::uint32_t>(0, end));
}

inline bool oneIn(std::size_t count) {
  return pick(count) == count - 1;
}

/// Checks a RapidCheck property on more cases than its default hundred.
inline testing::AssertionResult holdsFor(int cases, const std::function<void()>& property) {
  rc::detail::TestParams params = rc::detail::configuration().testParams;
  params.maxSuccess = cases;
  const rc::detail::TestResult result =
      rc::detail::checkTestable([&] { property(); }, rc::detail::TestMetadata{}, params);
  if (result.is<rc::detail::SuccessResult>()) return testing::AssertionSuccess();
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  return testing::AssertionFailure() << message.str();
}

}  // namespace weft::test
