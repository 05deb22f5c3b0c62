#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "batch/descriptor.hpp"

namespace weft::app {

/// Reads a file, a pipe or standard input line by line, as the lines come.
class LineReader {
 public:
  /// "-" is standard input. Throws FileUnreadable.
  explicit LineReader(const std::string& path);

  /// The next line that is not blank, or nothing at the end. It calls `beforeWaiting` whenever the
  /// writer has yet to send more. Throws if the rest cannot be read as lines.
  std::optional<std::string> next(const std::function<void()>& beforeWaiting = [] {});

  /// Of that line, from 1.
  [[nodiscard]] std::uint32_t number() const { return number_; }
  /// For messages.
  [[nodiscard]] const std::string& name() const { return name_; }

 private:
  void readMore(const std::function<void()>& beforeWaiting);

  std::string name_;
  Descriptor file_;
  std::string buffer_;
  std::size_t start_ = 0;
  bool ended_ = false;
  std::uint32_t number_ = 0;
};

}  // namespace weft::app
