#pragma once

#include <atomic>

#include "gltf/document.hpp"

namespace weft::gltf {

/// The memory that a scene may expand to. A few bytes of glTF can ask for any amount, by
/// compression or by naming one thing many times, so it is all spent here before any is taken.
class Budget {
 public:
  /// See GltfOptions::memoryLimit.
  Budget(const Document& document, std::uint64_t limit);

  /// Accounts for `count` things of a size. Throws LimitExceeded, naming `owner`. Threads may call
  /// it together, while none reads a file.
  void spend(std::uint64_t count, std::uint64_t bytesEach, const Json& owner);

 private:
  const Document* document_;
  std::uint64_t chosenLimit_;
  std::uint64_t machineBytes_;
  std::atomic<std::uint64_t> spent_ = 0;
};

}  // namespace weft::gltf
