#include "batch/input_files.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <filesystem>
#include <weft/core/error.hpp>
#include <weft/core/parallel.hpp>

#include "values.hpp"

namespace weft::app {

void InputFiles::add(const std::string& path) {
  struct stat file{};
  if (stat(path.c_str(), &file) == 0 && S_ISREG(file.st_mode))
    files_.emplace(file.st_dev, file.st_ino);
}

void InputFiles::addNamedBy(const std::vector<std::string>& paths, const GltfOptions& options) {
  unopenedScenes_ = paths;
  sceneOptions_ = options;
}

void InputFiles::checkSpared(const std::string& output) {
  struct stat file{};
  if (stat(output.c_str(), &file) != 0) return;
  addFilesOfScenes();
  if (files_.contains({file.st_dev, file.st_ino}))
    throw UsageError(fmt::format("the output '{}' is also an input; choose another name", output));
}

void InputFiles::addFilesOfScenes() {
  const std::vector<std::string> scenes = std::exchange(unopenedScenes_, {});
  std::vector<std::vector<std::string>> named(scenes.size());
  forEachInParallel(scenes.size(), [&](std::size_t index) {
    // A pipe can be read only once, and a broken scene is reported in its own turn.
    try {
      if (std::error_code failure; std::filesystem::is_regular_file(scenes[index], failure))
        named[index] = filesNamedBy(scenes[index], sceneOptions_);
    } catch (const Error&) {
      return;
    }
  });
  for (const std::vector<std::string>& paths : named) {
    for (const std::string& path : paths) add(path);
  }
}

}  // namespace weft::app
