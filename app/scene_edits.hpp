#pragma once

#include <optional>
#include <string>
#include <vector>
#include <weft/scene/scene.hpp>

namespace weft::app {

/// What the command line changes in a scene once it is loaded.
struct SceneEdits {
  std::optional<double> time{};
  std::optional<std::string> animation{};  ///< A clip's name or index.
  std::optional<std::string> variant{};
  std::vector<std::string> materials{};  ///< Each is NAME=FILE.
};

/// Throws UsageError for a name that the scene lacks, listing those that it has.
void applyEdits(const SceneEdits& edits, Scene& scene);

/// The index of the first of `names` that is `wanted`, or else the one that it numbers. Throws
/// UsageError, which says what a `noun` of `option` may be.
std::size_t findByNameOrIndex(const std::vector<std::string>& names, const std::string& wanted,
                              std::string_view option, std::string_view noun);

}  // namespace weft::app
