#pragma once

#include <gmock/gmock.h>

#include <initializer_list>
#include <string>
#include <weft/core/error.hpp>

namespace weft::test {

/// Whether `action` throws an Error with this code whose text holds each of `mentions`.
template <class Action>
testing::AssertionResult fails(ErrorCode code, const Action& action,
                               std::initializer_list<std::string> mentions = {}) {
  try {
    action();
  } catch (const Error& error) {
    const std::string text = error.what();
    if (error.code() != code) {
      return testing::AssertionFailure() << "threw " << nameOf(error.code()) << ": " << text;
    }
    for (const std::string& word : mentions) {
      if (text.find(word) == std::string::npos) {
        return testing::AssertionFailure() << "'" << word << "' is not in: " << text;
      }
    }
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "threw nothing";
}

}  // namespace weft::test
