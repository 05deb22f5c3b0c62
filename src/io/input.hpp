#pragma once

#include <cstddef>
#include <cstring>
#include <new>
#include <string>
#include <string_view>
#include <weft/core/error.hpp>

namespace weft::io {

/// Part of a file that something else keeps in memory.
using Bytes = std::string_view;

/// A little-endian value at any alignment. The caller has checked the range.
template <class T>
T valueAt(Bytes bytes, std::size_t offset) {
  T value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

/// Runs `action`, and makes its failures name the file.
template <class Action>
auto namingFile(const std::string& path, const Action& action) {
  try {
    return action();
  } catch (const Error& error) {
    throw error.within({.file = path});
  } catch (const std::bad_alloc&) {
    throw Error(ErrorCode::OutOfMemory, "there is not enough memory for it", {.file = path});
  }
}

}  // namespace weft::io
