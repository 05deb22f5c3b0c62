#include "support/path_tracer.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <numbers>
#include <random>

#include "support/ray_caster.hpp"

namespace weft::test {
namespace {

constexpr float pi = std::numbers::pi_v<float>;

float square(float value) {
  return value * value;
}

float mean(const vec3& color) {
  return (color.r + color.g + color.b) / 3;
}

/// The random pairs of one pixel. Over its samples, the nth pair follows a randomly shifted
/// low-discrepancy sequence, which converges faster than independent numbers.
class Sequence {
 public:
  Sequence(std::mt19937& random, std::uint32_t samples) : random_(random), samples_(samples) {}

  void start(std::uint32_t sample) {
    sample_ = sample;
    used_ = 0;
  }

  vec2 next() {
    if (used_ == pairs_.size()) addPair();
    return pairs_[used_++][sample_];
  }

 private:
  void addPair() {
    const dvec2 step(1.0 / samples_, std::numbers::phi);
    const dvec2 shift = dvec2{random_(), random_()} / 0x1p32;
    std::vector<vec2>& points = pairs_.emplace_back(samples_);
    for (std::uint32_t index = 0; index < samples_; ++index) {
      points[index] = glm::min(glm::fract(shift + step * static_cast<double>(index)), 1 - 1e-7);
    }
    // Each pair takes them in an order of its own, or the pairs would be correlated.
    std::ranges::shuffle(points, random_);
  }

  std::mt19937& random_;
  std::uint32_t samples_;
  std::vector<std::vector<vec2>> pairs_;
  std::uint32_t sample_ = 0;
  std::size_t used_ = 0;
};

/// The direction at an angle from `axis`, and a share of a turn around it.
vec3 around(const vec3& axis, float sineSquared, float turn) {
  const vec3 x =
      glm::normalize(glm::cross(axis, std::abs(axis.x) < 0.7F ? vec3(1, 0, 0) : vec3(0, 1, 0)));
  const vec3 side = x * std::cos(2 * pi * turn) + glm::cross(axis, x) * std::sin(2 * pi * turn);
  return side * std::sqrt(sineSquared) + axis * std::sqrt(1 - sineSquared);
}

vec3 cosineWeighted(const vec3& normal, vec2 random) {
  return around(normal, random.x, random.y);
}

/// glTF's metallic-roughness model: GGX with single scattering, over a Lambertian base.
class Brdf {
 public:
  Brdf(const Hit& hit, const vec3& toEye)
      : material_(*hit.material),
        normal_(hit.normal),
        toEye_(toEye),
        alphaSquared_(square(std::max(square(material_.roughness), 0.004F))),
        glossyShare_(glm::mix(0.3F * material_.specular, 1.0F, material_.metallic)) {}

  /// Times the cosine.
  [[nodiscard]] vec3 reflect(const vec3& toLight) const {
    const float cosLight = glm::dot(normal_, toLight);
    if (cosLight <= 0) return vec3(0);
    const float cosView = std::max(glm::dot(normal_, toEye_), 1e-4F);
    const vec3 halfway = glm::normalize(toEye_ + toLight);
    const float masking = 1 / (1 + lambda(cosView) + lambda(cosLight));
    const float lobe = distribution(halfway) * masking / (4 * cosView * cosLight);
    const float rest = 1 - glm::dot(toEye_, halfway);
    const float grazing = square(square(rest)) * rest;

    const vec3 base(material_.baseColor);
    const vec3 headOn = material_.specularColor * square((material_.ior - 1) / (material_.ior + 1));
    const vec3 coat = material_.specular * glm::mix(glm::min(headOn, 1.0F), vec3(1), grazing);
    const vec3 dielectric = coat * lobe + (1 - std::max({coat.r, coat.g, coat.b})) * base / pi;
    const vec3 metal = glm::mix(base, vec3(1), grazing) * lobe;
    return glm::mix(dielectric, metal, material_.metallic) * cosLight;
  }

  [[nodiscard]] vec3 sample(vec2 random) const {
    if (random.x >= glossyShare_) {
      return cosineWeighted(normal_, {(random.x - glossyShare_) / (1 - glossyShare_), random.y});
    }
    const float share = random.x / glossyShare_;
    const float sineSquared = alphaSquared_ * share / (1 - share + alphaSquared_ * share);
    return glm::reflect(-toEye_, around(normal_, sineSquared, random.y));
  }

  /// Of `sample`, for each steradian.
  [[nodiscard]] float density(const vec3& toLight) const {
    const float cosLight = glm::dot(normal_, toLight);
    if (cosLight <= 0) return 0;
    const vec3 halfway = glm::normalize(toEye_ + toLight);
    const float glossy = distribution(halfway) * std::abs(glm::dot(normal_, halfway)) /
                         std::max(4 * glm::dot(toEye_, halfway), 1e-6F);
    return glm::mix(cosLight / pi, glossy, glossyShare_);
  }

 private:
  [[nodiscard]] float distribution(const vec3& halfway) const {
    const float sineSquared = square(glm::length(glm::cross(normal_, halfway)));
    return alphaSquared_ / (pi * square(sineSquared + alphaSquared_ * (1 - sineSquared)));
  }

  [[nodiscard]] float lambda(float cosine) const {
    return (std::sqrt(1 + alphaSquared_ * (1 / square(cosine) - 1)) - 1) / 2;
  }

  const Material& material_;
  vec3 normal_;
  vec3 toEye_;
  float alphaSquared_;
  float glossyShare_;
};

/// The environment, with each texel of an image chosen in proportion to its light.
class Sky {
 public:
  explicit Sky(const Environment& environment) : environment_(environment) {
    if (!environment.image) return;
    size_ = environment.image->size();
    double sum = 0;
    for (std::uint32_t y = 0; y < size_.height; ++y) {
      const double solidAngle = (heightOf(y) - heightOf(y + 1)) * 2 * pi / size_.width;
      for (std::uint32_t x = 0; x < size_.width; ++x) {
        texels_.push_back(environment.radiance * vec3(environment.image->at(x, y)));
        sum += solidAngle * mean(texels_.back());
        runningSums_.push_back(sum);
      }
    }
  }

  [[nodiscard]] vec3 radiance(const vec3& direction) const {
    if (texels_.empty()) return environment_.radiance;
    const double u = 0.5 + std::atan2(direction.z, direction.x) / (2 * pi);
    const double v = std::acos(std::clamp(direction.y, -1.0F, 1.0F)) / pi;
    const uvec2 count(size_.width, size_.height);
    const uvec2 texel = glm::clamp(dvec2(u, v) * dvec2(count), dvec2(0), dvec2(count - 1U));
    return texels_[std::size_t{texel.y} * size_.width + texel.x];
  }

  /// Uniform light is best left to the surface's own sampling.
  [[nodiscard]] bool isSampled() const { return !texels_.empty() && runningSums_.back() > 0; }

  [[nodiscard]] vec3 sample(float choice, vec2 within) const {
    const auto index = static_cast<std::uint32_t>(
        std::ranges::upper_bound(runningSums_, choice * runningSums_.back()) -
        runningSums_.begin());
    const std::uint32_t row = index / size_.width;
    const double height = std::lerp(heightOf(row), heightOf(row + 1), double{within.y});
    const double angle = 2 * pi * ((index % size_.width + double{within.x}) / size_.width - 0.5);
    const double level = std::sqrt(1 - height * height);
    return {level * std::cos(angle), height, level * std::sin(angle)};
  }

  /// Of `sample`, for a direction with that radiance.
  [[nodiscard]] float density(const vec3& light) const {
    return isSampled() ? mean(light) / static_cast<float>(runningSums_.back()) : 0;
  }

 private:
  [[nodiscard]] double heightOf(std::uint32_t row) const {
    return std::cos(std::numbers::pi * row / size_.height);
  }

  const Environment& environment_;
  Size size_;
  std::vector<vec3> texels_;
  std::vector<double> runningSums_;
};

struct Lamp {
  Light light;
  vec3 position;
  vec3 backward;

  /// Gives the ray towards it, and the illuminance across that ray.
  vec3 shineOn(Ray& ray, float angularRadius, vec2 random) const {
    const vec3 intensity = light.color * light.intensity;
    if (light.type == LightType::Directional) {
      ray.direction = around(backward, square(std::sin(angularRadius)) * random.x, random.y);
      return intensity;
    }
    ray.reach = glm::distance(position, ray.origin);
    ray.direction = (position - ray.origin) / ray.reach;
    float share = light.range > 0 ? std::max(1 - square(square(ray.reach / light.range)), 0.0F) : 1;
    if (light.type == LightType::Spot) {
      const float outer = std::cos(light.outerConeAngle);
      const float width = std::max(std::cos(light.innerConeAngle) - outer, 1e-3F);
      share *= square(std::clamp((glm::dot(ray.direction, backward) - outer) / width, 0.0F, 1.0F));
    }
    return intensity * share / square(ray.reach);
  }
};

class PathTracer {
 public:
  PathTracer(const Scene& scene, const TraceOptions& options)
      : options_(options), caster_(scene), sky_(scene.environment) {
    for (const NodeId id : scene.nodes()) {
      const dmat4& transform = scene.worldTransform(id);
      if (const auto& light = scene.node(id).light) {
        lamps_.push_back({*light, vec3(transform[3]), glm::normalize(vec3(transform[2]))});
      }
    }
  }

  vec3 radiance(Ray ray, Sequence& random) const {
    std::optional<Hit> hit = caster_.nearest(ray);
    if (!hit) return sky_.radiance(ray.direction);
    vec3 sum(0);
    vec3 throughput(1);
    for (std::uint32_t bounce = 0; hit && bounce <= options_.bounces; ++bounce) {
      if (hit->material->unlit) return sum + throughput * vec3(hit->material->baseColor);
      const Brdf brdf(*hit, -ray.direction);
      sum += throughput * (hit->material->emissive + lampLight(*hit, brdf, random) +
                           skyLight(*hit, brdf, random));

      ray = {hit->position, brdf.sample(random.next())};
      const float density = brdf.density(ray.direction);
      if (density == 0) break;
      throughput *= brdf.reflect(ray.direction) / density;
      hit = caster_.nearest(ray);
      if (hit) continue;
      // Both ways of finding the sky count, by the balance heuristic (Veach 1997).
      const vec3 light = sky_.radiance(ray.direction);
      sum += throughput * light * density / (density + sky_.density(light));
    }
    return sum;
  }

 private:
  vec3 lampLight(const Hit& hit, const Brdf& brdf, Sequence& random) const {
    vec3 sum(0);
    for (const Lamp& lamp : lamps_) {
      Ray ray{hit.position};
      const vec3 illuminance = lamp.shineOn(ray, options_.sunAngularRadius, random.next());
      sum += ifVisible(ray, illuminance * brdf.reflect(ray.direction));
    }
    return sum;
  }

  vec3 skyLight(const Hit& hit, const Brdf& brdf, Sequence& random) const {
    if (!sky_.isSampled()) return vec3(0);
    const float choice = random.next().x;
    const Ray ray{hit.position, sky_.sample(choice, random.next())};
    const vec3 light = sky_.radiance(ray.direction);
    const float densities = sky_.density(light) + brdf.density(ray.direction);
    return ifVisible(ray, light * brdf.reflect(ray.direction) / std::max(densities, 1e-20F));
  }

  [[nodiscard]] vec3 ifVisible(const Ray& ray, const vec3& light) const {
    return light == vec3(0) || caster_.isBlocked(ray) ? vec3(0) : light;
  }

  TraceOptions options_;
  RayCaster caster_;
  Sky sky_;
  std::vector<Lamp> lamps_;
};

/// The mean of `trace(ray, random)` over each pixel's samples.
template <class Trace>
Image expose(const Camera& camera, const TraceOptions& options, const Trace& trace) {
  const Size size = options.size;
  const dmat4 viewFromClip = glm::inverse(camera.lens.matrix(size.aspect()));
  const dmat3 orientation = camera.orientation();
  const auto rayThrough = [&](dvec2 position) {
    const dvec2 ndc = position / dvec2(size.width, size.height) * dvec2(2, -2) + dvec2(-1, 1);
    const dvec4 onNearPlane = viewFromClip * dvec4(ndc, 1, 1);
    const dvec3 start = orientation * dvec3(onNearPlane / onNearPlane.w);
    const bool isParallel = camera.lens.projection == Projection::Orthographic;
    return Ray{camera.position() + start, isParallel ? -orientation[2] : glm::normalize(start)};
  };

  std::mt19937 generator(options.seed);
  Image image(size, Format::RGBA32Float);
  for (std::uint32_t y = 0; y < size.height; ++y) {
    for (std::uint32_t x = 0; x < size.width; ++x) {
      Sequence random(generator, options.samples);
      dvec3 sum(0);
      for (std::uint32_t sample = 0; sample < options.samples; ++sample) {
        random.start(sample);
        const vec2 within = options.antialiased ? random.next() : vec2(0.5F);
        sum += trace(rayThrough(vec2(x, y) + within), random);
      }
      image.set(x, y, vec4(sum / static_cast<double>(options.samples), 1));
    }
  }
  return image;
}

}  // namespace

Image tracePaths(const Scene& scene, const Camera& camera, const TraceOptions& options) {
  const PathTracer tracer(scene, options);
  return expose(camera, options,
                [&](const Ray& ray, Sequence& random) { return tracer.radiance(ray, random); });
}

Image traceOcclusion(const Scene& scene, const Camera& camera, float radius,
                     const TraceOptions& options) {
  const RayCaster caster(scene);
  return expose(camera, options, [&](const Ray& ray, Sequence& random) {
    const std::optional<Hit> hit = caster.nearest(ray);
    const bool isBlocked =
        hit &&
        caster.isBlocked({hit->position, cosineWeighted(hit->normal, random.next()), radius});
    return vec3(isBlocked ? 0 : 1);
  });
}

}  // namespace weft::test
