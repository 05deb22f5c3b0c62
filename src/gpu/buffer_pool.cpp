#include "buffer_pool.hpp"

#include <algorithm>
#include <bit>
#include <weft/core/math.hpp>

#include "device_state.hpp"

namespace weft::gpu {

std::shared_ptr<PooledBuffer> BufferPool::take(std::uint64_t size) {
  // Sizes step by an eighth, so that similar requests share a buffer and little is wasted.
  const std::uint64_t rounded =
      roundUp(size, std::max<std::uint64_t>(std::bit_floor(size) / 8, 256));
  auto found = std::ranges::find_if(buffers_, [&](const std::shared_ptr<PooledBuffer>& buffer) {
    return buffer.use_count() == 1 && buffer->size >= size && buffer->size <= 2 * rounded;
  });
  if (found == buffers_.end()) {
    const std::uint64_t allowed =
        std::max(size, std::min(rounded, device_.capabilities.maxBufferSize));
    PooledBuffer made{device_.createBuffer(allowed, usage_, "scratch"), allowed, newObjectId()};
    found = buffers_.insert(found, std::make_shared<PooledBuffer>(std::move(made)));
  }
  (*found)->lastUse = device_.submissions;
  (*found)->staging.clear();
  return *found;
}

void BufferPool::trim() {
  constexpr std::uint64_t patience = 128;
  std::erase_if(buffers_, [&](const std::shared_ptr<PooledBuffer>& buffer) {
    if (buffer.use_count() > 1 || device_.submissions - buffer->lastUse < patience) return false;
    device_.retireBuffer(buffer->id, buffer->size);
    return true;
  });
}

void BufferPool::clear() {
  for (const auto& buffer : buffers_) device_.retireBuffer(buffer->id, buffer->size);
  buffers_.clear();
}

}  // namespace weft::gpu
