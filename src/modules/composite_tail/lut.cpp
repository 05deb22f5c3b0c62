#include "lut.hpp"

#include <algorithm>
#include <weft/core/lut.hpp>

namespace weft {
namespace {

/// As in lut.wgsl.
struct LutAxis {
  vec3 start;
  float last;
  vec3 samplesPerUnit;
};

struct Table {
  Texture texture{};
  LutAxis axis{};
};

struct LoadedLut {
  std::string path{};
  Table curves{};
  Table cube{};
};

Table upload(const Device& device, const LutTable& table, Size size, std::uint32_t depth) {
  std::vector<vec4> texels(size.area() * std::max(depth, 1U));
  std::ranges::transform(table.values, texels.begin(), [](vec3 value) { return vec4(value, 1); });
  const Texture texture(device, {.size = size, .format = Format::RGBA32Float, .depth = depth},
                        Usage::Sampled | Usage::CopyTarget, "LUT");
  texture.write(std::as_bytes(std::span(texels)));
  const auto last = static_cast<float>(table.size - 1);
  return {texture, {table.domainMin, last, last / max(table.domainMax - table.domainMin, 1e-30F)}};
}

LoadedLut load(const Device& device, const std::string& path) {
  const Lut lut = loadLut(path);
  LoadedLut loaded{.path = path};
  if (lut.curves) {
    const std::uint32_t width = std::min(lut.curves->size, 1024U);
    loaded.curves = upload(device, *lut.curves, {width, divideUp(lut.curves->size, width)}, 0);
  }
  if (lut.cube) {
    loaded.cube = upload(device, *lut.cube, {lut.cube->size, lut.cube->size}, lut.cube->size);
  }
  return loaded;
}

void declare(PassBuilder& pass, const Table& table, Name texture, Name axis) {
  if (!table.texture) return;
  const TextureHandle handle = pass.graph().importTexture(texture.text, table.texture);
  pass.graph().setDomain(handle, "look-up table");
  pass.sample(texture, handle);
  pass.setUniform(axis, table.axis);
}

}  // namespace

void readLut(ModuleContext& context, PassBuilder& pass, const std::string& path) {
  auto& loaded = context.history.state<LoadedLut>("lut");
  if (loaded.path != path) loaded = load(context.draw.device, path);
  declare(pass, loaded.curves, "lutCurves", "lutCurvesAxis");
  declare(pass, loaded.cube, "lutCube", "lutCubeAxis");
}

}  // namespace weft
