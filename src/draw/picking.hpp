#pragma once

#include <functional>
#include <weft/draw/occlusion_culler.hpp>

#include "draw_order.hpp"

namespace weft::draw {

/// As in weft/internal/culling.wgsl.
struct Culling {
  std::uint32_t entries = 0;
  std::uint32_t draws = 0;
  std::uint32_t wordsInLevel = 0;
  std::uint32_t words = 0;
  std::uint32_t blockShift = 0;
  std::uint32_t knowsHidden = 0;
  float allowedError = 0;
  std::uint32_t omitted = ~0U;
  float widestSplat = -1;

  static Culling of(const DrawOrder& order, float allowedError, bool knowsHidden = false);
  /// With detail levels as in RenderQueue::cull, for a target of that size.
  static Culling of(const GpuScene& scene, const Lens& lens, Size size, double tolerance);
};

/// With room to grow, so that adding a drawable seldom changes the plan.
std::uint64_t roomFor(std::size_t count, std::size_t size = sizeof(std::uint32_t));

/// Adds the passes that cull on the GPU and pack the draws. `declare` gives the first what else it
/// is to cull by.
IndirectQueue pick(Graph& graph, std::string_view name, const DrawOrder& order,
                   const Culling& culling, const std::function<void(PassBuilder&)>& declare);

/// The same against a camera's frustum alone, for a target of that size.
IndirectQueue pickSeenBy(Graph& graph, const DrawContext& context, const Camera& camera, Size size,
                         const Culling& culling);

}  // namespace weft::draw
