#include <fmt/core.h>

#include <weft/core/error.hpp>
#include <weft/core/texture_shape.hpp>

namespace weft {

std::uint64_t TextureShape::bytes() const {
  std::uint64_t texels = 0;
  for (std::uint32_t level = 0; level < mips; ++level) {
    texels += size.mip(level).area() * std::max(depth >> level, 1U);
  }
  return texels * layers * infoOf(format).bytes;
}

void TextureShape::validate() const {
  const std::uint32_t mostMips = std::max(size.mipCount(), Size{depth, 1}.mipCount());
  if (size.empty() || layers == 0 || mips == 0 || mips > mostMips || (depth > 0 && layers > 1)) {
    throw Error(ErrorCode::InvalidArgument,
                fmt::format("no texture can be {}x{} with {} mips and {} layers", size.width,
                            size.height, mips, layers),
                {.remedy = fmt::format("give it pixels, 1 to {} mips, and one layer if it is 3D",
                                       mostMips)});
  }
}

Subresources Subresources::within(const TextureShape& shape) const {
  const Subresources real{firstMip, mips == rest ? shape.mips - firstMip : mips, firstLayer,
                          layers == rest ? shape.layers - firstLayer : layers};
  const auto fits = [](std::uint32_t first, std::uint32_t count, std::uint32_t total) {
    return first < total && count > 0 && count <= total - first;
  };
  if (!fits(firstMip, real.mips, shape.mips) || !fits(firstLayer, real.layers, shape.layers)) {
    throw Error(
        ErrorCode::InvalidArgument,
        fmt::format("the range from mip {}, layer {} leaves a texture of {} mips and {} layers",
                    firstMip, firstLayer, shape.mips, shape.layers));
  }
  return real;
}

}  // namespace weft
