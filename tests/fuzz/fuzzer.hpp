#pragma once

#include <cstdint>
#include <stdexcept>
#include <string_view>
#include <weft/core/error.hpp>

#include "support/assets.hpp"

/// libFuzzer calls this with each input. It returns 0, or -1 to keep the input out of the corpus.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chooses the name.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size);

namespace weft::fuzz {

/// Any exception that leaves a fuzzer is a finding.
inline void check(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(promise);
}

/// Where inputs are written for the functions that take a path.
inline test::TemporaryFolder& folder() {
  static test::TemporaryFolder instance;
  return instance;
}

}  // namespace weft::fuzz
