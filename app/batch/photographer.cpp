#include "batch/photographer.hpp"

#include <algorithm>
#include <weft/io/annotations.hpp>
#include <weft/modules/ambient_occlusion.hpp>
#include <weft/modules/exposure.hpp>
#include <weft/modules/sky_pass.hpp>
#include <weft/renderer/forward_plus.hpp>

#include "stage.hpp"

namespace weft::app {

namespace {

Pose earlierBy(double seconds, Pose pose) {
  pose.clock -= seconds;
  if (pose.time) *pose.time -= seconds;
  return pose;
}

}  // namespace

Photographer::Photographer(const Device& device, const RenderOptions& options,
                           std::optional<Environment> environment)
    : renderer_(device), fps_(options.batch.fps), environment_(std::move(environment)) {
  const auto picture = createForwardPlusPipeline();
  for (const PlacedEffect& placed :
       insertEffects(*picture, device, options.effects, options.effectArguments)) {
    if (!options.isSequence() || !feedsBack(placed.effect)) continue;
    picture->insertAfter(placed.module, feedback_.emplace_back(std::make_shared<Feedback>(placed)));
  }
  picture->append(aovs_).append(probe_);
  view_.pipeline = picture;
  const auto data = std::make_shared<RenderPipeline>();
  data->append(blankPicture()).append(aovs_);
  dataView_.pipeline = data;
}

double Photographer::meter(LoadedScene& loaded, Job job) {
  job.settings.set(exposureModeSetting, ExposureMode::Auto);
  job.settings.set(exposureEvSetting, 0);
  aim(loaded, job, job.pose, view_);
  aovs_->request({});
  probe_->on = true;
  forgetFrames();
  renderer_.submitImage(loaded.scene, view_, {.samples = 1, .time = job.pose.clock});
  return probe_->stops();
}

Parcel Photographer::shoot(LoadedScene& loaded, const Job& job) {
  const Outputs& outputs = job.outputs;
  std::vector<Aov> wanted;
  wanted.reserve(outputs.aovs.size());
  for (const auto& [aov, path] : outputs.aovs) wanted.push_back(aov);
  const Readback velocity =
      std::erase(wanted, Aov::Velocity) != 0 ? measureVelocity(loaded, job) : Readback();
  const bool wantsAo = std::ranges::count(wanted, Aov::Ao) != 0;
  if (wantsAo && !job.settings.get(aoEnabledSetting))
    throw UsageError("the ao AOV needs ao.enabled=true");

  const bool shades = wantsAo || !outputs.color.empty();
  View& view = shades ? view_ : dataView_;
  aim(loaded, job, job.pose, view);
  aovs_->request(wanted);
  probe_->on = false;
  if (job.frame == 0) forgetFrames();
  renderer_.submitImage(
      loaded.scene, view,
      {.samples = shades ? job.samples : 1, .time = job.pose.clock, .frame = job.frame});

  Parcel parcel{.origin = job.origin,
                .outputs = outputs,
                .transparent = view.settings.get(backgroundSetting) == "transparent",
                .endsVideo = job.isLast};
  if (!outputs.color.empty()) parcel.color = view.readOutput();
  for (const auto& [aov, path] : outputs.aovs)
    parcel.aovs.push_back(aov == Aov::Velocity ? velocity : aovs_->readback(aov));
  if (!outputs.camera.empty()) parcel.cameraJson = cameraJson(view.camera, view.size);
  view_.size = view.size;
  return parcel;
}

void Photographer::forgetFrames() {
  for (const auto& feedback : feedback_) feedback->restart(renderer_.device(), view_.size);
}

void Photographer::aim(LoadedScene& loaded, const Job& job, const Pose& pose, View& view) {
  const Shot shot = loaded.arrange(job, pose);
  loaded.scene.environment = environmentOf(loaded, job);
  const std::string& path = job.outputs.color;
  view.camera = shot.camera;
  view.size = shot.size;
  // Video halves the colour's resolution.
  if (isVideo(path) && !job.size)
    view.size = {roundUp(shot.size.width, 2U), roundUp(shot.size.height, 2U)};
  view.settings = job.settings;
  if (&view == &dataView_) view.settings.set(resolutionScaleSetting, 1);
  view.format = path.empty() ? Format::RGBA8Unorm : colorFormatFor(path);
  const std::string caveat = fitToOutput(path, view);
  if (!caveat.empty() && warnings_.insert(caveat).second) warn(caveat);
}

Environment Photographer::environmentOf(const LoadedScene& loaded, const Job& job) {
  constexpr std::size_t mostKept = 8;
  if (job.environment.empty()) return environment_.value_or(loaded.ownEnvironment);
  if (const auto kept = jobEnvironments_.find(job.environment); kept != jobEnvironments_.end())
    return kept->second;
  Environment environment = startEnvironment(job.environment, job.settings).get();
  // Only an image takes time to get, and only a sky depends on the settings.
  if (!environment.image) return environment;
  if (jobEnvironments_.size() == mostKept) jobEnvironments_.clear();
  return jobEnvironments_[job.environment] = environment;
}

/// An offline image has no past, so this takes two real-time frames, which shade nothing.
Readback Photographer::measureVelocity(LoadedScene& loaded, const Job& job) {
  const auto draw = [&](const Pose& pose, std::vector<Aov> wanted) {
    aim(loaded, job, pose, dataView_);
    dataView_.settings.set(resolutionTargetSetting, 0);
    aovs_->request(std::move(wanted));
    renderer_.render(loaded.scene, dataView_, pose.clock);
  };
  Pose previous = job.previous.value_or(earlierBy(1 / fps_, job.pose));
  // Before its start, a clip would wrap round to its end.
  if (previous.time && job.pose.time >= 0) previous.time = std::max(*previous.time, 0.0);
  dataView_.resetHistory();
  draw(previous, {});
  draw(job.pose, {Aov::Velocity});
  return aovs_->readback(Aov::Velocity);
}

}  // namespace weft::app
