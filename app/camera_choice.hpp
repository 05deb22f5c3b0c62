#pragma once

#include <weft/scene/scene.hpp>

#include "options.hpp"

namespace weft::app {

inline constexpr Size defaultSize{1280, 720};

struct Shot {
  Camera camera{};
  Size size{};
};

/// The file's camera or one that frames the scene, changed as the options say. Throws UsageError.
Shot chooseShot(const Scene& scene, const CameraOptions& options, std::optional<Size> size);

}  // namespace weft::app
