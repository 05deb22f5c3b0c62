#include "playback.hpp"

#include <algorithm>
#include <cmath>

#include "scene_edits.hpp"

namespace weft::viewer {

double Playback::duration(const Scene& scene) const {
  double longest = 0;
  for (const std::size_t clip : clips)
    longest = std::max(longest, scene.animations[clip].duration());
  return longest;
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

void Playback::pose(Scene& scene) const {
  std::vector<ClipState> states(clips.size());
  std::ranges::transform(clips, states.begin(),
                         [&](std::size_t clip) { return ClipState{.clip = clip, .time = time}; });
  poseScene(scene, states);
}

std::vector<std::size_t> chooseClips(const Scene& scene, const std::optional<std::string>& name) {
  const std::vector<ClipState> states = app::clipsAt(scene, 0, name);
  std::vector<std::size_t> clips(states.size());
  std::ranges::transform(states, clips.begin(), &ClipState::clip);
  return clips;
}

}  // namespace weft::viewer
