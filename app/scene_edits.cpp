#include "scene_edits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <weft/core/file.hpp>

#include "values.hpp"

namespace weft::app {
namespace {

void giveCode(const std::string& assignment, Scene& scene) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos) {
    throw UsageError(fmt::format("--material: expected NAME=FILE.wgsl, not '{}'", assignment));
  }
  const std::vector<MaterialId>& ids = scene.fileMaterials;
  std::vector<std::string> names(ids.size());
  std::ranges::transform(ids, names.begin(),
                         [&](MaterialId id) { return id ? scene.material(id).name : "(unused)"; });
  const std::string wanted = assignment.substr(0, equals);
  const std::size_t first = findByNameOrIndex(names, wanted, "--material", "material");
  const std::string path = assignment.substr(equals + 1);
  const auto code = std::make_shared<const MaterialCode>(MaterialCode{path, readTextFile(path)});
  for (std::uint32_t index = 0; index < names.size(); ++index) {
    if (!ids[index] || (index != first && names[index] != wanted)) continue;
    Material material = scene.material(ids[index]);
    material.code = code;
    scene.setMaterial(ids[index], std::move(material));
  }
}

/// Files hold either a clip for each part or a choice of clips, so each plays unless an earlier
/// one moves any of its nodes.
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

}  // namespace

void applyEdits(const SceneEdits& edits, Scene& scene) {
  if (edits.variant) asUsage([&] { applyVariant(scene, *edits.variant); });
  for (const std::string& assignment : edits.materials) giveCode(assignment, scene);
  const double time = edits.time.value_or(0);
  if (edits.animation) {
    std::vector<std::string> names(scene.animations.size());
    std::ranges::transform(scene.animations, names.begin(), &AnimationClip::name);
    poseScene(scene,
              {.clip = findByNameOrIndex(names, *edits.animation, "--animation", "animation"),
               .time = time});
  } else if (edits.time) {
    poseScene(scene, compatibleClips(scene, time));
  }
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
