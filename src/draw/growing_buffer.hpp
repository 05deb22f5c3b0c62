#pragma once

#include <algorithm>
#include <string_view>
#include <vector>
#include <weft/gpu/buffer.hpp>

namespace weft::draw {

/// The most that one of the scene's buffers holds, so that a shader can bind all of it.
std::uint64_t maxSceneBuffer(const Device& device);

/// A storage buffer that grows to hold what is written, and gathers neighbouring writes.
class GrowingBuffer {
 public:
  GrowingBuffer(Device device, std::string_view label, Usage usage = Usage::Storage);

  /// Space for the caller to fill before its next call.
  template <class T>
  std::span<T> stage(std::uint64_t first, std::uint64_t count) {
    return {reinterpret_cast<T*>(stageBytes(first * sizeof(T), count * sizeof(T))), count};
  }
  void flush();

  /// After a `flush`. It is never empty.
  [[nodiscard]] const Buffer& buffer() const { return buffer_; }

 private:
  struct Run {
    std::uint64_t offset;
    std::vector<std::byte> bytes;
  };

  std::byte* stageBytes(std::uint64_t offset, std::uint64_t size);

  Device device_;
  std::string_view label_;
  Usage usage_;
  Buffer buffer_;
  std::vector<Run> runs_;
};

/// A table that is kept on both sides, and uploaded where it has changed.
template <class T>
class MirroredTable {
 public:
  MirroredTable(const Device& device, std::string_view label) : buffer_(device, label) {}

  [[nodiscard]] const T& operator[](std::uint32_t index) const { return entries_[index]; }

  T& edit(std::uint32_t index) {
    if (index >= entries_.size()) entries_.resize(index + 1);
    const std::size_t block = index / blockSize;
    if (block >= isChanged_.size()) isChanged_.resize(block + 1);
    if (!isChanged_[block]) changed_.push_back(block);
    isChanged_[block] = true;
    return entries_[index];
  }

  void flush() {
    std::ranges::sort(changed_);
    for (const std::size_t block : changed_) {
      isChanged_[block] = false;
      const auto rest = std::span(entries_).subspan(block * blockSize);
      const auto part = rest.first(std::min(rest.size(), blockSize));
      std::ranges::copy(part, buffer_.stage<T>(block * blockSize, part.size()).begin());
    }
    changed_.clear();
    buffer_.flush();
  }

  [[nodiscard]] const Buffer& buffer() const { return buffer_.buffer(); }

 private:
  // A write costs about as much as copying this many bytes.
  static constexpr std::size_t blockSize = 16384 / sizeof(T);

  std::vector<T> entries_;
  std::vector<std::size_t> changed_;
  std::vector<bool> isChanged_;
  GrowingBuffer buffer_;
};

}  // namespace weft::draw
