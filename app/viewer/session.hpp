#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <weft/renderer/renderer.hpp>

#include "camera_rig.hpp"
#include "edited_settings.hpp"
#include "model.hpp"
#include "notices.hpp"
#include "options.hpp"
#include "playback.hpp"
#include "texture_tap.hpp"

namespace weft::viewer {

/// All that decides the picture. It is cheap to copy, which is how a change is undone.
struct State {
  app::SceneOptions options{};  ///< Where the rest came from.
  std::shared_ptr<Model> model{};
  std::size_t variant = 0;
  MaterialCodes materials{};
  std::optional<Environment> environment{};  ///< In place of the model's own.
  EditedSettings settings{};
  std::shared_ptr<const RenderPipeline> pipeline{};  ///< With the effects in it.
  std::set<std::string> removedModules{};
  bool effectsMove = false;  ///< They depend on the time or on earlier frames.
  bool materialsMove = false;

  CameraRig rig{};
  NodeId fileCamera{};  ///< The rig follows it, if there is one.
  Playback playback{};
  std::optional<PickHit> selection{};

  [[nodiscard]] bool isAnimated() const {
    return effectsMove || materialsMove || !playback.clips.empty();
  }
};

/// The viewer's picture, which needs no window. It draws frames only until they have converged, and
/// accepts no change that cannot be drawn.
class Session {
 public:
  /// Enough for TAA's longest history.
  static constexpr std::uint32_t framesToConverge = 48;

  Session(const Device& device, Size size);

  Notices notices;

  [[nodiscard]] const State& state() const { return state_; }
  [[nodiscard]] const Scene& scene() const { return state_.model->scene; }
  [[nodiscard]] const View& view() const { return view_; }
  [[nodiscard]] const Device& device() const { return renderer_.device(); }

  /// Takes the first state, and throws if that cannot be drawn.
  void start(State state);
  /// Edits the state and draws a frame. If either throws, the state is restored, and the error is a
  /// problem under `topic` until a change under that succeeds.
  bool change(const std::function<void(State&)>& edit, const std::string& topic = "edit");
  void setSetting(const SettingInfo& setting, const SettingValue& value);
  /// Makes the view read its LUT again.
  void forgetFrames() { view_.memory = {}; }

  // The next `advance` sees what these change.

  /// It leaves the file's camera.
  [[nodiscard]] CameraRig& steer();
  [[nodiscard]] Playback& playback() { return state_.playback; }
  void resize(Size size) { view_.size = size; }

  /// Moves the camera and the time on, and draws a frame unless the picture has converged.
  void advance(double seconds);
  /// Makes the next `advance` draw only if something has moved.
  void skipRefinement() { skipsRefinement_ = true; }
  [[nodiscard]] bool hasConverged() const { return framesLeft_ == 0; }
  [[nodiscard]] std::uint64_t framesDrawn() const { return framesDrawn_; }
  /// The last frame that succeeded.
  [[nodiscard]] const Texture& picture() const { return picture_; }
  [[nodiscard]] const FrameReport& report() const { return report_; }

  /// The surface under a pixel. It draws a frame.
  std::optional<PickHit> pick(uvec2 pixel);
  void select(const std::optional<PickHit>& hit) { state_.selection = hit; }

  [[nodiscard]] const TextureTap& tap() const { return *tap_; }
  void showTexture(std::optional<TextureChoice> choice);

 private:
  void applyState();
  [[nodiscard]] bool isPosed() const;
  void draw(double seconds);
  void drawOrComplain(double seconds);

  Renderer renderer_;
  View view_;
  std::uint32_t generation_;
  State state_;
  std::shared_ptr<TextureTap> tap_ = std::make_shared<TextureTap>();
  Texture picture_;
  FrameReport report_;
  // What the last frame was asked to show.
  Size drawnSize_;
  std::uint64_t posedScene_ = 0;
  Playback posed_;
  std::uint32_t framesLeft_ = 0;
  std::uint64_t framesDrawn_ = 0;
  bool skipsRefinement_ = false;
};

}  // namespace weft::viewer
