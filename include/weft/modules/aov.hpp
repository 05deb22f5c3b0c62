#pragma once

#include <array>
#include <string_view>
#include <vector>
#include <weft/gpu/readback.hpp>
#include <weft/pipeline/render_module.hpp>

namespace weft {

/// An image of data that goes with a picture. All but `Ao` describe the nearest surface at each
/// pixel's centre, and are zero where there is none. Glass is a surface, and so is a blended
/// material where its alpha is at least a half.
enum class Aov : std::uint8_t {
  Depth,     ///< R32Float: metres along the view axis.
  Id,        ///< R32Uint: Node::id.
  Instance,  ///< R32Uint: as InstanceIds counts.
  Normal,    ///< RGBA16Float: the unit shading normal in world space, and 1.
  Albedo,    ///< RGBA16Float: the linear base colour, and 1.
  /// RG32Float: NDC minus that of the view's last real-time frame, for the sky too. An offline
  /// image has no last frame, so it is zero there.
  Velocity,
  Ao,  ///< R32Float: ambient visibility of opaque surfaces, averaged over the samples; 1 is open.
};

/// In the order of the enumerators.
inline constexpr std::array<std::string_view, 7> aovNames{
    "depth", "id", "instance", "normal", "albedo", "velocity", "ao"};

/// "AovCapture": makes AOVs at the output size, whatever the jitter and the render scale, and reads
/// them back. It leaves the picture as it is. Give each view its own, at the end of its pipeline.
class AovCapture : public RenderModule {
 public:
  explicit AovCapture(std::vector<Aov> wanted = {});

  /// For the frames that follow. With none, the module is disabled.
  void request(std::vector<Aov> wanted) { wanted_ = std::move(wanted); }

  /// From the last frame or image. It stays valid as more are rendered, so it can be waited for
  /// later. Throws InvalidArgument if that frame did not make it.
  [[nodiscard]] Readback readback(Aov aov) const;
  [[nodiscard]] Image image(Aov aov) const { return readback(aov).image(); }

  Preparation prepare(const ModuleContext& context) override;
  void setup(ModuleContext& context) override;

 private:
  std::vector<Aov> wanted_;
  std::array<Readback, aovNames.size()> results_{};
};

}  // namespace weft
