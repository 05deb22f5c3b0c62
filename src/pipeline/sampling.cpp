#include <numeric>
#include <weft/pipeline/sampling.hpp>

namespace weft {

vec2 samplePosition(std::uint32_t index, std::uint32_t count) {
  auto stride = static_cast<std::uint64_t>(count * 0.382);
  while (std::gcd(stride, count) != 1) ++stride;
  return (vec2(index, index * stride % count) + 0.5F) / static_cast<float>(count) - 0.5F;
}

Camera resampled(Camera camera, Size from, Size to) {
  camera.lens.pixelAspect *= from.aspect() / to.aspect();
  return camera;
}

}  // namespace weft
