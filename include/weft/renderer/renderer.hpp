#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <span>
#include <vector>
#include <weft/renderer/view.hpp>
#include <weft/scene/scene.hpp>

namespace weft {

/// From light in SI units to the values that a scene holds.
struct LightingConversion {
  std::uint32_t version = 0;  ///< Another scale needs another version.
  double scale = 1;

  bool operator==(const LightingConversion&) const = default;
};

/// What all the views of one frame show. A Timeline makes one from a simulation's states.
struct FrameState {
  const Scene& scene;
  double time = 0;  ///< Seconds, on the caller's clock.
  /// Since the last frame, if not the change in `time`. It lets exposure adapt during a pause.
  std::optional<double> deltaTime{};
  /// Of whatever poses the scene. A view that sees it change does a SolverReset.
  std::uint32_t solverVersion = 0;
  /// What the scene's lights were made with. A view that sees it change converts its history.
  LightingConversion lighting{};
  /// If it is set, the frame is rejected unless Scene::originEpoch() is the same.
  std::optional<std::uint32_t> originEpoch{};
};

struct FrameResult {
  enum class Status : std::uint8_t {
    Submitted,
    PartialFailure,  ///< Some views were submitted.
    Aborted,         ///< None was.
    DeviceLost,      ///< No view has a picture. The next frame runs on a new device.
  };

  struct ViewResult {
    bool submitted = false;  ///< False with no failure: the view has no pixels.
    /// Its target and history are as they were, unless an `onCommit` action threw it.
    std::exception_ptr failure;
    /// One for each history that was reset, with the policy that it really got.
    std::vector<Reset> resets{};
    Lease lease{};  ///< On the memory that the view's passes use.
  };

  Status status = Status::Submitted;
  std::vector<ViewResult> views{};
  std::uint32_t deviceGeneration = 0;  ///< That the next frame runs on.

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

  /// How many frames the GPU may be behind before `render` waits: 1 to 16, and at first 4.
  void setFramesInFlight(std::uint32_t frames);

  /// Submits a real-time frame for each view, in order.
  /// A view that fails submits nothing and spares the others; the next frame starts clean.
  [[nodiscard]] FrameResult render(const FrameState& state, std::span<View* const> views);
  /// The same for one view. It throws if that fails. Like the next two, it draws again if the
  /// device turns out to be lost.
  void render(const Scene& scene, View& view, double time = 0);

  /// A converged picture that depends on no earlier frame.
  [[nodiscard]] Image renderImage(const Scene& scene, View& view, const ImageOptions& options = {});
  /// The same, submitted to `view.output()` and not read back.
  void submitImage(const Scene& scene, View& view, const ImageOptions& options = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weft
