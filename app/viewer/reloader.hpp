#pragma once

#include <array>
#include <future>
#include <string>
#include <weft/modules/exposure.hpp>

#include "file_watch.hpp"
#include "session.hpp"

namespace weft::viewer {

/// Loads a session's files, and again when they are saved. A broken one becomes a problem in the
/// session's notices, and changes nothing.
class Reloader {
 public:
  /// Starts the session. Throws if any file is broken, since there is no good state yet.
  Reloader(Session& session, const app::SceneOptions& options);

  /// Takes a scene, environment, effect, LUT or settings file, by its extension.
  void open(const std::string& path);
  /// As `--env`.
  void chooseEnvironment(const std::string& choice);

  /// Call it a few times a second. Scenes load on another thread, and arrive in a later call.
  void poll();
  [[nodiscard]] bool isLoading() const { return loading_.valid(); }

 private:
  enum Source : std::uint8_t { SceneFiles, Materials, Light, Effects, Configs, Lut, SourceCount };
  /// Those that are read on the calling thread.
  static constexpr std::array quickSources{Materials, Light, Effects, Configs, Lut};

  struct LoadedScene {
    std::string path;
    bool isReload = false;
    app::FileWatch files;
    std::shared_ptr<Model> model{};
    std::exception_ptr failure{};
  };

  void read(Source source, State& state, app::FileWatch& files);
  bool reload(Source source);
  void retryOthers();
  /// Changes the options, and reads the source that they then name.
  void redirect(Source source, const std::function<void(app::SceneOptions&)>& edit);
  void startLoading(const std::string& path, bool isReload);
  void finishLoading();

  Session& session_;
  std::array<app::FileWatch, SourceCount> files_;
  std::future<LoadedScene> loading_;
  std::string nextScene_;  ///< It waits for the one that is loading.
  std::string lutPath_;
  std::optional<ExposureMode> exposure_;
};

}  // namespace weft::viewer
