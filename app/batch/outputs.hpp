#pragma once

#include <map>
#include <string>
#include <unordered_set>
#include <vector>
#include <weft/modules/aov.hpp>

namespace weft::app {

/// The files of one image, or patterns for them. An empty path is not written.
struct Outputs {
  std::string color{};
  std::vector<std::pair<Aov, std::string>> aovs{};
  std::string camera{};

  [[nodiscard]] std::vector<std::string> paths() const;
  /// With `change(path)` in place of each path.
  template <class Change>
  [[nodiscard]] Outputs with(const Change& change) const {
    Outputs changed{change(color), aovs, change(camera)};
    for (auto& [aov, path] : changed.aovs) path = change(path);
    return changed;
  }

  /// Throws UsageError if a kind of file cannot hold its image.
  void checkFormats() const;
  [[nodiscard]] bool allExist() const;
};

/// Throws UsageError.
Aov parseAov(std::string_view name);

bool isVideo(const std::string& path);
/// The format to render in for an image or a video. Throws UsageError.
Format colorFormatFor(const std::string& path);
/// Writes an AOV in the form that its kind of file takes.
void saveAov(Aov aov, const Image& image, const std::string& path);

/// With the number, padded with zeros, in place of the last run of `#`, if there is one.
std::string numbered(std::string pattern, std::uint64_t number);
/// With `{name}` as the input's name less its extension, and `{folder}` as its folder's.
std::string named(std::string_view pattern, const std::string& input);
/// Makes the folders above a file. Writing it says why, if they could not be made.
void makeFoldersFor(const std::string& path);

/// Tells when two outputs are one file. It keeps a hash for each.
class OutputClaims {
 public:
  /// Throws UsageError if the file has been claimed before.
  void claim(const std::string& path);
  void release(const std::string& path) { claimed_.erase(hashOf(path)); }

 private:
  std::uint64_t hashOf(const std::string& path);

  std::unordered_set<std::uint64_t> claimed_;
  std::map<std::string, std::string> realFolders_;
};

}  // namespace weft::app
