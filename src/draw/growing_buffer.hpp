#pragma once

#include <algorithm>
#include <string_view>
#include <utility>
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
  /// Writes what was staged, and makes the buffer at least `size` bytes long.
  void flush(std::uint64_t size = 0);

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

/// The parts of a table that are due for upload.
template <class T>
class ChangedBlocks {
 public:
  [[nodiscard]] bool empty() const { return blocks_.empty(); }

  void mark(std::size_t index) {
    const std::size_t block = index / blockSize;
    if (block >= isMarked_.size()) isMarked_.resize(block + 1);
    if (std::exchange(isMarked_[block], 1) == 0) blocks_.push_back(block);
  }
  void add(const ChangedBlocks& other) {
    for (const std::size_t block : other.blocks_) mark(block * blockSize);
  }
  void clear() {
    for (const std::size_t block : blocks_) isMarked_[block] = 0;
    blocks_.clear();
  }

  /// It is then empty.
  void upload(std::span<const T> table, GrowingBuffer& buffer) {
    buffer.flush(table.size_bytes());
    std::ranges::sort(blocks_);
    for (std::size_t first = 0, last = 0; first < blocks_.size(); first = ++last) {
      while (last + 1 < blocks_.size() && blocks_[last + 1] == blocks_[last] + 1) ++last;
      const std::size_t begin = blocks_[first] * blockSize;
      const std::size_t end = std::min((blocks_[last] + 1) * blockSize, table.size());
      buffer.buffer().write(std::as_bytes(table.subspan(begin, end - begin)), begin * sizeof(T));
    }
    clear();
  }

 private:
  // A write costs about as much as copying this many bytes.
  static constexpr std::size_t blockSize = 16384 / sizeof(T);

  std::vector<std::size_t> blocks_;
  std::vector<std::uint8_t> isMarked_;
};

/// A table that is kept on both sides, and uploaded where it has changed.
template <class T>
class MirroredTable {
 public:
  MirroredTable(const Device& device, std::string_view label) : buffer_(device, label) {}

  [[nodiscard]] const T& operator[](std::uint32_t index) const { return entries_[index]; }

  T& edit(std::uint32_t index) {
    if (index >= entries_.size()) entries_.resize(index + 1);
    changed_.mark(index);
    return entries_[index];
  }
  void flush() { changed_.upload(entries_, buffer_); }

  [[nodiscard]] const Buffer& buffer() const { return buffer_.buffer(); }

 private:
  std::vector<T> entries_;
  ChangedBlocks<T> changed_;
  GrowingBuffer buffer_;
};

}  // namespace weft::draw
