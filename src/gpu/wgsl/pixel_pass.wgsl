// The entry point for shadePixels(). The file that includes this one defines
// `fn shadePixel(pixel: vec2u) -> vec4f`, where pixels count from the top left. With FOUR_ROWS it
// also defines `fn shadeFourRows(top: vec2u) -> mat4x4f`, for a pixel and the three below it.
#include "weft/color.wgsl"

#if has(pixelTarget)
var pixelTarget: texture_storage_2d<$format(pixelTarget), write>;

#if FOUR_ROWS
fn storeInside(pixel: vec2u, size: vec2u, color: vec4f) {
  if (pixel.y < size.y) {
    textureStore(pixelTarget, pixel, color);
  }
}

@compute @workgroup_size(64)
fn computeFourRows(@builtin(global_invocation_id) id: vec3u) {
  let size = textureDimensions(pixelTarget);
  let top = vec2u(id.x, 4u * id.y);
  if (top.x < size.x) {
    let colors = shadeFourRows(top);
    storeInside(top, size, colors[0]);
    storeInside(top + vec2u(0u, 1u), size, colors[1]);
    storeInside(top + vec2u(0u, 2u), size, colors[2]);
    storeInside(top + vec2u(0u, 3u), size, colors[3]);
  }
}
#else
@compute @workgroup_size(64)
fn computePixel(@builtin(global_invocation_id) id: vec3u) {
  if (all(id.xy < textureDimensions(pixelTarget))) {
    textureStore(pixelTarget, id.xy, shadePixel(id.xy));
  }
}
#endif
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
