#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <utility>

namespace weft::app {

/// Tells when files have been saved, whether in place or by renaming another over them.
class FileWatch {
 public:
  /// It does nothing if the file is watched already.
  void add(const std::string& path);

  /// Whether any has changed since this last returned true. A change counts once it has held from
  /// one call to the next, so that a file is not read half written.
  bool changed();

 private:
  using Stamps = std::map<std::string, std::pair<std::filesystem::file_time_type, std::uintmax_t>>;

  Stamps reported_;
  Stamps seen_;
};

}  // namespace weft::app
