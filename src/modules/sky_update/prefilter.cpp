#include "prefilter.hpp"

#include <bit>

#include "modules_shaders.hpp"

namespace weft {
namespace {

constexpr std::uint32_t faces = 6;
/// Of the roughest mip.
constexpr std::uint32_t smallestSide = 16;

/// As in prefilter.wgsl.
struct Lobe {
  float mipShare;
  std::uint32_t mostSamples;
};

TextureDesc cubeDesc(std::uint32_t side, std::uint32_t mips, std::string_view label = {}) {
  return {.label = label, .size = {side, side}, .mips = mips, .layers = faces};
}

/// Adds a pass that fills one mip of a cube.
TextureHandle fill(Graph& graph, std::string_view name, const char* entry, TextureHandle target,
                   const LightingInput& declare) {
  static const Shader file(shaders::modules, "sky_update/prefilter.wgsl");
  return graph.addPass(name, [&](PassBuilder& pass) {
    declare(pass);
    pass.setExecute([shader = file.entry(entry), side = graph.sizeOf(target).width](
                        PassContext& gpu) { gpu.dispatch(shader, uvec3(side, side, faces)); });
    return pass.store("result", target);
  });
}

}  // namespace

TextureHandle prefilteredCube(ModuleContext& context, const CubeSource& source,
                              const LightingInput& declare) {
  Graph& graph = context.graph;
  const auto mips = static_cast<std::uint32_t>(std::bit_width(source.side / smallestSide));
  auto [filtered, valid] =
      context.shared.cache("environmentCube", cubeDesc(source.side, mips), source.contents);
  graph.setDomain(filtered, "scaled radiance");
  if (valid) return filtered;

  // Wide lobes read every texel of the last mip.
  const std::uint32_t sourceMips = source.smooth ? mips + 1 : mips;
  TextureHandle cube =
      graph.createTexture(cubeDesc(source.side, sourceMips, "unfiltered environment"));
  graph.setDomain(cube, "scaled radiance");
  cube = fill(graph, "ProjectEnvironment", "project", cube.mip(0), declare);
  for (std::uint32_t mip = 1; mip < sourceMips; ++mip) {
    cube = fill(graph, "HalveEnvironment", "halve", cube.mip(mip),
                [&](PassBuilder& pass) { pass.sample("larger", cube.mip(mip - 1)); });
  }
  for (std::uint32_t mip = 0; mip < mips; ++mip) {
    const Lobe lobe{static_cast<float>(mip) / static_cast<float>(mips - 1),
                    source.smooth ? 24U : 128U};
    filtered =
        fill(graph, "PrefilterEnvironment", "prefilter", filtered.mip(mip), [&](PassBuilder& pass) {
          pass.sample("cube", cube);
          pass.setUniform("lobe", lobe);
        });
  }
  return filtered;
}

}  // namespace weft
