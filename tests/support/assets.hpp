#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <system_error>

/// Skips the test unless WEFT_ASSETS names the folder of third-party models, environments and LUTs.
#define WEFT_REQUIRE_ASSETS() \
  if (weft::test::assetFolder().empty()) GTEST_SKIP() << "set WEFT_ASSETS to the test assets"

namespace weft::test {

inline std::string assetFolder() {
  const char* folder = std::getenv("WEFT_ASSETS");
  return folder != nullptr ? folder : "";
}

inline std::string assetPath(std::string_view relative) {
  return std::filesystem::path(assetFolder()) / relative;
}

/// An empty folder, which is deleted with its contents.
class TemporaryFolder {
 public:
  TemporaryFolder() : folder_(std::filesystem::temp_directory_path() / "weft-test-XXXXXX") {
    if (mkdtemp(folder_.data()) == nullptr) throw std::system_error(errno, std::generic_category());
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  /// Of something in the folder, or of the folder itself.
  [[nodiscard]] std::string path(std::string_view name = {}) const {
    return std::filesystem::path(folder_) / name;
  }

  /// Creates a file, and the folders above it, and returns its path.
  // NOLINTNEXTLINE(readability-make-member-function-const): it changes the folder.
  std::string write(std::string_view name, std::string_view contents) {
    const std::filesystem::path file = path(name);
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << contents;
    return file;
  }

 private:
  std::string folder_;
};

}  // namespace weft::test
