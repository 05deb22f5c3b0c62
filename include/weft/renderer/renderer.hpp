#pragma once

#include <exception>
#include <memory>
#include <span>
#include <vector>
#include <weft/renderer/view.hpp>
#include <weft/scene/scene.hpp>

namespace weft {

/// What all the views of one frame show.
struct FrameState {
  const Scene& scene;
  double time = 0;  ///< Seconds, on the caller's clock.
};

struct FrameResult {
  enum class Status : std::uint8_t {
    Submitted,
    PartialFailure,  ///< Some views were submitted.
    Aborted,         ///< None was.
  };

  struct ViewResult {
    bool submitted = false;      ///< False with no failure: the view has no pixels.
    std::exception_ptr failure;  ///< Its target and history are as they were.
  };

  Status status = Status::Submitted;
  std::vector<ViewResult> views{};

  /// Throws the first failure, if there is one.
  void check() const;
};

struct ImageOptions {
  static constexpr std::uint32_t maxSamples = 65536;

  /// Jittered samples to average; 1 is unjittered.
  std::uint32_t samples = 32;
  double time = 0;
  std::uint32_t frame = 0;  ///< Seeds the noise.
};

/// Draws scenes on one device. One thread at a time uses it. It keeps one scene on the GPU, so
/// scenes that are drawn in turn should each have a Renderer; those may share a Device.
class Renderer {
 public:
  explicit Renderer(const DeviceOptions& options = {});
  explicit Renderer(const Device& device);
  Renderer(Renderer&& other) noexcept;
  Renderer& operator=(Renderer&& other) noexcept;
  ~Renderer();

  [[nodiscard]] const Device& device() const;

  /// Submits a real-time frame for each view, and waits only if the GPU is four submissions behind.
  /// A view that fails submits nothing and spares the others; the next frame starts clean.
  [[nodiscard]] FrameResult render(const FrameState& state, std::span<View* const> views);
  /// The same for one view. It throws if that fails.
  void render(const Scene& scene, View& view, double time = 0);

  /// A converged picture that depends on no earlier frame.
  [[nodiscard]] Image renderImage(const Scene& scene, View& view, const ImageOptions& options = {});
  /// The same, submitted to `view.output()` and not read back.
  void submitImage(const Scene& scene, View& view, const ImageOptions& options = {});

 private:
  struct State;
  renderer::ViewState& stateOf(View& view);

  std::unique_ptr<State> state_;
};

}  // namespace weft
