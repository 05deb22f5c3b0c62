#pragma once

#include <map>
#include <set>
#include <weft/renderer/renderer.hpp>

#include "batch/delivery.hpp"
#include "batch/frame_modules.hpp"
#include "batch/loaded_scene.hpp"

namespace weft::app {

/// Turns jobs into work for the GPU, and never waits for it except to meter.
class Photographer {
 public:
  /// `environment` is what `--env` names, if anything.
  Photographer(const Device& device, const RenderOptions& options,
               std::optional<Environment> environment);

  /// The stops that automatic exposure gives the job, before `exposure.ev`.
  double meter(LoadedScene& loaded, Job job);
  Parcel shoot(LoadedScene& loaded, const Job& job);

  /// If so, each frame of a sequence must be shot, in order from frame 0.
  [[nodiscard]] bool hasFeedback() const { return !feedback_.empty(); }
  /// Of the last image.
  [[nodiscard]] Size size() const { return view_.size; }

 private:
  void forgetFrames();
  void aim(LoadedScene& loaded, const Job& job, const Pose& pose, View& view);
  Environment environmentOf(const LoadedScene& loaded, const Job& job);
  Readback measureVelocity(LoadedScene& loaded, const Job& job);

  Renderer renderer_;
  double fps_;
  std::shared_ptr<AovCapture> aovs_ = std::make_shared<AovCapture>();
  std::shared_ptr<ExposureProbe> probe_ = std::make_shared<ExposureProbe>();
  std::vector<std::shared_ptr<Feedback>> feedback_;
  View view_;
  View dataView_;  ///< It makes AOVs and no picture.
  std::optional<Environment> environment_;
  std::map<std::string, Environment> jobEnvironments_;
  std::set<std::string> warnings_;
};

}  // namespace weft::app
