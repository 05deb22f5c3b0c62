// After Lottes 2009, "FXAA": a pixel on an edge is blended with its neighbour across it, by how
// near it lies to the next stair step.
#include "weft/dither.wgsl"
#include "weft/pixel_pass.wgsl"
#include "weft/samplers.wgsl"

const LEAST_CONTRAST = 0.04;
const RELATIVE_CONTRAST = 0.125;
// How much a detail of one pixel is softened.
const SOFTENING = 0.5;
const SEARCH_STEPS = 8u;

var presentedColor: texture_2d<f32>;
var<uniform> ditherSteps: f32;

fn load(pixel: vec2i) -> vec4f {
  let last = vec2i(textureDimensions(presentedColor)) - 1;
  return textureLoad(presentedColor, clamp(pixel, vec2i(0), last), 0);
}

fn premultiplied(stored: vec4f) -> vec4f {
#if PREMULTIPLIED
  return stored;
#else
  return vec4f(stored.rgb * stored.a, stored.a);
#endif
}

// Perceived brightness. Transparency lies below black, so a black shape has an outline too.
fn lumaOf(stored: vec4f) -> f32 {
  var luma = luminance(premultiplied(stored).rgb);
#if !SRGB
  luma = sqrt(luma / (1.0 + luma));
#endif
  return luma - 0.5 * (1.0 - stored.a);
}

// Walks along an edge from `start` until the luma on it strays from `expected`. Returns the
// distance in pixels, and by how much it strayed.
fn findEnd(start: vec2f, along: vec2f, expected: f32, tolerance: f32) -> vec2f {
  let toUv = 1.0 / vec2f(textureDimensions(presentedColor));
  var end = vec2f(0.0);
  var taken = 0u;
  loop {
    end.x += max(f32(taken) - 1.0, 1.0);
    let uv = (start + along * end.x) * toUv;
    end.y = lumaOf(textureSampleLevel(presentedColor, linearClamp, uv, 0.0)) - expected;
    taken++;
    continuing {
      break if taken == SEARCH_STEPS || abs(end.y) >= tolerance;
    }
  }
  return end;
}

fn smoothed(pixel: vec2i) -> vec4f {
  let centre = load(pixel);
  let luma = lumaOf(centre);
  // West, east, north and south.
  let sides = vec4f(lumaOf(load(pixel - vec2i(1, 0))), lumaOf(load(pixel + vec2i(1, 0))),
                    lumaOf(load(pixel - vec2i(0, 1))), lumaOf(load(pixel + vec2i(0, 1))));
  let brightest = max(luma, max(max(sides.x, sides.y), max(sides.z, sides.w)));
  let contrast = brightest - min(luma, min(min(sides.x, sides.y), min(sides.z, sides.w)));
  if (contrast < max(LEAST_CONTRAST, RELATIVE_CONTRAST * brightest)) {
    return centre;
  }

  // North-west, north-east, south-west and south-east.
  let corners = vec4f(lumaOf(load(pixel - 1)), lumaOf(load(pixel + vec2i(1, -1))),
                      lumaOf(load(pixel + vec2i(-1, 1))), lumaOf(load(pixel + 1)));
  let bendDown = vec3f(corners.xy + corners.zw - 2.0 * sides.xy, sides.z + sides.w - 2.0 * luma);
  let bendRight = vec3f(corners.xz + corners.yw - 2.0 * sides.zw, sides.x + sides.y - 2.0 * luma);
  let level = dot(abs(bendDown) - abs(bendRight), vec3f(1.0, 1.0, 2.0)) >= 0.0;
  let rises = abs(select(sides.xy, sides.zw, level) - luma);
  let across = select(vec2i(1, 0), vec2i(0, 1), level) * select(1, -1, rises.x >= rises.y);
  let neighbour = load(pixel + across);

  let onEdge = vec2f(pixel) + 0.5 + 0.5 * vec2f(across);
  let edgeLuma = lumaOf(0.5 * (centre + neighbour));
  let tolerance = 0.25 * max(rises.x, rises.y);
  let ahead = findEnd(onEdge, vec2f(across.yx), edgeLuma, tolerance);
  let behind = findEnd(onEdge, -vec2f(across.yx), edgeLuma, tolerance);
  let nearer = select(ahead, behind, behind.x < ahead.x);
  // Of the two pixels at an edge, only the one that the true line cuts is changed.
  let isCut = (nearer.y < 0.0) != (luma < edgeLuma);
  let stair = select(0.0, 0.5 - (nearer.x - 0.5) / (ahead.x + behind.x - 1.0), isCut);

  let around = dot(2.0 * sides + corners, vec4f(1.0 / 12.0));
  let alone = smoothstep(0.0, 1.0, abs(around - luma) / contrast);
  let blend = max(stair, SOFTENING * alone * alone);
  let color = mix(premultiplied(centre), premultiplied(neighbour), blend);
#if PREMULTIPLIED
  return color;
#else
  return vec4f(unpremultiply(color), color.a);
#endif
}

fn shadePixel(pixel: vec2u) -> vec4f {
  let color = smoothed(vec2i(pixel));
#if DITHER
  return vec4f(dither(color.rgb, pixel, ditherSteps), color.a);
#else
  return color;
#endif
}
