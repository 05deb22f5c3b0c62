#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>
#include <weft/graph/plan.hpp>

namespace weft {

/// A compiled frame for people and tools. It owns its text, and outlives the graph.
struct GraphReport {
  struct Access {
    std::uint32_t resource = 0;  ///< Index in `resources`.
    Usage usage = Usage::None;
    bool writes = false;
    /// The pass that made what this one needs, as an index in `passes`.
    std::optional<std::uint32_t> after{};
    std::uint64_t bytes = 0;  ///< Of the mips and layers that it covers.
  };

  struct Pass {
    std::string name{};
    std::string module{};
    bool culled = false;
    std::string cullReason{};
    bool sideEffect = false;
    std::vector<Access> accesses{};
    std::vector<std::string> subpasses{};
  };

  struct Resource {
    std::string name{};
    std::string domain{};
    declared::Kind kind = declared::Kind::Texture;
    declared::Lifetime lifetime = declared::Lifetime::Transient;
    TextureShape shape{};
    std::uint64_t bytes = 0;
    Usage usage = Usage::None;
    bool output = false;
    /// Indices in `passes`; nothing if it is unused, and so has no memory.
    std::optional<std::uint32_t> first{};
    std::optional<std::uint32_t> last{};
    /// Transient resources with the same slot share memory.
    std::optional<std::uint32_t> slot{};
  };

  std::vector<Pass> passes;  ///< Those that run, in order, and then the culled ones.
  std::vector<Resource> resources;
  std::uint64_t transientBytes = 0;  ///< Allocated for the slots.
  std::uint64_t peakLiveBytes = 0;   ///< The most that transient resources hold at one pass.
  /// Each declared access's bytes once, and twice for a loaded attachment.
  std::uint64_t bandwidthBytes = 0;
};

GraphReport describe(const declared::Frame& frame, const Plan& plan);

}  // namespace weft
