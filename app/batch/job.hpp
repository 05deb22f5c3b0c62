#pragma once

#include <weft/core/settings.hpp>

#include "batch/outputs.hpp"
#include "batch/progress.hpp"
#include "options.hpp"

namespace weft::app {

// Each change is for all that have its name, or else for the one that has it as its index in the
// file. What it leaves out stays as it is.

struct NodeChange {
  std::string name{};
  std::optional<dmat4> matrix{};  ///< To the parent's space. The next three change its parts.
  std::optional<dvec3> translation{};
  std::optional<glm::dquat> rotation{};
  std::optional<dvec3> scale{};
  std::optional<std::vector<float>> weights{};
  bool visible = true;
};

struct MaterialChange {
  std::string name{};
  std::optional<vec3> baseColor{};
  std::optional<float> alpha{};
  std::optional<float> metallic{};
  std::optional<float> roughness{};
  std::optional<vec3> emissive{};
};

/// With a type, and a name that no light's node has, it adds a light.
struct LightChange {
  std::string name{};
  std::optional<LightType> type{};
  std::optional<vec3> color{};
  std::optional<float> intensity{};
  std::optional<float> range{};
  std::optional<dvec2> cone{};      ///< The inner and outer angles.
  std::optional<dvec3> position{};  ///< In world space, as is the direction.
  std::optional<dvec3> direction{};
};

/// Where the camera and the scene's parts are at one instant.
struct Pose {
  CameraOptions camera{};
  double turn = 0;               ///< Radians by which a turntable has turned.
  double clock = 0;              ///< The seconds that shaders see.
  std::optional<double> time{};  ///< Of the animation.
  std::optional<std::string> animation{};
  std::vector<NodeChange> nodes{};
};

/// All that one image depends on, apart from the scene's file.
struct Job {
  Origin origin{};
  Outputs outputs{};
  std::optional<Size> size{};
  std::uint32_t samples = 1;
  std::uint32_t frame = 0;  ///< Seeds the noise.
  bool isLast = false;      ///< Of its sequence.
  Pose pose{};
  std::optional<Pose> previous{};  ///< For velocity. By default `pose`, a frame earlier.
  std::optional<std::string> variant{};
  std::string environment{};  ///< Empty keeps the scene's.
  std::vector<MaterialChange> materials{};
  std::vector<LightChange> lights{};
  Settings settings{};
};

/// `job` with what a line of JSON changes in it. Throws UsageError or Error, naming the key.
Job parseJob(std::string_view line, Job job);

}  // namespace weft::app
