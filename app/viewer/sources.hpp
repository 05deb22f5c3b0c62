#pragma once

#include <string>

#include "file_watch.hpp"
#include "session.hpp"

/// From the files that a state's options name to its other members. Each function notes in `files`
/// what it is about to read, so that one that throws is still watched.
namespace weft::viewer {

/// An empty scene, if the options name none. Any thread may call it.
std::shared_ptr<Model> loadModel(const app::SceneOptions& options, app::FileWatch& files);

/// Shows a model as the options say.
void openModel(State& state, std::shared_ptr<Model> model, Size size);
/// Shows a new version of the model. The camera, the time, and choices that it still has stay.
void replaceModel(State& state, std::shared_ptr<Model> model, const Device& device);

void readMaterials(State& state, const Device& device, app::FileWatch& files);
void readEnvironment(State& state, app::FileWatch& files);
void readEffects(State& state, const Device& device, app::FileWatch& files);
void readSettings(State& state, app::FileWatch& files);

}  // namespace weft::viewer
