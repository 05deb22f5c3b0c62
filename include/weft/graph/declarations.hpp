#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>
#include <weft/core/math.hpp>
#include <weft/core/name.hpp>
#include <weft/core/texture_shape.hpp>

namespace weft {

class PassContext;

/// A frame as Graph records it and compile() reads it: flat tables that refer to each other by
/// index. Only tools and the executor need these.
namespace declared {

inline constexpr std::uint32_t none = ~0U;

enum class Kind : std::uint8_t { Texture, Buffer, Token };

enum class Lifetime : std::uint8_t {
  Transient,  ///< Pooled, and may share memory within the frame.
  History,    ///< Kept by a view or renderer between frames.
  External,   ///< Someone else's.
};

struct Resource {
  std::string_view name{};
  std::string_view domain{};
  std::string_view allocationKey{};
  Kind kind = Kind::Token;
  Lifetime lifetime = Lifetime::Transient;
  TextureShape shape{};
  std::uint64_t bytes = 0;
  bool output = false;  ///< Its last version is wanted after the frame.
  bool zeroed = false;
  std::span<const std::byte> upload{};
  std::uint32_t latest = none;  ///< Version.
  /// Where its mips and layers start in Graph's table of first writes; none if it is never empty.
  std::uint32_t firstWrites = none;
  // Of imports:
  Usage allowed = Usage::None;
  std::uint64_t identity = 0;
  const void* object = nullptr;
};

struct Version {
  std::uint32_t resource = none;
  std::uint32_t writer = none;  ///< Pass.
  std::uint32_t previous = none;
  std::uint32_t next = none;
};

struct Access {
  std::uint32_t version = none;  ///< What the pass finds.
  std::uint32_t written = none;  ///< What it leaves; none for a read.
  Usage usage = Usage::None;
  Subresources range{0, 1, 0, 1};
  bool discards = false;  ///< It was declared to replace all of `range`.
  bool loads = true;      ///< The pass needs what `range` held before it.
  bool keeps = true;      ///< It needs, or leaves in place, anything of `version`.
  std::uint32_t framebuffer = none;
  vec4 clearValue{0};
  Name binding{};
};

struct Uniform {
  Name binding{};
  std::span<const std::byte> bytes{};
};

/// A pass's execute callback, or one of its subpasses.
struct Step {
  std::string_view name{};
  std::uint32_t framebuffer = none;
  void* callback = nullptr;
  void (*call)(void*, PassContext&) = nullptr;
};

struct Slice {
  std::uint32_t first = 0;
  std::uint32_t count = 0;

  template <class T>
  [[nodiscard]] std::span<const T> of(const std::vector<T>& table) const {
    return std::span(table).subspan(first, count);
  }
};

struct Pass {
  std::string_view name{};
  std::string_view module{};
  bool sideEffect = false;
  std::uint32_t framebuffers = 0;
  Slice accesses{};
  Slice uniforms{};
  Slice steps{};
};

struct Frame {
  std::vector<Resource> resources;
  std::vector<Version> versions;
  std::vector<Access> accesses;
  std::vector<Uniform> uniforms;
  std::vector<Step> steps;
  std::vector<Pass> passes;

  [[nodiscard]] std::uint32_t resourceIndex(const Access& access) const {
    return versions[access.version].resource;
  }
  [[nodiscard]] const Resource& resourceOf(const Access& access) const {
    return resources[resourceIndex(access)];
  }
};

}  // namespace declared
}  // namespace weft
