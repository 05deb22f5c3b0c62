#pragma once

#include <cstdint>
#include <limits>
#include <weft/core/math.hpp>
#include <weft/core/size.hpp>

namespace weft {

enum class Projection : std::uint8_t { Perspective, Orthographic };

/// How a camera projects. The vertical extent is given, and the horizontal follows the target.
struct Lens {
  Projection projection = Projection::Perspective;
  double yFov = 0.7;      ///< Perspective: radians.
  double halfHeight = 1;  ///< Orthographic: metres.
  double zNear = 0.01;
  double zFar = std::numeric_limits<double>::infinity();  ///< Finite if orthographic.
  double pixelAspect = 1;                                 ///< A pixel's width over its height.
  dvec2 shift{0};             ///< Where the view axis lands, in NDC (+Y up).
  double authoredAspect = 0;  ///< The picture shape that a file asks for, if any. Never stretches.

  /// From pinhole intrinsics in OpenCV's convention, where the first pixel's centre is (0, 0).
  static Lens fromIntrinsics(dvec2 focal, dvec2 principalPoint, Size size);

  /// View space to clip space with reversed Z: depth is 1 at zNear and 0 at zFar.
  /// Throws InvalidArgument for a lens that cannot project.
  [[nodiscard]] dmat4 matrix(double aspect) const;

  bool operator==(const Lens&) const = default;
};

/// Looks along its -Z with +Y up.
struct Camera {
  Lens lens{};
  dmat4 transform{1};  ///< To world space. Scale is ignored.

  /// Keeps +Y up, or -Z when looking straight down. Throws InvalidArgument if the points coincide.
  static Camera lookAt(const dvec3& eye, const dvec3& target, const Lens& lens = {});

  [[nodiscard]] dvec3 position() const { return {transform[3]}; }
  /// The transform's rotation, as orthonormal right-handed columns: right, up, backward.
  /// Throws InvalidArgument if the transform is degenerate or not finite.
  [[nodiscard]] dmat3 orientation() const;

  bool operator==(const Camera&) const = default;
};

}  // namespace weft
