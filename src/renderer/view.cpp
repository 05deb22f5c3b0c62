#include <weft/renderer/view.hpp>

#include "view_state.hpp"

namespace weft {

ViewMemory::ViewMemory() = default;
ViewMemory::ViewMemory(const ViewMemory& /*other*/) {}
ViewMemory::ViewMemory(ViewMemory&& other) noexcept = default;
ViewMemory::~ViewMemory() = default;

ViewMemory& ViewMemory::operator=(ViewMemory other) noexcept {
  state_ = std::move(other.state_);
  picks_ = std::move(other.picks_);
  return *this;
}

Texture View::output() const {
  return target || !memory.state_ ? target : memory.state_->ownTarget;
}

FrameReport View::report() const {
  const renderer::ViewState* state = memory.state_.get();
  if (state == nullptr || state->renderSize.empty()) return {};
  return {.modules = state->assembler.statuses(),
          .graph = state->executor.report(),
          .renderSize = state->renderSize,
          .outputSize = state->outputShape.size,
          .historyBytes = state->history.bytes() + state->sharedBytes,
          .outputBytes = state->outputShape.bytes()};
}

std::optional<GpuTimes> View::gpuTimes(bool wait) const {
  return memory.state_ ? memory.state_->executor.times(wait) : std::nullopt;
}

Pick View::pick(uvec2 pixel) {
  return memory.picks_.emplace_back(pixel);
}

void View::resetHistory() const {
  if (memory.state_) memory.state_->reset();
}

}  // namespace weft
