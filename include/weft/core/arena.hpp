#pragma once

#include <cstddef>
#include <new>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace weft {

/// Memory for one frame's declarations. It is kept across `reset()`, so a steady frame takes
/// nothing from the heap.
class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() { reset(); }

  /// Destroys the objects, newest first.
  void reset();

  template <class T, class... Arguments>
  T& make(Arguments&&... arguments) {
    T* object = new (allocate(sizeof(T), alignof(T))) T(std::forward<Arguments>(arguments)...);
    if constexpr (!std::is_trivially_destructible_v<T>) {
      destructors_.push_back({object, [](void* dying) { static_cast<T*>(dying)->~T(); }});
    }
    return *object;
  }

  std::string_view copy(std::string_view text);
  std::span<const std::byte> copy(std::span<const std::byte> bytes);

 private:
  struct Destructor {
    void* object;
    void (*destroy)(void*);
  };

  void* allocate(std::size_t size, std::size_t alignment);

  std::vector<std::vector<std::byte>> blocks_;
  std::size_t block_ = 0;
  std::size_t used_ = 0;
  std::vector<Destructor> destructors_;
};

/// The bytes of a value that is laid out like its WGSL counterpart.
template <class T>
  requires std::is_trivially_copyable_v<T>
std::span<const std::byte> bytesOf(const T& value) {
  return std::as_bytes(std::span(&value, 1));
}

}  // namespace weft
