#include <weft/renderer/view.hpp>

#include "view_store.hpp"

namespace weft {

ViewMemory::ViewMemory() = default;
ViewMemory::ViewMemory(const ViewMemory& /*other*/) {}
ViewMemory::ViewMemory(ViewMemory&& other) noexcept = default;
ViewMemory::~ViewMemory() = default;

ViewMemory& ViewMemory::operator=(ViewMemory other) noexcept {
  store_ = std::move(other.store_);
  picks_ = std::move(other.picks_);
  return *this;
}

Texture View::output() const {
  if (target || !memory.store_ || !memory.store_->outputs.last()) return target;
  return *memory.store_->outputs.last();
}

Readback View::readOutput() const {
  const Texture picture = output();
  Encoder encoder(picture.device());
  Readback pixels = encoder.read(picture);
  encoder.submit();
  return pixels;
}

Lease View::leaseOutput() const {
  if (target || !output()) {
    throw Error(ErrorCode::InvalidArgument, "the view has no output of its own to lease",
                {.remedy = "render it first, with no target"});
  }
  return memory.store_->lease.holding(memory.store_->outputs.last());
}

FrameReport View::report() const {
  const renderer::ViewStore* store = memory.store_.get();
  if (store == nullptr || store->renderSize.empty()) return {};
  return {.modules = store->assembler.statuses(),
          .graph = store->executor.report(),
          .renderSize = store->renderSize,
          .outputSize = store->outputShape.size,
          .historyBytes = store->history.bytes() + store->sharedBytes,
          .outputBytes = store->outputShape.bytes()};
}

std::optional<GpuTimes> View::gpuTimes(bool wait) const {
  return memory.store_ ? memory.store_->executor.times(wait) : std::nullopt;
}

Pick View::pick(uvec2 pixel) {
  return memory.picks_.emplace_back(pixel);
}

void View::reset(Reset what, ResetRegion where) const {
  renderer::ResetList unwanted;
  renderer::ResetList& list = memory.store_ ? memory.store_->requested : unwanted;
  // A view that is not being drawn must not gather them without end.
  constexpr std::size_t most = 4096;
  if (list.resets.size() == most) list = {.resets = {{ResetCause::Restart}}};
  list.add(std::move(what), std::move(where));
}

}  // namespace weft
