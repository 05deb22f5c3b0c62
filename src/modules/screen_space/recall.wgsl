// Gives each pixel the colour that its surface had in the last frame, or has in a preview.
#include "history.wgsl"
#include "weft/depth_normals.wgsl"
#include "weft/pixel_pass.wgsl"
#include "weft/velocity.wgsl"

// Differences in log depth: one that needs no second look, and one that is another surface.
const SAME = 0.01;
const OTHER = 0.2;

var sceneDepthAttachment: texture_depth_2d;
var tracedDepth: texture_depth_2d;
var motionVector: texture_2d<f32>;
var reactiveMask: texture_2d<f32>;
var preview: texture_2d<f32>;
var history: texture_2d<f32>;
var<uniform> previousDepthPlane: vec4f;
var<uniform> historyScale: f32;

fn velocityOf(pixel: vec2u, depth: f32, point: vec4f) -> vec2f {
#if has(motionVector)
  // Motion vectors are the opaque surfaces', so glass is taken to be at rest.
  let isGlass = depth > textureLoad(sceneDepthAttachment, pixel, 0);
  let ofCamera = velocityFrom(projectPreviously(point).xy, pixel);
  return select(textureLoad(motionVector, pixel, 0).xy, ofCamera, isGlass);
#else
  return vec2f(0.0);
#endif
}

// Jitter moves silhouettes by up to a pixel, so a neighbour may be the one that saw the surface.
fn closestTo(expected: f32, center: vec2i) -> vec4f {
  var best = textureLoad(history, center, 0);
  for (var index = 0; index < 9 && abs(best.a - expected) > SAME; index++) {
    let tap = textureLoad(history, clampToView(center + vec2i(index % 3, index / 3) - 1), 0);
    best = select(best, tap, abs(tap.a - expected) < abs(best.a - expected));
  }
  return best;
}

fn shadePixel(pixel: vec2u) -> vec4f {
  let depth = textureLoad(tracedDepth, pixel, 0);
  if (depth == 0.0) {
    return vec4f(0.0);
  }
#if has(preview)
  return finiteColor(vec4f(textureLoad(preview, pixel, 0).rgb, 1.0));
#else
  let point = pointAt(pixel, depth);
  let before = vec2f(pixel) + 0.5 - velocityOf(pixel, depth, point) * vec2f(0.5, -0.5) * view.size;
  let expected = logDepth(dot(previousDepthPlane, point));
  let found = closestTo(expected, clampToView(vec2i(before)));
  var trust = f32(abs(found.a - expected) < OTHER);
#if has(reactiveMask)
  let texel = pixel * textureDimensions(reactiveMask) / vec2u(view.size);
  trust *= 1.0 - saturate(textureLoad(reactiveMask, texel, 0).r);
#endif
  return finiteColor(vec4f(found.rgb * historyScale, 1.0)) * trust;
#endif
}
