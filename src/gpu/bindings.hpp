#pragma once

#include <optional>
#include <utility>
#include <vector>
#include <weft/core/name.hpp>
#include <weft/core/sampler.hpp>
#include <weft/gpu/buffer.hpp>
#include <weft/gpu/texture.hpp>

#include "buffer_pool.hpp"

namespace weft::gpu {

/// What is bound under one name: a texture, a buffer, a run of constants, a sampler, or nothing.
struct Binding {
  std::uint64_t name = 0;
  Texture texture{};
  Subresources range{};
  Usage only = Usage::None;
  Buffer buffer{};
  bool readOnly = false;
  const PooledBuffer* constants = nullptr;
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
  std::optional<Sampler> sampler{};
};

/// Bindings in nested scopes.
class BindingTable {
 public:
  void set(Binding binding) {
    ++revision_;
    for (std::size_t index = scopeStart_; index < names_.size(); ++index) {
      if (names_[index] != binding.name) continue;
      bindings_[index] = std::move(binding);
      return;
    }
    names_.push_back(binding.name);
    bindings_.push_back(std::move(binding));
  }

  /// Null if nothing is bound.
  [[nodiscard]] const Binding* find(std::uint64_t name) const;

  /// Returns what `leave` needs.
  std::size_t enter() { return std::exchange(scopeStart_, names_.size()); }
  void leave(std::size_t outerStart) {
    ++revision_;
    names_.resize(scopeStart_);
    bindings_.resize(scopeStart_);
    scopeStart_ = outerStart;
  }

  [[nodiscard]] std::uint64_t revision() const { return revision_; }

 private:
  std::vector<std::uint64_t> names_;  // Apart from the bindings, so that a search is quick.
  std::vector<Binding> bindings_;
  std::size_t scopeStart_ = 0;
  std::uint64_t revision_ = 1;
};

}  // namespace weft::gpu
