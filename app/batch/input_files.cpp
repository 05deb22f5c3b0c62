#include "batch/input_files.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <filesystem>
#include <weft/core/error.hpp>
#include <weft/core/parallel.hpp>
#include <weft/gpu/shader.hpp>

#include "values.hpp"

namespace weft::app {
namespace {

/// A pipe cannot be.
bool canReadAgain(const std::string& path) {
  std::error_code failure;
  return std::filesystem::is_regular_file(path, failure);
}

}  // namespace

void InputFiles::add(const std::string& path) {
  struct stat file{};
  if (stat(path.c_str(), &file) == 0 && S_ISREG(file.st_mode))
    files_.emplace(file.st_dev, file.st_ino);
}

void InputFiles::addShader(const std::string& path) {
  if (!canReadAgain(path)) return;
  for (const std::string& part : Shader::fromFile(path).filesRead()) add(part);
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
    // A broken scene is reported in its own turn.
    try {
      if (canReadAgain(scenes[index])) named[index] = filesNamedBy(scenes[index], sceneOptions_);
    } catch (const Error&) {
      return;
    }
  });
  for (const std::vector<std::string>& paths : named) {
    for (const std::string& path : paths) add(path);
  }
}

}  // namespace weft::app
