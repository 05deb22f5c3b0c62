#pragma once

#include <future>
#include <weft/renderer/renderer.hpp>

#include "options.hpp"

namespace weft::app {

/// The defaults with each edit in turn. A bad `--set` throws UsageError.
Settings settingsFrom(const std::vector<SettingsEdit>& edits);

/// What `--env` names, or nothing if the choice is the file's. An image loads on another thread.
std::future<Environment> startEnvironment(const std::string& choice, const Settings& settings);

/// For a file with lights, which may be of any strength, whereas the studio suits exposure 0.
void meterUnlessExposed(Settings& settings);

/// Changes the settings that such a file cannot honour. Returns what to warn of, if anything.
std::string fitToOutput(const std::string& path, View& view);

/// Throws unless an image can be saved there. Returns the format to render it in.
Format checkImageOutput(const std::string& path);

/// Opens a device on another thread, since that takes as long as loading a small scene.
class PendingDevice {
 public:
  explicit PendingDevice(const DeviceOptions& options);

  /// Waits for it, and announces a fallback to software. Call it once.
  Device get();

 private:
  bool chosenByUser_;
  std::future<Device> device_;
};

/// A scene, a view of it and a renderer, as the options describe them.
struct Stage {
  Renderer renderer;
  Scene scene;
  View view;
  double time = 0;  ///< That the scene is posed at.
};

/// Makes the quick checks first, so that a mistake is reported before anything is loaded.
Stage openStage(const SceneOptions& options);

}  // namespace weft::app
