#include <utility>
#include <weft/frame/lease.hpp>

namespace weft {

Lease::Lease(const Device& device)
    : device_(device), submission_(device.lastSubmission()), generation_(device.generation()) {}

Lease Lease::holding(std::shared_ptr<const Texture> texture) const {
  Lease lease = *this;
  lease.texture_ = std::move(texture);
  return lease;
}

Lease::State Lease::state() const {
  if (!device_) return State::Freed;
  if (device_->generation() != generation_ || device_->isLost()) return State::Void;
  return device_->hasFinished(submission_) ? State::Complete : State::InFlight;
}

void Lease::wait() const {
  if (device_) device_->waitFor(submission_);
}

}  // namespace weft
