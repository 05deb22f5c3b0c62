#pragma once

#include <vector>
#include <weft/scene/scene.hpp>

namespace weft::viewer {

/// The time that clips, effects and materials are shown at. It runs on past the clips' end, so that
/// shaders do not jump when those loop.
struct Playback {
  std::vector<std::size_t> clips{};  ///< With none, the scene is at rest.
  double time = 0;
  double speed = 1;
  bool playing = true;

  [[nodiscard]] std::vector<ClipState> states() const;
  /// Of the longest clip.
  [[nodiscard]] double duration(const Scene& scene) const;
  /// The time within the present loop.
  [[nodiscard]] double position(const Scene& scene) const;
  /// Keeps within the first loop.
  void seek(const Scene& scene, double seconds);
  /// Poses the scene. Returns what a camera must frame in its place, if playing takes it elsewhere.
  [[nodiscard]] std::optional<Scene> outline(Scene& scene) const;
};

/// As `--animation` does: with no name, all that can play together.
std::vector<std::size_t> chooseClips(const Scene& scene,
                                     const std::optional<std::string>& name = {});

}  // namespace weft::viewer
