#include <bit>
#include <weft/draw/depth_pyramid.hpp>
#include <weft/frame/pass_context.hpp>

#include "draw_shaders.hpp"

namespace weft {

TextureHandle addDepthPyramid(Graph& graph, TextureHandle depth, const DepthPyramidDesc& desc) {
  static const Shader reduce(shaders::draw, "weft/internal/reduce_depth.wgsl");
  const Size pixels = graph.sizeOf(depth);
  const Size size =
      Size{std::bit_ceil(pixels.width), std::bit_ceil(pixels.height)}.mip(desc.firstShift);
  TextureHandle pyramid = graph.createTexture({.format = Format::R32Float,
                                               .label = desc.label,
                                               .size = size,
                                               .mips = TextureDesc::allMips});
  graph.setDomain(pyramid, desc.keepsNearest ? "nearest reversed Z" : "farthest reversed Z");

  for (std::uint32_t mip = 0; mip < size.mipCount(); ++mip) {
    graph.addPass("ReduceDepth", [&](PassBuilder& pass) {
      pass.sample("finer", mip == 0 ? depth : pyramid.mip(mip - 1));
      pass.setUniform("reduction", uvec2(mip == 0 ? 1U << desc.firstShift : 2, desc.keepsNearest));
      pyramid = pass.store("coarser", pyramid.mip(mip));
      pass.setExecute(
          [threads = size.mip(mip)](PassContext& gpu) { gpu.dispatch(reduce, threads); });
    });
  }
  return pyramid;
}

}  // namespace weft
