#include "session.hpp"

#include <algorithm>
#include <utility>

#include "stage.hpp"

namespace weft::viewer {
namespace {

/// What each frame of a still picture counts for, so that exposure has adapted by the last one.
constexpr double settlingSeconds = 0.1;

}  // namespace

Session::Session(const Device& device, Size size)
    : renderer_(device),
      view_{.size = size, .timing = Timing::Passes},
      generation_(device.generation()) {}

void Session::start(State state) {
  state_ = std::move(state);
  applyState();
  // Traces of the old picture would otherwise last into the converged one.
  view_.resetHistory();
  framesLeft_ = framesToConverge;
  draw(0);
}

bool Session::change(const std::function<void(State&)>& edit, const std::string& topic) {
  State before = state_;
  try {
    State next = state_;
    edit(next);
    start(std::move(next));
    notices.resolve(topic);
    // Otherwise a slider that is dragged would draw two frames for each step.
    skipRefinement();
    return true;
  } catch (const std::exception& error) {
    state_ = std::move(before);
    applyState();
    notices.complain(topic, error.what());
    return false;
  }
}

void Session::setSetting(const SettingInfo& setting, const SettingValue& value) {
  change([&](State& state) { state.settings.edit(setting, value); });
}

CameraRig& Session::steer() {
  state_.fileCamera = {};
  return state_.rig;
}

void Session::advance(double seconds) {
  Playback& playback = state_.playback;
  if (playback.playing && state_.isAnimated()) playback.time += playback.speed * seconds;
  state_.rig.advance(seconds);
  const bool moved = state_.rig.camera() != view_.camera || view_.size != drawnSize_ || !isPosed();
  // The picture and its history go with a lost device.
  const bool lost = std::exchange(generation_, device().generation()) != device().generation();
  if (moved || lost) framesLeft_ = framesToConverge;
  if ((std::exchange(skipsRefinement_, false) && !moved) || framesLeft_ == 0) return;
  --framesLeft_;
  drawOrComplain(moved ? seconds : settlingSeconds);
}

std::optional<PickHit> Session::pick(uvec2 pixel) {
  const Pick question = view_.pick(pixel);
  // The graph on show should be an ordinary frame's.
  framesLeft_ = std::max(framesLeft_, 1U);
  drawOrComplain(0);
  return question.answered() ? question.hit() : std::nullopt;
}

void Session::showTexture(std::optional<TextureChoice> choice) {
  tap_->choose(std::move(choice));
  drawOrComplain(0);
}

void Session::applyState() {
  Model& model = *state_.model;
  model.chooseVariant(state_.variant);
  model.setMaterialCodes(state_.materials);
  model.scene.environment = state_.environment.value_or(model.ownEnvironment);

  view_.settings = state_.settings.merged();
  if (model.scene.hasLights()) app::meterUnlessExposed(view_.settings);

  const std::shared_ptr<RenderPipeline> pipeline = state_.pipeline->clone();
  for (const std::string& type : state_.removedModules) {
    if (pipeline->has(type)) pipeline->remove(type);
  }
  pipeline->append(tap_);
  view_.pipeline = pipeline;
}

bool Session::isPosed() const {
  return posedScene_ == scene().identity() && posed_.time == state_.playback.time &&
         posed_.clips == state_.playback.clips;
}

void Session::draw(double seconds) {
  Model& model = *state_.model;
  const Playback& playback = state_.playback;
  // Posing a scene afresh would make it count as moving, and so shorten TAA's history.
  if (!isPosed()) {
    posed_ = playback;
    posedScene_ = model.scene.identity();
    poseScene(model.scene, playback.states());
  }
  if (state_.fileCamera)
    state_.rig = CameraRig(model.scene.camera(state_.fileCamera), model.bounds);
  view_.camera = state_.rig.camera();
  drawnSize_ = view_.size;

  View* const view = &view_;
  const FrameState frame{.scene = model.scene, .time = playback.time, .deltaTime = seconds};
  FrameResult result = renderer_.render(frame, {&view, 1});
  if (result.status == FrameResult::Status::DeviceLost)
    result = renderer_.render(frame, {&view, 1});
  result.check();
  picture_ = view_.output();
  report_ = view_.report();
  ++framesDrawn_;
  notices.resolve("frame");
}

void Session::drawOrComplain(double seconds) {
  try {
    draw(seconds);
  } catch (const std::exception& error) {
    framesLeft_ = 0;
    notices.complain("frame", error.what());
  }
}

}  // namespace weft::viewer
