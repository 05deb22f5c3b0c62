#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/trigonometric.hpp>
#include <numbers>
#include <utility>
#include <vector>
#include <weft/scene/environment.hpp>

#include "checks.hpp"

namespace weft {
namespace {

/// A rectangle at unit distance that faces the origin.
class Panel {
 public:
  /// In degrees: the azimuth turns from +Z towards +X.
  Panel(float azimuth, float elevation, vec2 halfSize) : halfSize_(halfSize) {
    const vec2 angles = glm::radians(vec2(azimuth, elevation));
    const vec3 right(std::cos(angles.x), 0, -std::sin(angles.x));
    const vec3 level(std::sin(angles.x), 0, std::cos(angles.x));
    const vec3 outward = level * std::cos(angles.y) + vec3(0, std::sin(angles.y), 0);
    axes_ = {right, glm::cross(outward, right), outward};
  }

  [[nodiscard]] float coverage(const vec3& direction) const {
    const vec2 inside =
        1.0F - glm::smoothstep(halfSize_ - feather, halfSize_ + feather, offsetOf(direction));
    return inside.x * inside.y;
  }

  /// A diffuser is brightest in its middle, which gives reflections a gradient.
  [[nodiscard]] float glow(const vec3& direction) const {
    const vec2 spread = offsetOf(direction) / (halfSize_ + feather);
    return coverage(direction) * (1 - 0.25F * glm::dot(spread, spread));
  }

 private:
  static constexpr float feather = 0.04F;

  [[nodiscard]] vec2 offsetOf(const vec3& direction) const {
    const vec3 local = direction * axes_;
    return local.z > 0.1F ? glm::abs(vec2(local)) / local.z : vec2(10);
  }

  mat3 axes_{1};
  vec2 halfSize_;
};

/// Walls that fade upwards, and a floor that darkens away from a pool of light under the subject.
/// They meet at their brightest and darkest, which draws a horizon in chrome.
float roomRadiance(float height, float wallShare) {
  const float floor = 0.04F + 0.41F * glm::smoothstep(0.1F, 0.85F, -height);
  const float wall = 0.8F - 0.55F * glm::smoothstep(0.0F, 0.7F, height);
  return glm::mix(floor, wall * wallShare, glm::smoothstep(-0.03F, 0.03F, height));
}

template <class Shade>
std::shared_ptr<const Image> equirectangular(Size size, const Shade& shade) {
  constexpr double pi = std::numbers::pi;
  std::vector<vec2> headings;
  headings.reserve(size.width);
  for (std::uint32_t x = 0; x < size.width; ++x) {
    const double angle = 2 * pi * ((x + 0.5) / size.width - 0.5);
    headings.emplace_back(std::cos(angle), std::sin(angle));
  }
  Image image(size, Format::RGBA32Float);
  for (std::uint32_t y = 0; y < size.height; ++y) {
    const double angle = pi * (y + 0.5) / size.height;
    const vec3 scale(std::sin(angle), std::cos(angle), std::sin(angle));
    for (std::uint32_t x = 0; x < size.width; ++x) {
      image.set(x, y, vec4(shade(vec3(headings[x].x, 1, headings[x].y) * scale), 1));
    }
  }
  return std::make_shared<const Image>(std::move(image));
}

Environment makeStudio() {
  const Panel key(-40, 35, {0.36F, 0.3F});
  const Panel fill(62, 12, {0.28F, 0.45F});
  const Panel rim(150, 25, {0.08F, 0.55F});
  const Panel top(180, 80, {0.3F, 0.18F});
  // Black cloths between the lights give metal its dark reflections.
  const std::array flags{Panel(12, 18, {0.2F, 0.45F}), Panel(-100, 18, {0.25F, 0.45F}),
                         Panel(108, 18, {0.18F, 0.45F})};
  const auto light = [&](const vec3& direction) {
    float wallShare = 1;
    for (const Panel& flag : flags) wallShare *= 1 - 0.93F * flag.coverage(direction);
    return vec3(roomRadiance(direction.y, wallShare) + 7.9F * key.glow(direction) +
                2.3F * fill.glow(direction) + 6.5F * rim.glow(direction) +
                2.7F * top.glow(direction));
  };
  const auto backdrop = [](const vec3& direction) {
    return vec3(0.97F, 1, 1.06F) * glm::mix(0.06F, 0.19F, glm::smoothstep(-1.F, 1.F, direction.y));
  };
  return {.radiance = vec3(1),
          .image = equirectangular({512, 256}, light),
          .backdrop = equirectangular({64, 256}, backdrop)};
}

}  // namespace

void Atmosphere::check() const {
  const auto within = [](const vec3& values, float most) {
    return allFinite(values) && values == glm::clamp(values, 0.0F, most);
  };
  const auto rule = [](bool holds, std::string_view text) {
    require(holds, "atmosphere", {}, text);
  };
  rule(unitOrZero(toSun) != dvec3(0), "toSun must be a direction");
  rule(std::isfinite(illuminance) && illuminance >= 0, "illuminance must be finite, and 0 or more");
  rule(within(vec3(sunAngularRadius), 0.5F), "sunAngularRadius must be from 0 to 0.5");
  rule(within({air, haze, ozone}, 100), "air, haze and ozone must be from 0 to 100");
  rule(within(groundAlbedo, 1), "groundAlbedo must be from 0 to 1");
  rule(within(vec3(altitude), 100'000), "altitude must be from 0 to 100,000 metres");
}

Environment Environment::sky(Atmosphere atmosphere) {
  atmosphere.check();
  const float illuminance = std::exchange(atmosphere.illuminance, 1);
  return {.radiance = vec3(illuminance), .atmosphere = atmosphere};
}

Environment Environment::fromImage(Image image) {
  require(!image.size().empty(), "environment", {}, "its image must not be empty");
  return {.radiance = vec3(1), .image = std::make_shared<const Image>(std::move(image))};
}

Environment Environment::studio() {
  static const Environment shared = makeStudio();
  return shared;
}

}  // namespace weft
