#include "batch/render_command.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <weft/io/annotations.hpp>
#include <weft/io/output_file.hpp>
#include <weft/modules/composite_tail.hpp>
#include <weft/modules/exposure.hpp>

#include "batch/input_files.hpp"
#include "batch/job_stream.hpp"
#include "batch/output_plan.hpp"
#include "batch/photographer.hpp"
#include "batch/report.hpp"
#include "batch/scene_queue.hpp"
#include "frame_timer.hpp"

// Four kinds of work overlap. SceneQueue's threads load; this thread poses each scene and submits
// its images; the GPU is a few images behind; and Delivery's threads encode and write.

namespace weft::app {
namespace {

BatchOptions batchOf(const RenderOptions& options) {
  BatchOptions batch = options.batch;
  if (!options.turntable) return batch;
  const std::uint32_t turn = options.turnFrames.value_or(RenderOptions::defaultTurnFrames);
  if (batch.frames && !options.turnFrames && batch.frames->first == 0 &&
      batch.frames->count() < turn) {
    warn(fmt::format("a turn takes {0} frames; for a whole one in {1}, give --turn-frames {1}",
                     turn, batch.frames->count()));
  }
  batch.frames = batch.frames.value_or(FrameRange{0, turn - 1});
  return batch;
}

void fixExposure(Settings& settings, double stops) {
  const SettingInfo& limits = exposureEvSetting.info();
  settings.set(exposureModeSetting, ExposureMode::Manual);
  settings.set(exposureEvSetting,
               std::clamp(stops + settings.get(exposureEvSetting), limits.min, limits.max));
}

InputFiles inputsOf(const RenderOptions& options, const Settings& settings) {
  InputFiles inputs;
  for (const std::string& path : {options.jobs, options.environment, settings.get(lutFileSetting)})
    inputs.add(path);
  // A single scene has been loaded before anything is written.
  if (options.scenes.size() > 1)
    inputs.addNamedBy(options.scenes, {.assetRoot = options.assetRoot});
  for (const std::string& path : options.scenes) inputs.add(path);
  for (const EffectFile& effect : options.effects) inputs.addShader(effect.path);
  for (const Assignment& material : options.edits.materials) inputs.add(material.value);
  for (const SettingsEdit& edit : options.settings) inputs.add(edit.file);
  for (const auto& [name, path] : options.effectArguments.textures) inputs.add(path);
  return inputs;
}

/// The images of a run, scene by scene.
class Run {
 public:
  Run(const RenderOptions& options, Settings settings, const OutputPlan* plan, JobStream* jobs)
      : options_(options),
        settings_(std::move(settings)),
        plan_(plan),
        jobs_(jobs),
        progress_(plan != nullptr ? plan->imageCount() : jobs->imageCount(),
                  plan == nullptr || plan->isBatch(), options.batch.events),
        delivery_(progress_, options.batch.fps) {}

  std::string execute() {
    std::future<Environment> environment = startEnvironment(options_.environment, settings_);
    PendingDevice pending(options_.device);
    SceneQueue queue(options_, [this](std::size_t index) { return demandFor(index); });
    const auto chosen = environment.valid() ? std::optional(environment.get()) : std::nullopt;
    std::optional<Device> device;
    while (std::optional<SceneQueue::Entry> entry = queue.next()) {
      loaded_ = waitFor(*entry);
      if (!loaded_) continue;
      if (!device) photographer_.emplace(device.emplace(pending.get()), options_, chosen);
      renderScene(*entry);
    }
    delivery_.finish();
    return conclude(progress_,
                    {.output = options_.outputs.color,
                     .size = photographer_ ? photographer_->size() : Size(),
                     .samples = options_.samples,
                     .adapter = device ? device->adapter() : AdapterInfo()},
                    options_.json);
  }

 private:
  [[nodiscard]] std::string idTableOf(std::size_t index) const {
    const Outputs table{.color = named(options_.idTable, options_.scenes[index])};
    return options_.batch.skipExisting && table.allExist() ? "" : table.color;
  }

  std::optional<std::vector<std::uint32_t>> demandFor(std::size_t index) {
    if (jobs_ != nullptr) return std::vector<std::uint32_t>();
    std::vector<std::uint32_t> frames = plan_->dueFrames(index, progress_);
    const bool owesTable = options_.batch.shard.owns(index) && !idTableOf(index).empty();
    return frames.empty() && !owesTable ? std::nullopt : std::optional(std::move(frames));
  }

  /// Reports the exception that is being handled. With one scene, there is nothing to go on to.
  void failScene(std::size_t index, std::uint64_t images) {
    delivery_.flush();
    if (options_.scenes.size() == 1) throw;
    progress_.fail({.file = options_.scenes[index]}, std::max<std::uint64_t>(images, 1));
  }

  /// Null if it failed.
  std::shared_ptr<LoadedScene> waitFor(SceneQueue::Entry& entry) {
    // The GPU's work is collected now, rather than after a long load.
    if (entry.scene.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
      delivery_.flush();
    try {
      const Progress::Timer timer(progress_, &PhaseTimes::load);
      return entry.scene.get();
    } catch (const std::exception&) {
      failScene(entry.index, jobs_ != nullptr ? jobs_->imagesOfScene() : entry.frames.size());
      return nullptr;
    }
  }

  void renderScene(const SceneQueue::Entry& entry) {
    std::span<const std::uint32_t> due = entry.frames;
    for (const std::string& path : loaded_->filesRead) inputs_.add(path);
    try {
      if (const std::string path = idTableOf(entry.index); !path.empty()) {
        inputs_.checkSpared(path);
        makeFoldersFor(path);
        writeFile(path, idTableJson(loaded_->scene));
      }
      const Job base{.origin = {.file = options_.scenes[entry.index]},
                     .size = options_.size,
                     .samples = options_.samples,
                     .pose = options_.poseAt(0),
                     .settings = settings_};
      if (jobs_ != nullptr) renderJobs(entry.index, base);
      if (!due.empty()) renderFrames(entry.index, base, due);
    } catch (const std::exception&) {
      failScene(entry.index, due.size());
    }
  }

  /// Takes each frame from `due` once it has been submitted.
  void renderFrames(std::size_t index, Job job, std::span<const std::uint32_t>& due) {
    if (loaded_->hasOwnLights) meterUnlessExposed(job.settings);
    if (options_.isSequence() && job.settings.get(exposureModeSetting) == ExposureMode::Auto)
      fixExposure(job.settings, meterSequence(job));
    const bool replays = photographer_->hasFeedback() && !options_.outputs.color.empty();
    for (bool wanted = true; wanted && !due.empty(); ++job.frame) {
      if (!replays) job.frame = due.front();
      job.outputs = plan_->outputsOf(index, job.frame);
      job.pose = options_.poseAt(job.frame);
      if (options_.isSequence()) job.previous = options_.poseAt(job.frame - 1.0);
      job.isLast = job.frame == due.back();
      if (job.frame < due.front()) {
        photographer_->shoot(*loaded_, job);
      } else {
        wanted = deliver(job);
        due = due.subspan(1);
      }
    }
  }

  /// The median over its loop and its turn, which no range or shard changes.
  double meterSequence(Job job) {
    const double duration = options_.playsAnimation() ? loaded_->loopDuration() : 0;
    const int count = duration > 0 || options_.turntable ? 5 : 1;
    std::vector<double> readings;
    for (int reading = 0; reading < count; ++reading) {
      const double share = static_cast<double>(reading) / count;
      job.pose = options_.poseAt(share * duration * options_.batch.fps);
      if (options_.turntable) job.pose.turn = 2 * std::numbers::pi * share;
      readings.push_back(photographer_->meter(*loaded_, job));
    }
    return median(readings);
  }

  /// A file's lights are metered once, or the meter would undo what the jobs do to them.
  void renderJobs(std::size_t index, const Job& base) {
    std::optional<double> stops;
    const auto run = [&](Job job) {
      if (loaded_->hasOwnLights && !job.settings.isSet(exposureModeSetting.info())) {
        if (!stops) stops = photographer_->meter(*loaded_, base);
        fixExposure(job.settings, *stops);
      }
      deliver(job);
    };
    jobs_->forEach(index, base, progress_, run, [&] { delivery_.flush(); });
  }

  /// An image depends on its job alone, so one that is lost with the device gets a second try.
  /// That does not hold with feedback.
  bool deliver(const Job& job) {
    inputs_.add(job.environment);
    for (const std::string& path : job.outputs.paths()) inputs_.checkSpared(path);
    const auto shoot = [this, loaded = loaded_, job] {
      const Progress::Timer timer(progress_, &PhaseTimes::render);
      return photographer_->shoot(*loaded, job);
    };
    if (photographer_->hasFeedback()) return delivery_.add(shoot());
    Parcel parcel;
    try {
      parcel = shoot();
      parcel.again = shoot;
    } catch (const Error& error) {
      if (error.code() != ErrorCode::DeviceLost) throw;
      parcel = shoot();
    }
    return delivery_.add(std::move(parcel));
  }

  const RenderOptions& options_;
  Settings settings_;
  InputFiles inputs_ = inputsOf(options_, settings_);
  const OutputPlan* plan_;  ///< There is either this or the next.
  JobStream* jobs_;
  Progress progress_;
  std::shared_ptr<LoadedScene> loaded_;
  std::optional<Photographer> photographer_;
  Delivery delivery_;
};

}  // namespace

Pose RenderOptions::poseAt(double frame) const {
  const double clock = edits.time.value_or(0) + frame / batch.fps;
  const double turns = turntable ? frame / turnFrames.value_or(defaultTurnFrames) : 0;
  return {.camera = camera,
          .turn = 2 * std::numbers::pi * (turns - std::floor(turns)),
          .clock = clock,
          .time = playsAnimation() ? clock : edits.time,
          .animation = edits.animation};
}

std::string runRender(const RenderOptions& options) {
  Settings settings = settingsFrom(options.settings);
  if (!options.jobs.empty()) {
    JobStream jobs(options);
    return Run(options, std::move(settings), nullptr, &jobs).execute();
  }
  if (options.outputs.paths().empty() && options.idTable.empty())
    throw UsageError("--output is required; see `weft render --help`");
  const OutputPlan plan(options.outputs, options.scenes, batchOf(options), options.size,
                        options.idTable);
  return Run(options, std::move(settings), &plan, nullptr).execute();
}

}  // namespace weft::app
