#pragma once

#include <functional>
#include <weft/draw/surface_pass.hpp>
#include <weft/graph/handles.hpp>
#include <weft/pipeline/blackboard.hpp>

namespace weft {

/// For weft/clusters.wgsl.
struct LightClusters {
  struct Uniforms {
    std::uint32_t columns = 0;
    std::uint32_t rows = 0;
    std::uint32_t summaryWords = 0;
    std::uint32_t bandWords = 0;
    float nearest = 0;
    float depthRange = 1;
  };

  BufferHandle masks{};
  Uniforms uniforms{};
};

/// An environment image, prefiltered for weft/environment.wgsl.
struct EnvironmentLight {
  TextureHandle cube{};  ///< Its mips grow rougher, and the last holds irradiance over π.
  vec3 scale{1};         ///< From its values to radiance.
};

/// A sun that has been taken out of the environment's light, so that it can cast shadows.
struct EnvironmentSun {
  vec3 direction{0, -1, 0};  ///< In which it shines.
  vec3 illuminance{0};       ///< Lux.
  float angularRadius = 0;
};

/// Declares a module's textures, buffers and uniforms in a pass that shades surfaces.
using LightingInput = std::function<void(PassBuilder&)>;

/// What is seen where nothing was drawn.
struct Backdrop {
  TextureHandle panorama{};  ///< Equirectangular, with mips.
  vec3 scale{1};
};

/// The keys of the built-in modules. Textures have the render size unless they say otherwise.
namespace FrameResources {

/// Premultiplied, scene-linear radiance times `view.preExposure`. Alpha is 0 where nothing is.
inline constexpr Key<TextureHandle> sceneColor{"sceneColor"};
/// `sceneColor` with the sky and before fog, while an enabled module reads it.
inline constexpr Key<TextureHandle> sceneColorNoFog{"sceneColorNoFog"};
/// The finished picture at the output size, encoded as the target stores it. What the last module
/// publishes is the frame's result.
inline constexpr Key<TextureHandle> presentedColor{"presentedColor"};
/// Reversed Z, to attach or to sample as `texture_depth_2d`.
inline constexpr Key<TextureHandle> sceneDepthAttachment{"sceneDepthAttachment"};
inline constexpr Key<VisibleSurfaces> visibleSurfaces{"visibleSurfaces"};

// Signals of the opaque surfaces. Each exists only while an enabled module reads or requires it,
// and is zero where nothing was drawn.

/// Metres along the view axis.
inline constexpr Key<TextureHandle> linearDepth{"linearDepth"};
/// The unit shading normal in world space.
inline constexpr Key<TextureHandle> sceneNormal{"sceneNormal"};
/// Perceptual roughness in red, and metallic in green.
inline constexpr Key<TextureHandle> sceneRoughness{"sceneRoughness"};
/// The linear base colour.
inline constexpr Key<TextureHandle> sceneAlbedo{"sceneAlbedo"};
/// In the units of `sceneColor`.
inline constexpr Key<TextureHandle> sceneEmissive{"sceneEmissive"};
/// Which draw record each pixel shows, for `visibleAt` in weft/visibility.wgsl.
inline constexpr Key<TextureHandle> visibility{"visibility"};
/// Node::id, as `texture_2d<u32>`.
inline constexpr Key<TextureHandle> sceneId{"sceneId"};
/// Current minus previous NDC, unjittered, for the sky too. The UV offset is that times
/// (0.5, -0.5).
inline constexpr Key<TextureHandle> motionVector{"motionVector"};
/// The same for the nearest surface in each 2x2 pixels, if that moves by itself. It takes a quarter
/// of the time; see weft/stored_velocity.wgsl.
inline constexpr Key<TextureHandle> quadMotion{"quadMotion"};
/// The diffuse part of `sceneColor` as LightPass made it. Alpha is the share of light that the
/// specular layers let through to that part.
inline constexpr Key<TextureHandle> sceneDiffuse{"sceneDiffuse"};
/// Subsurface::radius in RGB, and Subsurface::factor in alpha.
inline constexpr Key<TextureHandle> subsurfaceProfile{"subsurfaceProfile"};

/// The depth that reflections trace: the scene's, with glass added.
inline constexpr Key<TextureHandle> tracedDepth{"tracedDepth"};
/// The nearest depth in squares of pixels, for ray marching: a texel of mip m covers exactly
/// `2 << m` a side. It is padded to powers of two.
inline constexpr Key<TextureHandle> hiZ{"hiZ"};

// Inputs to lighting; see ModuleContext::readLighting.

inline constexpr Key<LightClusters> lightClusters{"lightClusters"};
inline constexpr Key<EnvironmentLight> environmentLight{"environmentLight"};
inline constexpr Key<EnvironmentSun> environmentSun{"environmentSun"};
/// For weft/shadows.wgsl.
inline constexpr Key<LightingInput> shadowMaps{"shadowMaps"};
/// For weft/refraction.wgsl.
inline constexpr Key<LightingInput> refractionSource{"refractionSource"};
/// For weft/fog.wgsl.
inline constexpr Key<LightingInput> fog{"fog"};

// Inputs that hold for the view's opaque surfaces alone; see ModuleContext::readScreenLighting.

/// For weft/lighting.wgsl.
inline constexpr Key<LightingInput> tileLights{"tileLights"};
/// For weft/shadows.wgsl.
inline constexpr Key<LightingInput> shadowMask{"shadowMask"};
// For weft/indirect.wgsl. They may be smaller than the render size.
inline constexpr Key<LightingInput> ambientOcclusion{"ambientOcclusion"};
inline constexpr Key<LightingInput> screenReflections{"screenReflections"};
inline constexpr Key<LightingInput> screenIndirectLight{"screenIndirectLight"};

inline constexpr Key<Backdrop> backdrop{"backdrop"};
/// An sRGB colour to put behind the finished picture.
inline constexpr Key<vec3> backgroundColor{"backgroundColor"};

}  // namespace FrameResources
}  // namespace weft
