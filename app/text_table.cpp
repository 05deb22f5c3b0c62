#include "text_table.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace weft::app {

std::string TextTable::text(std::string_view heading) const {
  std::vector<std::size_t> widths(alignment_.size());
  for (const auto& row : rows_) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths.at(column) = std::max(widths.at(column), row[column].size());
    }
  }
  std::string text = heading.empty() ? "" : fmt::format("\n{}\n", heading);
  for (const auto& row : rows_) {
    std::string line = heading.empty() ? "" : "  ";
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string cell = oneLine(row[column]);
      line += alignment_[column] == 'r' ? fmt::format("{:>{}}  ", cell, widths[column])
                                        : fmt::format("{:<{}}  ", cell, widths[column]);
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string joined(const std::vector<std::string>& words, std::string_view separator) {
  return fmt::format("{}", fmt::join(words, separator));
}

std::string oneLine(std::string text) {
  std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' '; }, ' ');
  return text;
}

std::string sizeText(Size size) {
  return fmt::format("{}x{}", size.width, size.height);
}

std::string bytesText(std::uint64_t bytes) {
  constexpr double step = 1024;
  const double kibibytes = static_cast<double>(bytes) / step;
  if (kibibytes < 1) return fmt::format("{} B", bytes);
  return kibibytes < step ? fmt::format("{:.1f} KiB", kibibytes)
                          : fmt::format("{:.1f} MiB", kibibytes / step);
}

std::string timeText(std::optional<double> milliseconds) {
  return milliseconds ? fmt::format("{:.3f} ms", *milliseconds) : "-";
}

}  // namespace weft::app
