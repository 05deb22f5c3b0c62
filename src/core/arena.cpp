#include <algorithm>
#include <memory>
#include <weft/core/arena.hpp>

namespace weft {

void Arena::reset() {
  while (!destructors_.empty()) {
    const Destructor last = destructors_.back();
    destructors_.pop_back();
    last.destroy(last.object);
  }
  block_ = 0;
  used_ = 0;
}

void* Arena::allocate(std::size_t size, std::size_t alignment) {
  constexpr std::size_t blockSize = 32768;
  for (;; ++block_, used_ = 0) {
    if (block_ == blocks_.size()) blocks_.emplace_back(std::max(blockSize, 2 * size + alignment));
    std::vector<std::byte>& block = blocks_[block_];
    void* start = block.data() + used_;
    std::size_t space = block.size() - used_;
    if (std::align(alignment, size, start, space) != nullptr) {
      used_ = block.size() - space + size;
      return start;
    }
  }
}

std::string_view Arena::copy(std::string_view text) {
  auto* letters = static_cast<char*>(allocate(text.size(), 1));
  std::ranges::copy(text, letters);
  return {letters, text.size()};
}

std::span<const std::byte> Arena::copy(std::span<const std::byte> bytes) {
  auto* start = static_cast<std::byte*>(allocate(bytes.size(), alignof(std::max_align_t)));
  std::ranges::copy(bytes, start);
  return {start, bytes.size()};
}

}  // namespace weft
