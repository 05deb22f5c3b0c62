#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace weft::draw {

/// Gives equal keys one value and one small index, for as long as anything uses them.
template <class Key, class Value>
class SharedTable {
 public:
  /// Calls `make()` if the key is new.
  template <class Make>
  std::uint32_t acquire(const Key& key, const Make& make) {
    auto found = indices_.find(key);
    if (found == indices_.end()) {
      Value value = make();
      if (free_.empty()) {
        free_.push_back(size());
        entries_.emplace_back();
      }
      found = indices_.emplace(key, free_.back()).first;
      free_.pop_back();
      entries_[found->second] = {std::move(value), found, 0};
    }
    ++entries_[found->second].users;
    return found->second;
  }

  /// Calls `dispose(value)` if that was the last user.
  template <class Dispose>
  void release(std::uint32_t index, const Dispose& dispose) {
    Entry& entry = entries_[index];
    if (--entry.users > 0) return;
    dispose(entry.value);
    indices_.erase(entry.position);
    entry = {};
    free_.push_back(index);
  }

  [[nodiscard]] const Value& operator[](std::uint32_t index) const { return entries_[index].value; }
  Value& operator[](std::uint32_t index) { return entries_[index].value; }
  /// Above every index.
  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(entries_.size()); }

 private:
  struct Entry {
    Value value{};
    typename std::map<Key, std::uint32_t>::iterator position{};
    std::uint32_t users = 0;
  };

  std::map<Key, std::uint32_t> indices_;
  std::vector<Entry> entries_;
  std::vector<std::uint32_t> free_;
};

}  // namespace weft::draw
