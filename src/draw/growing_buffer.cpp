#include "growing_buffer.hpp"

#include <utility>
#include <weft/gpu/commands.hpp>

namespace weft::draw {

std::uint64_t maxSceneBuffer(const Device& device) {
  const Capabilities& limits = device.capabilities();
  return std::min({limits.maxStorageBinding, limits.maxBufferSize, std::uint64_t{1} << 30U});
}

GrowingBuffer::GrowingBuffer(Device device, std::string_view label, Usage usage)
    : device_(std::move(device)),
      label_(label),
      usage_(usage | Usage::CopySource | Usage::CopyTarget) {}

std::byte* GrowingBuffer::stageBytes(std::uint64_t offset, std::uint64_t size) {
  constexpr std::uint64_t longestRun = 1U << 22U;
  const bool continues = !runs_.empty() && runs_.back().bytes.size() < longestRun &&
                         runs_.back().offset + runs_.back().bytes.size() == offset;
  if (!continues) runs_.push_back({offset, {}});
  std::vector<std::byte>& bytes = runs_.back().bytes;
  bytes.resize(bytes.size() + size);
  return bytes.data() + (bytes.size() - size);
}

void GrowingBuffer::flush(std::uint64_t size) {
  // A binding must hold at least one entry of the shader's array.
  std::uint64_t needed = std::max<std::uint64_t>(size, 1024);
  for (const Run& run : runs_) needed = std::max(needed, run.offset + run.bytes.size());
  const Device::CacheScope cache(device_);
  if (!buffer_) {
    buffer_ = Buffer(device_, needed, usage_, label_);
  } else if (needed > buffer_.size()) {
    const std::uint64_t roomy = std::min(buffer_.size() * 3 / 2, maxSceneBuffer(device_));
    Buffer larger(device_, std::max(needed, roomy), usage_, label_);
    Encoder encoder(device_);
    encoder.copy(buffer_, larger);
    encoder.submit();
    buffer_ = std::move(larger);
  }
  for (Run& run : std::exchange(runs_, {})) buffer_.write(std::exchange(run.bytes, {}), run.offset);
}

}  // namespace weft::draw
