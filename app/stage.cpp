#include "stage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <weft/core/log.hpp>
#include <weft/core/text.hpp>
#include <weft/io/gltf.hpp>
#include <weft/io/image_file.hpp>
#include <weft/io/output_file.hpp>
#include <weft/io/settings_file.hpp>
#include <weft/modules/composite_tail.hpp>
#include <weft/modules/exposure.hpp>
#include <weft/modules/sky_pass.hpp>

#include "camera_choice.hpp"
#include "values.hpp"

namespace weft::app {

Settings settingsFrom(const std::vector<SettingsEdit>& edits) {
  Settings settings;
  for (const SettingsEdit& edit : edits) {
    if (edit.file.empty()) {
      asUsage([&] { settings.set(edit.assignment.name, edit.assignment.value); });
    } else {
      loadSettings(edit.file, settings);
    }
  }
  return settings;
}

std::future<Environment> startEnvironment(const std::string& choice, const Settings& settings) {
  const auto uniform = [](vec3 radiance) {
    return std::async(std::launch::deferred, Environment::uniform, radiance);
  };
  if (choice.empty()) return {};
  if (choice == "none") return uniform(vec3(0));
  if (choice == "sky") {
    Atmosphere atmosphere;
    // A real camera needs the real sun.
    if (settings.get(exposureModeSetting) == ExposureMode::Physical)
      atmosphere.illuminance = 128000;
    return std::async(std::launch::deferred, Environment::sky, atmosphere);
  }
  if (choice == "studio") return std::async(std::launch::async, Environment::studio);
  const std::vector<double> numbers = numbersIn(choice);
  if (numbers.empty()) return std::async(std::launch::async, loadEnvironment, choice);
  if (numbers.size() != 3 || std::ranges::min(numbers) < 0) {
    throw UsageError(fmt::format("--env: expected R,G,B with none below 0, not '{}'", choice));
  }
  return uniform(vec3(numbers[0], numbers[1], numbers[2]));
}

void meterUnlessExposed(Settings& settings) {
  if (!settings.isSet(exposureModeSetting.info()))
    settings.set(exposureModeSetting, ExposureMode::Auto);
}

std::string fitToOutput(const std::string& path, View& view) {
  Settings& settings = view.settings;
  const std::string name = lowerCase(path);
  // Without alpha, a transparent background would turn black and its edges jagged.
  if ((name.ends_with(".jpg") || name.ends_with(".jpeg") || name.ends_with(".mp4")) &&
      settings.get(backgroundSetting) == "transparent") {
    settings.set(backgroundSetting, "#ffffff");
    return "JPEG and MP4 have no transparency, so the background is white; .png, .webp and .webm "
           "keep it";
  }
  // No error, since one settings file may serve both a preview and the linear image.
  if (!outputEncodingFor(settings, view.format).toneMapped &&
      !settings.get(lutFileSetting).empty() && settings.get(lutDomainSetting) != LutDomain::Scene) {
    return "the output is not tone mapped, so lut.file has no effect; set output.color=linear, or "
           "lut.domain=scene";
  }
  return {};
}

Format checkImageOutput(const std::string& path) {
  const Format format = asUsage([&] { return imageFormatFor(path); });
  checkWritable(path);
  return format;
}

PendingDevice::PendingDevice(const DeviceOptions& options)
    : chosenByUser_(!options.adapter.empty()),
      device_(std::async(std::launch::async, [options] { return Device(options); })) {}

Device PendingDevice::get() {
  Device device = device_.get();
  if (device.adapter().software && !chosenByUser_) {
    warn(fmt::format("no GPU was found, so rendering in software on {}", device.adapter().name));
  }
  return device;
}

Stage openStage(const SceneOptions& options) {
  View view{.settings = settingsFrom(options.settings)};
  if (!options.output.empty()) view.format = checkImageOutput(options.output);
  std::future<Environment> environment = startEnvironment(options.environment, view.settings);
  PendingDevice device(options.device);

  Scene scene = loadGltf(options.scene, {.assetRoot = options.assetRoot});
  if (environment.valid()) scene.environment = environment.get();
  applyEdits(options.edits, scene);
  const Shot shot = chooseShot(scene, options.camera, options.size);
  view.camera = shot.camera;
  view.size = shot.size;
  if (scene.hasLights()) meterUnlessExposed(view.settings);
  if (const std::string caveat = fitToOutput(options.output, view); !caveat.empty()) warn(caveat);
  Renderer renderer(device.get());
  view.pipeline = pipelineWith(renderer.device(), options.effects, options.effectArguments);
  return {std::move(renderer), std::move(scene), std::move(view), options.edits.time.value_or(0)};
}

}  // namespace weft::app
