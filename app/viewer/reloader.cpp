#include "reloader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <weft/core/lut.hpp>
#include <weft/core/text.hpp>
#include <weft/modules/composite_tail.hpp>

#include "sources.hpp"

namespace weft::viewer {
namespace {

/// By Reloader::Source.
constexpr std::array topics{"scene", "materials", "environment", "effects", "settings", "LUT"};

/// Without what was meant for another scene.
app::SceneOptions withScene(app::SceneOptions options, const std::string& path) {
  options.scene = path;
  options.assetRoot.clear();
  options.camera = {};
  options.edits = {};
  return options;
}

}  // namespace

Reloader::Reloader(Session& session, const app::SceneOptions& options) : session_(session) {
  State state{.options = options};
  read(Configs, state, files_[Configs]);
  openModel(state, loadModel(options, files_[SceneFiles]), session.view().size);
  for (const Source source : {Materials, Light, Effects, Lut}) read(source, state, files_[source]);
  session.start(std::move(state));
}

void Reloader::open(const std::string& path) {
  const std::string extension = lowerCase(std::filesystem::path(path).extension().string());
  if (extension == ".gltf" || extension == ".glb") {
    nextScene_ = path;
  } else if (extension == ".hdr" || extension == ".exr") {
    chooseEnvironment(path);
  } else if (extension == ".cube") {
    session_.setSetting(lutFileSetting.info(), path);
  } else if (extension == ".json") {
    redirect(Configs,
             [&](app::SceneOptions& options) { options.settings.push_back({.file = path}); });
  } else if (extension == ".wgsl") {
    redirect(Effects, [&](app::SceneOptions& options) {
      if (std::ranges::count(options.effects, path, &app::EffectFile::path) == 0) {
        options.effects.push_back({path});
      }
    });
  } else {
    session_.notices.complain(
        "edit",
        fmt::format("{}: expected a .gltf, .glb, .hdr, .exr, .cube, .wgsl or .json file", path));
  }
}

void Reloader::chooseEnvironment(const std::string& choice) {
  redirect(Light, [&](app::SceneOptions& options) { options.environment = choice; });
}

void Reloader::poll() {
  if (isLoading() && loading_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    finishLoading();
  }
  if (!isLoading() && !nextScene_.empty()) startLoading(std::exchange(nextScene_, {}), false);
  if (!isLoading() && files_[SceneFiles].changed()) {
    startLoading(session_.state().options.scene, true);
  }
  // The inspector and settings files can name another.
  if (const std::string lut = session_.view().settings.get(lutFileSetting); lut != lutPath_) {
    lutPath_ = lut;
    files_[Lut] = {};
    files_[Lut].add(lut);
    session_.notices.resolve(topics[Lut]);
  }
  // The sky's sun is as strong as the kind of exposure needs.
  const ExposureMode exposure = session_.view().settings.get(exposureModeSetting);
  if (std::exchange(exposure_, exposure).value_or(exposure) != exposure &&
      session_.state().options.environment == "sky") {
    chooseEnvironment("sky");
  }
  for (const Source source : quickSources) {
    if (files_[source].changed() && reload(source)) retryOthers();
  }
}

void Reloader::read(Source source, State& state, app::FileWatch& files) {
  if (source == Materials) readMaterials(state, session_.device(), files);
  if (source == Light) readEnvironment(state, files);
  if (source == Effects) readEffects(state, session_.device(), files);
  if (source == Configs) readSettings(state, files);
  if (source != Lut) return;
  lutPath_ = state.settings.merged().get(lutFileSetting);
  if (lutPath_.empty()) return;
  files.add(lutPath_);
  // The view's copy is the last good one, so it goes only once the file is known to be sound.
  static_cast<void>(loadLut(lutPath_));
  session_.forgetFrames();
}

bool Reloader::reload(Source source) {
  const bool accepted =
      session_.change([&](State& state) { read(source, state, files_[source]); }, topics[source]);
  if (accepted) session_.notices.say(fmt::format("Reloaded the {}", topics[source]));
  return accepted;
}

// One file can fail for another's fault, as a scene does for a broken include of its materials.
void Reloader::retryOthers() {
  const auto hasFailed = [&](Source source) {
    return session_.notices.problems().contains(topics[source]);
  };
  for (const Source source : quickSources) {
    if (hasFailed(source)) reload(source);
  }
  if (hasFailed(SceneFiles) && !isLoading()) startLoading(session_.state().options.scene, true);
}

void Reloader::redirect(Source source, const std::function<void(app::SceneOptions&)>& edit) {
  app::FileWatch files;
  const bool accepted = session_.change([&](State& state) {
    edit(state.options);
    read(source, state, files);
  });
  if (!accepted) return;
  files_[source] = std::move(files);
  session_.notices.resolve(topics[source]);
}

void Reloader::startLoading(const std::string& path, bool isReload) {
  const app::SceneOptions& options = session_.state().options;
  const auto load = [isReload](const app::SceneOptions& wanted, app::FileWatch files) {
    LoadedScene loaded{wanted.scene, isReload, std::move(files)};
    try {
      loaded.model = loadModel(wanted, loaded.files);
    } catch (const std::exception&) {
      loaded.failure = std::current_exception();
    }
    return loaded;
  };
  loading_ = std::async(std::launch::async, load, isReload ? options : withScene(options, path),
                        isReload ? files_[SceneFiles] : app::FileWatch());
}

void Reloader::finishLoading() {
  LoadedScene loaded = loading_.get();
  const auto install = [&](State& state) {
    if (loaded.failure) std::rethrow_exception(loaded.failure);
    if (loaded.isReload) {
      replaceModel(state, loaded.model, session_.device());
    } else {
      state.options = withScene(state.options, loaded.path);
      openModel(state, loaded.model, session_.view().size);
    }
  };
  const bool accepted = session_.change(install, loaded.isReload ? topics[SceneFiles] : "edit");
  if (accepted || loaded.isReload) files_[SceneFiles] = std::move(loaded.files);
  if (!accepted) return;
  session_.notices.say(loaded.isReload ? "Reloaded the scene" : "Opened " + loaded.path);
  if (loaded.isReload) return;
  files_[Materials] = {};
  for (const Source source : {SceneFiles, Materials}) session_.notices.resolve(topics[source]);
}

}  // namespace weft::viewer
