#include "playback.hpp"

#include <algorithm>
#include <cmath>

#include "batch/sweep.hpp"
#include "scene_edits.hpp"

namespace weft::viewer {

std::vector<ClipState> Playback::states() const {
  std::vector<ClipState> states(clips.size());
  std::ranges::transform(clips, states.begin(),
                         [&](std::size_t clip) { return ClipState{.clip = clip, .time = time}; });
  return states;
}

double Playback::duration(const Scene& scene) const {
  return app::loopDuration(scene, states());
}

double Playback::position(const Scene& scene) const {
  const double loop = duration(scene);
  return loop > 0 ? time - loop * std::floor(time / loop) : time;
}

void Playback::seek(const Scene& scene, double seconds) {
  const double loop = duration(scene);
  // The very end would be the next loop's start.
  time = std::max(loop > 0 ? std::min(seconds, loop * (1 - 1e-6)) : seconds, 0.0);
}

std::optional<Scene> Playback::outline(Scene& scene) const {
  poseScene(scene, states());
  return app::sweptOutline(scene, states(), playing, false);
}

std::vector<std::size_t> chooseClips(const Scene& scene, const std::optional<std::string>& name) {
  const std::vector<ClipState> states = app::clipsAt(scene, 0, name);
  std::vector<std::size_t> clips(states.size());
  std::ranges::transform(states, clips.begin(), &ClipState::clip);
  return clips;
}

}  // namespace weft::viewer
