#include "scene_edits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <weft/core/file.hpp>

namespace weft::app {
namespace {

void giveCode(const Assignment& file, Scene& scene) {
  const std::vector<MaterialId> ids = findMaterials(scene, file.name, "--material");
  const auto code =
      std::make_shared<const MaterialCode>(MaterialCode{file.value, readTextFile(file.value)});
  for (const MaterialId id : ids) {
    Material material = scene.material(id);
    material.code = code;
    scene.setMaterial(id, std::move(material));
  }
}

}  // namespace

void applyEdits(const SceneEdits& edits, Scene& scene) {
  if (edits.variant) asUsage([&] { applyVariant(scene, *edits.variant); });
  for (const Assignment& file : edits.materials) giveCode(file, scene);
  if (edits.time || edits.animation) poseScene(scene, clipsAt(scene, edits.time, edits.animation));
}

std::vector<ClipState> compatibleClips(const Scene& scene, double time) {
  std::vector<ClipState> states;
  std::set<std::uint32_t> moved;
  for (std::size_t clip = 0; clip < scene.animations.size(); ++clip) {
    const std::vector<NodeAnimation>& parts = scene.animations[clip].nodes;
    const auto isMoved = [&](const NodeAnimation& part) { return moved.contains(part.node.index); };
    if (std::ranges::any_of(parts, isMoved)) continue;
    for (const NodeAnimation& part : parts) moved.insert(part.node.index);
    states.push_back({.clip = clip, .time = time});
  }
  return states;
}

std::vector<ClipState> clipsAt(const Scene& scene, std::optional<double> time,
                               const std::optional<std::string>& animation) {
  if (!animation) return time ? compatibleClips(scene, *time) : std::vector<ClipState>();
  std::vector<std::string> names(scene.animations.size());
  std::ranges::transform(scene.animations, names.begin(), &AnimationClip::name);
  return {{.clip = findByNameOrIndex(names, *animation, "--animation", "animation"),
           .time = time.value_or(0)}};
}

std::vector<MaterialId> findMaterials(const Scene& scene, const std::string& wanted,
                                      std::string_view option) {
  const std::vector<MaterialId>& ids = scene.fileMaterials;
  std::vector<std::string> names(ids.size());
  std::ranges::transform(ids, names.begin(),
                         [&](MaterialId id) { return id ? scene.material(id).name : "(unused)"; });
  const std::size_t first = findByNameOrIndex(names, wanted, option, "material");
  std::vector<MaterialId> found;
  for (std::size_t index = first; index < ids.size(); ++index) {
    if (ids[index] && (index == first || names[index] == wanted)) found.push_back(ids[index]);
  }
  return found;
}

std::size_t findByNameOrIndex(const std::vector<std::string>& names, const std::string& wanted,
                              std::string_view option, std::string_view noun) {
  // A name wins over an index, since something may be called "1".
  const auto named = std::ranges::find(names, wanted);
  if (named != names.end()) return static_cast<std::size_t>(named - names.begin());
  std::string known;
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (wanted == std::to_string(index)) return index;
    known += fmt::format("{}{} '{}'", index == 0 ? "" : ", ", index, names[index]);
  }
  throw UsageError(fmt::format("{}: there is no {} '{}'; the file has {}", option, noun, wanted,
                               known.empty() ? "none" : known));
}

}  // namespace weft::app
