// Separable subsurface scattering (Jimenez et al. 2015): diffuse light is spread across and then
// down, falling off exponentially at each colour's radius. Albedo is taken out first, so that
// textures stay sharp.
#include "weft/depth.wgsl"
#include "weft/math.wgsl"
#include "weft/pixel_pass.wgsl"

const TAPS_EACH_SIDE = 10;

var sceneColor: texture_2d<f32>;
var sceneDiffuse: texture_2d<f32>;
var sceneAlbedo: texture_2d<f32>;
var subsurfaceProfile: texture_2d<f32>;
var linearDepth: texture_2d<f32>;
var spreadAcross: texture_2d<f32>;

fn albedoAt(pixel: vec2i) -> vec3f {
  let share = textureLoad(sceneDiffuse, pixel, 0).a;
  return max(textureLoad(sceneAlbedo, pixel, 0).rgb * share, vec3f(1e-3));
}

#if has(spreadAcross)
const AXIS = vec2i(0, 1);

fn lightAt(pixel: vec2i) -> vec3f {
  return textureLoad(spreadAcross, pixel, 0).rgb;
}
#else
const AXIS = vec2i(1, 0);

fn lightAt(pixel: vec2i) -> vec3f {
  return textureLoad(sceneDiffuse, pixel, 0).rgb / albedoAt(pixel);
}
#endif

fn spreadLight(pixel: vec2i, radius: vec3f) -> vec3f {
  let depth = textureLoad(linearDepth, pixel, 0).r;
  let pixelSize = 2.0 * view.unprojection.y / view.size.y * select(depth, 1.0, view.orthographic != 0u);
  let reach = 6.0 * maxOf(radius) / pixelSize;
  var inner = 0.5;
  var weights = 2.0 * (1.0 - exp(-inner * pixelSize / radius));
  var sum = weights * lightAt(pixel);
  // Each tap stands for a run of pixels, and runs grow outwards.
  for (var tap = 1; tap <= TAPS_EACH_SIDE && inner < reach; tap++) {
    let outer = max(inner + 1.0, floor(reach * square(f32(tap) / f32(TAPS_EACH_SIDE))) + 0.5);
    let share = exp(-inner * pixelSize / radius) - exp(-outer * pixelSize / radius);
    let steps = i32(min(0.5 * (inner + outer), 1e6));
    inner = outer;
    for (var side = -1; side <= 1; side += 2) {
      let other = clamp(pixel + AXIS * (side * steps), vec2i(0), vec2i(view.size) - 1);
      // Light crosses neither to a plain material nor over a gap in depth.
      let along = f32(steps) * pixelSize;
      let detour = length(vec2f(along, textureLoad(linearDepth, other, 0).r - depth)) - along;
      let weight = share * exp(-detour / radius) * f32(textureLoad(subsurfaceProfile, other, 0).a > 0.0);
      sum += weight * lightAt(other);
      weights += weight;
    }
  }
  return sum / max(weights, vec3f(1e-12));
}

fn shadePixel(at: vec2u) -> vec4f {
  let pixel = vec2i(at);
  let profile = textureLoad(subsurfaceProfile, pixel, 0);
  var spread = vec3f(0.0);
  if (profile.a > 0.0) {
    spread = spreadLight(pixel, max(profile.rgb, vec3f(1e-9)));
  }
#if has(spreadAcross)
  let change = profile.a * (spread * albedoAt(pixel) - textureLoad(sceneDiffuse, pixel, 0).rgb);
  return finiteColor(textureLoad(sceneColor, pixel, 0) + vec4f(change, 0.0));
#else
  return finiteColor(vec4f(spread, 1.0));
#endif
}
