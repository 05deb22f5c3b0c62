#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>
#include <weft/core/error.hpp>

#include "json_tree.hpp"

namespace weft::io {

/// A place in an untrusted JSON document, which may be absent.
///
/// Reading it as the wrong type, or without a fallback when it is absent, throws FileMalformed with
/// its path, such as `meshes[2].primitives[0].mode`.
class Json {
 public:
  explicit Json(const JsonTree& tree) : root_(&tree.root()), value_(root_) {}

  explicit operator bool() const { return value_ != nullptr; }

  /// The members of something absent are absent. `key` must outlive the result.
  Json operator[](std::string_view key) const;
  [[nodiscard]] Json extension(std::string_view name) const { return (*this)["extensions"][name]; }
  /// Sorted.
  [[nodiscard]] std::vector<std::string_view> keys() const;

  /// Of an array; an absent one is empty.
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] Json at(std::size_t index) const;
  [[nodiscard]] std::vector<Json> items() const;
  /// This number, checked to be an index of `array`.
  [[nodiscard]] std::size_t indexInto(const Json& array) const;
  /// The item of `array` that this number refers to.
  [[nodiscard]] Json itemOf(const Json& array) const { return array.at(indexInto(array)); }

  /// Finite, as a float too.
  [[nodiscard]] double number() const;
  template <class T>
  [[nodiscard]] T number(T fallback) const {
    return *this ? static_cast<T>(number()) : fallback;
  }
  /// From 0 to 2^40, so that sums and products with a stride cannot overflow.
  [[nodiscard]] std::uint64_t whole() const;
  [[nodiscard]] std::uint64_t whole(std::uint64_t fallback) const {
    return *this ? whole() : fallback;
  }
  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] std::string_view text(std::string_view fallback) const {
    return *this ? text() : fallback;
  }
  /// False when absent.
  [[nodiscard]] bool flag() const;
  /// Throws unless it is an array of that length.
  void requireNumbers(std::size_t count) const;
  template <class Vector>
  [[nodiscard]] Vector vector(Vector value) const {
    if (!*this) return value;
    requireNumbers(Vector::length());
    for (int axis = 0; axis < Vector::length(); ++axis) {
      value[axis] = static_cast<typename Vector::value_type>(at(axis).number());
    }
    return value;
  }

  /// It searches the document, so keep it for messages.
  [[nodiscard]] std::string path() const;
  /// Throws "PATH problem".
  [[noreturn]] void fail(std::string_view problem, ErrorCode code = ErrorCode::FileMalformed) const;
  /// Throws `inner`, as a failure of what this place refers to.
  [[noreturn]] void fail(const Error& inner) const;

 private:
  [[noreturn]] void failToBe(std::string_view kind) const;

  const JsonValue* root_;
  const JsonValue* value_;
  // Where an absent value would have been.
  const JsonValue* parent_ = nullptr;
  std::string_view key_;
};

}  // namespace weft::io
