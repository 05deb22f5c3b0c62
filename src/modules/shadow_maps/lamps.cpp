#include "lamps.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <limits>

#include "beam.hpp"

namespace weft::shadows {
namespace {

constexpr std::uint32_t cubeFaces = 6;
constexpr float widestSingleMapCone = 1.1F;
/// A map sees this much more than it must, for the filter's taps.
constexpr double guardBand = 1.08;
/// A lamp that casts counts as this many times as significant.
constexpr double incumbency = 2;
/// Where lamps compete, one with less than this share of their significance does not cast.
constexpr double leastShare = 0.01;
constexpr float fadePerFrame = 1.0F / 16;

struct Candidate {
  std::uint32_t light;
  double significance;
};

double reachOf(const Light& light, double sceneRadius) {
  return light.range > 0 ? std::min<double>(light.range, sceneRadius) : sceneRadius;
}

/// About how much of the picture's light is this lamp's.
double significanceOf(const PlacedLight& placed, const dvec3& eye, const Beam& view,
                      double sceneRadius) {
  const Light& light = placed.light;
  const double reach = reachOf(light, sceneRadius);
  const dvec3 between = placed.position - eye;
  const double cone = light.type == LightType::Spot ? (1 - std::cos(light.outerConeAngle)) / 2 : 1;
  const double power = light.intensity * (light.color.r + light.color.g + light.color.b) * cone;
  // One that is out of sight ranks low but stays, so that a turning camera finds its shadow ready.
  const bool unseen =
      light.range > 0 && view.through({placed.position - static_cast<double>(light.range),
                                       placed.position + static_cast<double>(light.range)})
                             .empty();
  return power / (glm::dot(between, between) + reach * reach / 16) / (unseen ? 16 : 1);
}

std::vector<Candidate> findCandidates(const DrawContext& draw) {
  const std::span<const PlacedLight> lights = draw.gpuScene.lights();
  const Beam view(draw.camera, draw.renderSize.aspect());
  const double sceneRadius = draw.gpuScene.bounds().radius();
  std::vector<Candidate> candidates;
  for (std::uint32_t index = draw.gpuScene.directionalLightCount(); index < lights.size();
       ++index) {
    if (!lights[index].light.castsShadows) continue;
    const double significance =
        significanceOf(lights[index], draw.camera.position(), view, sceneRadius);
    if (significance > 0) candidates.push_back({index, significance});
  }
  return candidates;
}

/// The lamps that are still candidates, with their present indices. It favours those candidates.
std::vector<Lamp> findIncumbents(std::span<const Lamp> lamps, std::span<const PlacedLight> lights,
                                 std::span<Candidate> candidates) {
  std::vector<Lamp> found;
  for (Lamp lamp : lamps) {
    const auto candidate = std::ranges::find(
        candidates, lamp.node, [&](const Candidate& one) { return lights[one.light].node; });
    if (candidate == candidates.end()) continue;
    candidate->significance *= incumbency;
    lamp.light = candidate->light;
    found.push_back(lamp);
  }
  return found;
}

void keepBest(std::vector<Candidate>& candidates, std::uint32_t budget) {
  if (candidates.size() <= budget) return;
  double total = 0;
  for (const Candidate& candidate : candidates) total += candidate.significance;
  std::erase_if(candidates,
                [&](const Candidate& one) { return one.significance < leastShare * total; });
  std::ranges::sort(candidates, {},
                    [](const Candidate& one) { return std::pair(-one.significance, one.light); });
  candidates.resize(std::min<std::size_t>(candidates.size(), budget));
}

/// Nothing casts from within the lamp's own bulb.
double nearPlaneOf(const Lamp& lamp, const Light& light, double sceneRadius) {
  const double reach = reachOf(light, sceneRadius);
  const double wanted = std::max<double>(light.radius, reach / 4096);
  return lamp.zNear > wanted / 4 && lamp.zNear < wanted * 4 && light.radius < wanted ? lamp.zNear
                                                                                     : wanted;
}

}  // namespace

Lamps chooseLamps(const DrawContext& draw, std::uint32_t budget, const Lamps* previous) {
  if (budget == 0 || draw.gpuScene.boundsWithoutFloor().radius() == 0) return {};
  const std::span<const PlacedLight> lights = draw.gpuScene.lights();
  std::vector<Candidate> candidates = findCandidates(draw);
  Lamps next{.candidates = static_cast<std::uint32_t>(candidates.size())};
  const auto cubes = static_cast<std::uint32_t>(std::ranges::count_if(
      candidates, [&](const Candidate& one) { return faceCount(lights[one.light].light) > 1; }));
  next.mostFaces = std::min(next.candidates, budget) + (cubeFaces - 1) * std::min(cubes, budget);

  if (previous != nullptr) next.casting = findIncumbents(previous->casting, lights, candidates);
  keepBest(candidates, budget);
  for (Lamp& lamp : next.casting) {
    const bool stays = std::erase_if(candidates, [&](const Candidate& one) {
                         return one.light == lamp.light;
                       }) > 0;
    lamp.strength = std::clamp(lamp.strength + (stays ? fadePerFrame : -fadePerFrame), 0.0F, 1.0F);
  }
  // If every lamp had a shadow, a newcomer has only just been lit, and has nothing to fade from.
  const bool fadesIn = previous != nullptr && previous->casting.size() < previous->candidates;
  for (const Candidate& candidate : candidates) {
    const Lamp lamp{lights[candidate.light].node, candidate.light, fadesIn ? fadePerFrame : 1};
    // Taking a faded lamp's place leaves the others' maps where they are.
    const auto faded = std::ranges::find(next.casting, 0.0F, &Lamp::strength);
    if (faded != next.casting.end()) {
      *faded = lamp;
    } else if (next.casting.size() < budget) {
      next.casting.push_back(lamp);
    }
  }
  std::erase_if(next.casting, [](const Lamp& lamp) { return lamp.strength == 0; });
  for (Lamp& lamp : next.casting) {
    lamp.zNear = nearPlaneOf(lamp, lights[lamp.light].light, draw.gpuScene.bounds().radius());
  }
  return next;
}

std::uint32_t faceCount(const Light& light) {
  const bool isNarrow = light.type == LightType::Spot && light.outerConeAngle < widestSingleMapCone;
  return isNarrow ? 1 : cubeFaces;
}

Camera faceCamera(const Lamp& lamp, const PlacedLight& placed, std::uint32_t face) {
  const Light& light = placed.light;
  const bool isCube = faceCount(light) == cubeFaces;
  const double halfWidth = isCube ? 1 : std::tan(std::max(light.outerConeAngle, 1e-3F));
  const Lens lens{.yFov = 2 * std::atan(halfWidth * guardBand),
                  .zNear = lamp.zNear,
                  .zFar = light.range > 0 ? std::max<double>(light.range, 2 * lamp.zNear)
                                          : std::numeric_limits<double>::infinity()};
  Camera camera = Camera::lookAt(dvec3(0), placed.direction, lens);
  if (isCube) {
    // As in weft/shadow_maps.wgsl: +X, -X, +Y and so on, each with the axis before its own as up.
    const dmat3 axes(1);
    const auto axis = static_cast<int>(face / 2);
    const dvec3 backward = face % 2 == 0 ? -axes[axis] : axes[axis];
    const dvec3 up = axes[(axis + 2) % 3];
    camera.transform = dmat4(dmat3(glm::cross(up, backward), up, backward));
  }
  camera.transform[3] = dvec4(placed.position, 1);
  return camera;
}

}  // namespace weft::shadows
