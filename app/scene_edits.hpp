#pragma once

#include <optional>
#include <string>
#include <vector>
#include <weft/scene/scene.hpp>

#include "values.hpp"

namespace weft::app {

/// What the command line changes in a scene once it is loaded.
struct SceneEdits {
  std::optional<double> time{};
  std::optional<std::string> animation{};  ///< A clip's name or index.
  std::optional<std::string> variant{};
  std::vector<Assignment> materials{};  ///< WGSL files, by their material.
};

/// Throws UsageError for a name that the scene lacks, listing those that it has.
void applyEdits(const SceneEdits& edits, Scene& scene);

/// Files hold either a clip for each part or a choice of clips, so each plays unless an earlier
/// one moves any of its nodes.
std::vector<ClipState> compatibleClips(const Scene& scene, double time);

/// The named clip, or else the compatible ones. With neither argument, none: the rest pose.
std::vector<ClipState> clipsAt(const Scene& scene, std::optional<double> time,
                               const std::optional<std::string>& animation);

/// The file's materials of that name, or the one of that index. Throws as findByNameOrIndex does.
std::vector<MaterialId> findMaterials(const Scene& scene, const std::string& wanted,
                                      std::string_view option);

/// The index of the first of `names` that is `wanted`, or else the one that it numbers. Throws
/// UsageError, which says what a `noun` of `option` may be.
std::size_t findByNameOrIndex(const std::vector<std::string>& names, const std::string& wanted,
                              std::string_view option, std::string_view noun);

}  // namespace weft::app
