#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>
#include <weft/draw/gpu_scene.hpp>
#include <weft/pipeline/blackboard.hpp>

namespace weft {

/// An opaque or masked surface under a pixel.
struct PickHit {
  Drawable drawable{};  ///< As it was in that frame; the node may since have been removed.
  dvec3 position{0};    ///< In world space.
};

/// A question that a view's next frame answers; see View::pick. Copies share it.
class Pick {
 public:
  /// In output pixels, from the top left.
  explicit Pick(uvec2 pixel) : state_(std::make_shared<State>(State{pixel})) {}

  [[nodiscard]] uvec2 pixel() const { return state_->pixel; }
  /// Whether a frame has been submitted for it.
  [[nodiscard]] bool answered() const { return static_cast<bool>(state_->data); }
  /// Whether the answer has arrived too. It never blocks.
  [[nodiscard]] bool ready() const { return state_->data.ready(); }
  /// Waits for the answer, which is nothing where no surface is. Throws InvalidArgument unless it
  /// has been answered.
  [[nodiscard]] std::optional<PickHit> hit() const;

  /// For the module that answers it.
  void answer(Readback data,
              std::function<std::optional<PickHit>(std::span<const std::byte>)> decode) const {
    state_->data = std::move(data);
    state_->decode = std::move(decode);
  }

 private:
  struct State {
    uvec2 pixel;
    Readback data{};
    std::function<std::optional<PickHit>(std::span<const std::byte>)> decode{};
  };
  std::shared_ptr<State> state_;
};

namespace FrameResources {

/// The view's unanswered picks, which are published before any module is prepared.
inline constexpr Key<std::vector<Pick>> picks{"picks"};

}  // namespace FrameResources
}  // namespace weft
