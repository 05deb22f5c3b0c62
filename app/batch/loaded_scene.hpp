#pragma once

#include "batch/render_command.hpp"
#include "batch/scene_changes.hpp"
#include "camera_choice.hpp"

namespace weft::app {

/// A scene as the command line describes it, which jobs change in turn. Each starts from that
/// state, and the camera's defaults come from it alone.
class LoadedScene {
 public:
  /// It needs no device, so any thread may do it.
  LoadedScene(const std::string& path, const RenderOptions& options);
  LoadedScene(const LoadedScene&) = delete;
  LoadedScene& operator=(const LoadedScene&) = delete;
  ~LoadedScene() = default;

  /// Takes back the last job's changes, and makes this one's, in one of its poses.
  Shot arrange(const Job& job, const Pose& pose);

  std::vector<std::string> filesRead;
  Scene scene;
  const Environment ownEnvironment;
  const bool hasOwnLights;
  /// Until its animation repeats, in seconds.
  [[nodiscard]] double loopDuration() const;

 private:
  std::vector<ClipState> clips_;
  std::optional<Scene> outline_;
  Subject subject_;
  SceneChanges changes_;
};

}  // namespace weft::app
