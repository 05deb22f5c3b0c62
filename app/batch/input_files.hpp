#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <vector>
#include <weft/io/gltf.hpp>

namespace weft::app {

/// The files that a run reads, by their device and inode, so that no output replaces one.
class InputFiles {
 public:
  /// It ignores what is not a regular file.
  void add(const std::string& path);
  /// With its includes.
  void addShader(const std::string& path);
  /// The files that these name, which are looked up only if some output exists already.
  void addNamedBy(const std::vector<std::string>& paths, const GltfOptions& options);
  /// Throws UsageError if it is one of them.
  void checkSpared(const std::string& output);

 private:
  void addFilesOfScenes();

  std::set<std::pair<std::uint64_t, std::uint64_t>> files_;
  std::vector<std::string> unopenedScenes_;
  GltfOptions sceneOptions_;
};

}  // namespace weft::app
