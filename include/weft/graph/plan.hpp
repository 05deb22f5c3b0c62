#pragma once

#include <cstdint>
#include <vector>
#include <weft/graph/declarations.hpp>

namespace weft {

struct CompileOptions {
  /// Lets transient resources with disjoint lifetimes share memory. It never changes a pixel.
  bool aliasing = true;
};

/// How to run a declared frame. It refers to the declarations by index alone, so it serves every
/// frame of the same structure.
struct Plan {
  /// A real texture or buffer, which transient resources take in turn.
  struct Slot {
    declared::Kind kind = declared::Kind::Texture;
    TextureShape shape{};
    std::uint64_t bytes = 0;
    Usage usage = Usage::None;
    std::uint64_t allocationKey = 0;  ///< Its hash, or 0.
    bool exclusive = false;           ///< It holds an output.
  };

  struct Resource {
    Usage usage = Usage::None;
    // Positions in `order`; none if no pass that runs uses it.
    std::uint32_t first = declared::none;
    std::uint32_t last = declared::none;
    std::uint32_t slot = declared::none;
  };

  std::vector<std::uint32_t> order;  ///< The passes that run.
  std::vector<bool> live;            ///< For each pass.
  std::vector<bool> wanted;          ///< For each version: an attachment must store it.
  std::vector<Resource> resources;
  std::vector<Slot> slots;
};

/// Culls, orders and assigns memory. Of the passes that are ready, the first declared goes next.
/// Throws Cycle or DuplicateAllocationKey. Time is O(n log n) in the declarations.
Plan compile(const declared::Frame& frame, const CompileOptions& options = {});

/// Keeps a plan for as long as the frames have the same structure.
class PlanCache {
 public:
  /// Compiles if it must, and says whether it did.
  bool update(const declared::Frame& frame, const CompileOptions& options = {});
  [[nodiscard]] const Plan& plan() const { return plan_; }

 private:
  Plan plan_;
  std::vector<std::uint64_t> structure_;
  std::vector<std::uint64_t> candidate_;
};

}  // namespace weft
