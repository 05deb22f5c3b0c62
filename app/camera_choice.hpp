#pragma once

#include <weft/scene/scene.hpp>

#include "options.hpp"

namespace weft::app {

inline constexpr Size defaultSize{1280, 720};

struct Shot {
  Camera camera{};
  Size size{};
  bool authored = false;  ///< It is the file's camera, and so moves with the scene's pose.
};

/// What a camera looks at when nothing says otherwise. Each answer is worked out when it is first
/// asked for, and kept.
class Subject {
 public:
  /// The scene must outlive it.
  explicit Subject(const Scene& scene) : scene_(&scene) {}

  const dvec3& center();
  const Camera& framingCamera(double aspect, std::optional<double> yFov);

 private:
  const Scene* scene_;
  std::optional<dvec3> center_;
  std::optional<std::pair<double, std::optional<double>>> framedFor_;
  Camera framing_;
};

/// The file's camera or one that frames the scene, changed as the options say. Throws UsageError.
Shot chooseShot(const Scene& scene, const CameraOptions& options, std::optional<Size> size);
Shot chooseShot(const Scene& scene, const CameraOptions& options, std::optional<Size> size,
                Subject& subject);

}  // namespace weft::app
