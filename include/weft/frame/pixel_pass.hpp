#pragma once

#include <weft/gpu/device.hpp>
#include <weft/gpu/shader.hpp>
#include <weft/graph/graph.hpp>

namespace weft {

/// Completes a pass so that it fills `target` from a shader like this, and returns the result:
///
///     #include "weft/pixel_pass.wgsl"
///     fn shadePixel(pixel: vec2u) -> vec4f { ... }
///
/// It runs in compute, which is faster, unless the target cannot be storage, as a window's surface
/// or an sRGB texture cannot.
[[nodiscard]] TextureHandle shadePixels(PassBuilder& pass, const Device& device,
                                        const Shader& shader, TextureHandle target);

/// Completes a pass that runs a compute shader of your own once for each texel of `target`, which
/// it must fill under the name `result`. Returns that.
[[nodiscard]] TextureHandle computeTexels(PassBuilder& pass, const Shader& shader,
                                          TextureHandle target);

}  // namespace weft
