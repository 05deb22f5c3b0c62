#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <weft/draw/radiance_range.hpp>
#include <weft/renderer/renderer.hpp>

#include "view_store.hpp"

namespace weft {
namespace {

using renderer::FrozenFrame;
using renderer::ViewStore;
using Status = FrameResult::Status;
using ViewResult = FrameResult::ViewResult;

void validate(const FrameState& state) {
  if (state.originEpoch && *state.originEpoch != state.scene.originEpoch()) {
    throw Error(ErrorCode::InvalidArgument,
                fmt::format("the frame state is of origin epoch {}, and its scene of {}",
                            *state.originEpoch, state.scene.originEpoch()),
                {.resource = "originEpoch", .remedy = "make the frame state after the rebase"});
  }
  if (!std::isfinite(state.lighting.scale) || state.lighting.scale <= 0) {
    throw Error(ErrorCode::InvalidArgument, "the lighting's scale must be finite and above 0",
                {.resource = "lighting"});
  }
}

Status statusOf(std::span<const ViewResult> views) {
  if (std::ranges::none_of(views, [](const ViewResult& view) { return view.failure != nullptr; }))
    return Status::Submitted;
  return std::ranges::any_of(views, &ViewResult::submitted) ? Status::PartialFailure
                                                            : Status::Aborted;
}

/// Runs `draw` once more if it fails because the device is lost.
template <class Draw>
auto outlastingLoss(const Device& device, const Draw& draw) {
  const std::uint32_t generation = device.generation();
  try {
    return draw();
  } catch (const Error&) {
    device.recover();
    if (device.generation() == generation) throw;
  }
  return draw();
}

}  // namespace

struct Renderer::State : renderer::Shared {
  using Shared::Shared;

  /// Brings the device's copy of the scene level, and picks a range for its radiance.
  FrozenFrame freeze(const FrameState& state, bool advance) {
    validate(state);
    const Device::CacheScope cache(device);
    if (!scene || sceneGeneration != device.generation()) {
      scene.reset();
      scene = std::make_unique<GpuScene>(device);
      sceneGeneration = device.generation();
    }
    scene->update(state.scene, advance, state.time);
    const Environment& environment = state.scene.environment;
    if (environment.image != measuredImage) {
      imagePeak = environment.image ? peakValue(*environment.image) : 1;
      measuredImage = environment.image;
    }
    // A sky's radiance is its sun's illuminance, which highlights exceed many times over.
    const float factor =
        environment.atmosphere ? 256 * environment.atmosphere->illuminance : imagePeak;
    const vec3 peak = finiteRadiance(environment.radiance * factor);
    return {state, *scene,
            halfFloatScale(std::max({peak.r, peak.g, peak.b, scene->peakRadiance()}))};
  }

  /// Views that are rendered one after another share an instant, until one of them comes again.
  [[nodiscard]] bool startsInstant(std::span<View* const> views) const {
    return scene && std::ranges::any_of(views, [&](View* view) {
             const auto& previous = ViewStore::of(*view, *this).previous;
             return previous && previous->instant == scene->instant();
           });
  }

  void drawViews(const FrameState& state, std::span<View* const> views,
                 std::span<ViewResult> results) {
    const FrozenFrame frame = freeze(state, startsInstant(views));
    for (std::size_t index = 0; index < views.size(); ++index) {
      try {
        drawView(*this, frame, *views[index], {}, results[index]);
      } catch (...) {
        results[index].failure = std::current_exception();
      }
    }
  }

  void drawImage(const Scene& source, View& view, const ImageOptions& options) {
    if (options.samples == 0 || options.samples > ImageOptions::maxSamples) {
      throw Error(ErrorCode::InvalidArgument,
                  fmt::format("an image takes 1 to {} samples, not {}", ImageOptions::maxSamples,
                              options.samples));
    }
    ViewStore::of(view, *this).requested = {.resets = {{ResetCause::Restart}}};
    const FrameState state{source, options.time};
    // The second update leaves every pose equal to its previous one.
    const bool moved = freeze(state, true).gpuScene.hasMotion();
    const FrozenFrame frame = freeze(state, moved);
    for (std::uint32_t sample = 0; sample < options.samples; ++sample) {
      ViewResult result;
      drawView(*this, frame, view,
               {.index = options.frame * options.samples,
                .offline = true,
                .sample = sample,
                .sampleCount = options.samples},
               result);
      pace();
    }
    releaseUnused(1);
  }

  /// Voids the whole frame, and opens the device again if it can.
  void noteLoss(FrameResult& result) {
    result.status = Status::DeviceLost;
    scene.reset();
    auto failure = std::make_exception_ptr(
        Error(ErrorCode::DeviceLost, "the device was lost", {.remedy = "render the next frame"}));
    try {
      device.recover();
    } catch (const Error&) {
      failure = std::current_exception();
    }
    for (ViewResult& view : result.views) view = {.failure = failure, .lease = view.lease};
  }

  /// A caller that never waits would otherwise queue work, and its memory, without end.
  void pace() {
    inFlight.push_back(device.lastSubmission());
    if (inFlight.size() <= framesInFlight) return;
    const auto kept = inFlight.end() - framesInFlight;
    device.waitFor(*(kept - 1));
    inFlight.erase(inFlight.begin(), kept);
  }

  /// Views that are rendered in turn ask for different things, so nothing goes at once.
  void releaseUnused(std::size_t views) {
    history.releaseUnused(16 * std::max<std::size_t>(views, 1));
  }

  std::uint32_t sceneGeneration = 0;
  std::shared_ptr<const Image> measuredImage;
  float imagePeak = 1;
  std::uint32_t framesInFlight = 4;
  std::vector<std::uint64_t> inFlight;  ///< Each such frame's last submission, oldest first.
};

void FrameResult::check() const {
  for (const ViewResult& view : views) {
    if (view.failure) std::rethrow_exception(view.failure);
  }
}

Renderer::Renderer(const DeviceOptions& options) : Renderer(Device(options)) {}
Renderer::Renderer(const Device& device) : state_(std::make_unique<State>(device)) {}
Renderer::Renderer(Renderer&& other) noexcept = default;
Renderer& Renderer::operator=(Renderer&& other) noexcept = default;
Renderer::~Renderer() = default;

const Device& Renderer::device() const {
  return state_->device;
}

void Renderer::setFramesInFlight(std::uint32_t frames) {
  if (frames < 1 || frames > 16) {
    throw Error(ErrorCode::InvalidArgument,
                fmt::format("1 to 16 frames may be in flight, not {}", frames));
  }
  state_->framesInFlight = frames;
}

FrameResult Renderer::render(const FrameState& state, std::span<View* const> views) {
  if (std::ranges::count(views, nullptr) != 0)
    throw Error(ErrorCode::InvalidArgument, "a view is null");
  FrameResult result{.views = std::vector<ViewResult>(views.size())};
  try {
    state_->drawViews(state, views, result.views);
  } catch (...) {
    for (ViewResult& view : result.views) view.failure = std::current_exception();
  }
  result.status = statusOf(result.views);
  if (result.status != Status::Submitted && device().isLost()) state_->noteLoss(result);
  result.deviceGeneration = device().generation();
  state_->pace();
  state_->releaseUnused(views.size());
  return result;
}

void Renderer::render(const Scene& scene, View& view, double time) {
  View* const only = &view;
  const FrameResult result = render({scene, time}, {&only, 1});
  if (result.status != Status::DeviceLost || device().isLost()) {
    result.check();
    return;
  }
  try {
    render({scene, time}, {&only, 1}).check();
  } catch (const Error& error) {
    // A window's texture has gone with its device, and the next frame acquires another.
    if (error.code() != ErrorCode::StaleHandle) throw;
  }
}

Image Renderer::renderImage(const Scene& scene, View& view, const ImageOptions& options) {
  return outlastingLoss(device(), [&] {
    state_->drawImage(scene, view, options);
    return view.target || !view.size.empty() ? view.output().read() : Image(view.size, view.format);
  });
}

void Renderer::submitImage(const Scene& scene, View& view, const ImageOptions& options) {
  outlastingLoss(device(), [&] { state_->drawImage(scene, view, options); });
}

}  // namespace weft
