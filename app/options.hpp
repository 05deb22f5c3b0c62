#pragma once

#include <optional>
#include <string>
#include <vector>
#include <weft/core/math.hpp>
#include <weft/core/size.hpp>
#include <weft/gpu/device.hpp>

#include "effect_files.hpp"
#include "scene_edits.hpp"

namespace weft::app {

/// One `--set` or `--config`.
struct SettingsEdit {
  std::string file{};
  Assignment assignment{};  ///< If there is no file.
};

struct CameraOptions {
  std::string name{};  ///< Of a camera in the file, or its index.
  std::optional<dvec3> eye{};
  std::optional<dvec3> target{};
  std::optional<dmat4> transform{};            ///< As Camera's, in place of `eye` and `target`.
  std::optional<double> yFov{};                ///< Radians.
  std::optional<dvec4> intrinsics{};           ///< FX, FY, CX, CY.
  std::optional<double> orthographicHeight{};  ///< Metres.
  std::optional<double> zNear{};
  std::optional<double> zFar{};
};

/// What every command that draws a scene takes.
struct SceneOptions {
  std::string scene{};
  std::string assetRoot{};
  std::string environment{};  ///< Empty leaves the choice to the file.
  std::string output{};       ///< The image that the view is for, if any.
  std::optional<Size> size{};
  CameraOptions camera{};
  SceneEdits edits{};
  std::vector<SettingsEdit> settings{};  ///< In command-line order.
  std::vector<EffectFile> effects{};
  EffectArguments effectArguments{};
  DeviceOptions device{};
};

}  // namespace weft::app
