#pragma once

#include <deque>
#include <optional>
#include <vector>
#include <weft/renderer/renderer.hpp>

namespace weft {

struct BodyState {
  NodeId node{};
  Transform pose{};         ///< To its parent's space, in the simulation's unit of length.
  bool teleported = false;  ///< It has jumped here since the last state.
};

enum class LightUnit : std::uint8_t {
  Lux,      ///< For a directional light.
  Candela,  ///< For a point or spot light.
};

struct LightState {
  NodeId node{};  ///< One that has a light.
  float intensity = 0;
  LightUnit unit = LightUnit::Candela;
  vec3 color{1};
};

/// What a simulation has at the end of a step. It lists every body and light that it drives.
struct SimulationState {
  double time = 0;  ///< Seconds.
  // These three must be what the timeline and its scene have.
  std::uint32_t version = 0;
  double metresPerUnit = 1;
  std::uint32_t originEpoch = 0;

  std::vector<BodyState> bodies{};
  std::vector<LightState> lights{};
  std::optional<vec3> environment{};  ///< For Environment::radiance, in SI units.
};

struct TimelineDesc {
  std::uint32_t version = 0;  ///< Of the solver, whose every state carries it.
  double metresPerUnit = 1;
  /// For how many seconds the nearest state may stand in for a time that no two states bracket.
  double maxAge = 0.1;
  LightingConversion lighting{};
};

/// Poses a scene between the states of a simulation that steps at its own rate.
///
///     while (world.time < now) timeline.push(world.step());
///     renderer.render(timeline.present(now), views).check();
///
/// A call that throws changes nothing. The error's resource names the member that was wrong.
class Timeline {
 public:
  /// The scene must outlast it.
  explicit Timeline(Scene& scene, const TimelineDesc& desc = {});

  /// Throws InvalidArgument for another version, unit or origin epoch, or a value that is not
  /// finite. Throws StaleHandle for a state no later than the last, or a node that has gone.
  void push(SimulationState state);

  /// Poses the scene, and forgets the states that later times will not need. A node that has been
  /// removed is passed over. Throws StaleHandle for a time over `maxAge` beyond the states.
  [[nodiscard]] FrameState present(double time);

  /// Forgets every state, for a solver that starts again under another version.
  void restart(std::uint32_t version);
  /// Throws InvalidArgument if the scale changes and the version does not.
  void setLighting(const LightingConversion& lighting);

 private:
  struct Body {
    BodyState state;  ///< In metres.
    NodeId parent;
  };

  /// A state whose bodies and lights are in order of node.
  struct Step {
    double time;
    dvec3 origin;
    std::vector<Body> bodies;
    std::vector<LightState> lights;
    std::optional<vec3> environment;
  };

  /// In the scene's present origin; nothing if the node has gone, or has another parent.
  [[nodiscard]] std::optional<Transform> poseOf(const Step& step, const Body* body) const;
  void poseBodies(const Step& earlier, const Step& later, double share);
  void setLights(const Step& earlier, const Step& later, double share);
  void breakMotion(const Step& step, bool ofAll);

  Scene* scene_;
  TimelineDesc desc_;
  std::deque<Step> steps_;
  bool overflowed_ = false;  ///< States have been dropped unseen.
};

}  // namespace weft
