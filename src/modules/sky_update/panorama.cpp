#include "panorama.hpp"

#include <cmath>
#include <weft/draw/radiance_range.hpp>

namespace weft {

void Panorama::update(const Device& device, const std::shared_ptr<const Image>& image) {
  if (image == source) return;
  const float factor = halfFloatScale(peakValue(*image));
  // An image that is too large for the device is averaged down.
  const Size size = image->size();
  const std::uint32_t step =
      divideUp(std::max(size.width, size.height), device.capabilities().maxTextureSize);
  Image scaled({std::max(size.width / step, 1U), std::max(size.height / step, 1U)},
               Format::RGBA16Float);
  for (std::uint32_t y = 0; y < scaled.size().height; ++y) {
    for (std::uint32_t x = 0; x < scaled.size().width; ++x) {
      vec3 sum(0);
      for (std::uint32_t tap = 0; tap < step * step; ++tap) {
        sum += finiteRadiance(image->at(std::min(x * step + tap % step, size.width - 1),
                                        std::min(y * step + tap / step, size.height - 1))) *
               factor;
      }
      scaled.set(x, y, vec4(sum / static_cast<float>(step * step), 1));
    }
  }
  texture = Texture::fromImage(device, scaled, true);
  scale = 1 / factor;
  source = image;
}

}  // namespace weft
