#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace weft::wgsl {

/// Words, numbers and single punctuation marks, as views of the text.
using Tokens = std::span<const std::string_view>;

std::vector<std::string_view> tokenize(std::string_view text);

bool isWord(std::string_view token);

/// Reads tokens in order. Past the end it gives empty ones, so broken text cannot derail it.
class Cursor {
 public:
  explicit Cursor(Tokens tokens) : rest_(tokens) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }
  [[nodiscard]] std::string_view peek() const { return done() ? "" : rest_.front(); }
  [[nodiscard]] Tokens rest() const { return rest_; }

  std::string_view take();
  /// Takes the next token if it is `token`.
  bool skip(std::string_view token);
  /// Takes tokens up to and with `end`, outside any brackets, and returns those before it.
  /// Angle brackets count only `inType`, since elsewhere they may be operators.
  Tokens until(std::string_view end, bool inType = false);

 private:
  Tokens rest_;
};

/// `@name(arguments)`.
struct Attribute {
  std::string_view name;
  Tokens arguments;
};

std::vector<Attribute> takeAttributes(Cursor& cursor);

}  // namespace weft::wgsl
