#pragma once

#include <cstdint>
#include <memory_resource>
#include <span>
#include <string_view>
#include <variant>

namespace weft::io {

struct JsonValue {
  struct Array {
    std::span<const JsonValue> items;
  };
  struct Object {
    std::span<const JsonValue> members;

    /// The last member of that name, or null.
    [[nodiscard]] const JsonValue* find(std::string_view name) const;
  };

  std::string_view key;  ///< Of an object's member.
  std::variant<std::nullptr_t, bool, double, std::string_view, Array, Object> content;
};

/// A parsed JSON object, which never changes and so can lie in a few blocks of memory. The parser's
/// own tree allocates each member by itself, and that was most of the time to load a large scene.
class JsonTree {
 public:
  /// Throws FileMalformed or LimitExceeded, with the line.
  explicit JsonTree(std::string_view text);

  [[nodiscard]] const JsonValue& root() const { return root_; }

 private:
  std::pmr::monotonic_buffer_resource memory_;
  JsonValue root_;
};

/// The line, from 1, of the character at `offset`.
std::uint32_t lineAt(std::string_view text, std::size_t offset);

}  // namespace weft::io
