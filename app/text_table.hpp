#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include <weft/core/size.hpp>

namespace weft::app {

/// Rows of text in aligned columns.
class TextTable {
 public:
  /// A letter for each column: 'l' to align it left, 'r' right.
  explicit TextTable(std::string alignment) : alignment_(std::move(alignment)) {}

  void add(std::vector<std::string> row) { rows_.push_back(std::move(row)); }
  [[nodiscard]] bool empty() const { return rows_.empty(); }
  /// Under a heading, the rows are indented.
  [[nodiscard]] std::string text(std::string_view heading = {}) const;

 private:
  std::string alignment_;
  std::vector<std::vector<std::string>> rows_;
};

std::string joined(const std::vector<std::string>& words, std::string_view separator = ", ");
/// With a space for each control character.
std::string oneLine(std::string text);
std::string sizeText(Size size);
/// In B, KiB or MiB.
std::string bytesText(std::uint64_t bytes);
/// A dash if there is none.
std::string timeText(std::optional<double> milliseconds);

}  // namespace weft::app
