#include <fmt/core.h>

#include <algorithm>
#include <weft/draw/radiance_range.hpp>
#include <weft/renderer/renderer.hpp>

#include "view_state.hpp"

namespace weft {

struct Renderer::State : renderer::Shared {
  using Shared::Shared;

  /// Brings the device's copy of the scene level, and picks a range for its radiance.
  void update(const Scene& source, bool advance, double time) {
    scene.update(source, advance, time);
    const Environment& environment = source.environment;
    if (environment.image != measuredImage) {
      imagePeak = environment.image ? peakValue(*environment.image) : 1;
      measuredImage = environment.image;
    }
    // A sky's radiance is its sun's illuminance, which highlights exceed many times over.
    const float factor =
        environment.atmosphere ? 256 * environment.atmosphere->illuminance : imagePeak;
    const vec3 peak = finiteRadiance(environment.radiance * factor);
    preExposure = halfFloatScale(std::max({peak.r, peak.g, peak.b, scene.peakRadiance()}));
  }

  /// Views that are rendered in turn ask for different things, so nothing goes at once.
  void finishFrame(std::size_t views) {
    history.releaseUnused(16 * std::max<std::size_t>(views, 1));
  }

  std::shared_ptr<const Image> measuredImage;
  float imagePeak = 1;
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

FrameResult Renderer::render(const FrameState& state, std::span<View* const> views) {
  if (std::ranges::count(views, nullptr) != 0)
    throw Error(ErrorCode::InvalidArgument, "a view is null");
  // Views that are rendered one after another share an instant, until one of them comes again.
  const bool advance = std::ranges::any_of(views, [&](View* view) {
    const auto& previous = stateOf(*view).previous;
    return previous && previous->instant == state_->scene.instant();
  });

  FrameResult result{.views = std::vector<FrameResult::ViewResult>(views.size())};
  bool updated = false;
  for (std::size_t index = 0; index < views.size(); ++index) {
    try {
      if (!updated) state_->update(state.scene, advance, state.time);
      updated = true;
      View& view = *views[index];
      result.views[index].submitted =
          drawView(*state_, state.scene, view, stateOf(view), {.time = state.time});
    } catch (...) {
      result.views[index].failure = std::current_exception();
      result.status = FrameResult::Status::Aborted;
    }
  }
  if (result.status == FrameResult::Status::Aborted &&
      std::ranges::any_of(result.views, &FrameResult::ViewResult::submitted)) {
    result.status = FrameResult::Status::PartialFailure;
  }
  state_->finishFrame(views.size());
  return result;
}

void Renderer::render(const Scene& scene, View& view, double time) {
  View* const only = &view;
  render({scene, time}, {&only, 1}).check();
}

Image Renderer::renderImage(const Scene& scene, View& view, const ImageOptions& options) {
  submitImage(scene, view, options);
  return view.target || !view.size.empty() ? view.output().read() : Image(view.size, view.format);
}

void Renderer::submitImage(const Scene& scene, View& view, const ImageOptions& options) {
  if (options.samples == 0 || options.samples > ImageOptions::maxSamples) {
    throw Error(ErrorCode::InvalidArgument, fmt::format("an image takes 1 to {} samples, not {}",
                                                        ImageOptions::maxSamples, options.samples));
  }
  renderer::ViewState& state = stateOf(view);
  state.reset();
  // The second update leaves every pose equal to its previous one.
  state_->update(scene, true, options.time);
  state_->update(scene, state_->scene.hasMotion(), options.time);
  for (std::uint32_t sample = 0; sample < options.samples; ++sample) {
    drawView(*state_, scene, view, state,
             {.time = options.time,
              .index = options.frame * options.samples,
              .offline = true,
              .sample = sample,
              .sampleCount = options.samples});
  }
  state_->finishFrame(1);
}

renderer::ViewState& Renderer::stateOf(View& view) {
  std::unique_ptr<renderer::ViewState>& state = view.memory.state_;
  if (!state || state->pool != state_->pool) state = std::make_unique<renderer::ViewState>(*state_);
  return *state;
}

}  // namespace weft
