// The entry point for shadePixels(). The file that includes this one defines
// `fn shadePixel(pixel: vec2u) -> vec4f`, where pixels count from the top left.
#include "weft/color.wgsl"

#if has(pixelTarget)
var pixelTarget: texture_storage_2d<$format(pixelTarget), write>;

@compute @workgroup_size(64)
fn computePixel(@builtin(global_invocation_id) id: vec3u) {
  if (all(id.xy < textureDimensions(pixelTarget))) {
    textureStore(pixelTarget, id.xy, shadePixel(id.xy));
  }
}
#else
#include "weft/fullscreen.wgsl"

@fragment
fn drawPixel(@builtin(position) position: vec4f) -> @location(0) vec4f {
  let color = shadePixel(vec2u(position.xy));
#if ALREADY_SRGB
  // The target encodes what it is given, so the shader's own encoding is undone.
  return vec4f(srgbToLinear(color.rgb), color.a);
#else
  return color;
#endif
}
#endif
