// Light that rays have found on screen, with the surface that they left. One load gives both.
#include "weft/color.wgsl"
#include "weft/normals.wgsl"
#include "weft/reduced.wgsl"

// The roughness of a texel that sent no rays.
const UNTRACED = 1.0;

struct Traced {
  // Pre-exposed radiance over the whole lobe, and in alpha the share of the lobe that hit.
  light: vec4f,
  // In view space.
  normal: vec3f,
  roughness: f32,
  distance: f32,
}

fn packTraced(traced: Traced) -> vec4u {
  let light = finiteColor(traced.light);
  return vec4u(
    packGuided(Guided(traced.roughness, traced.distance)),
    pack2x16snorm(encodeOctahedral(traced.normal)),
    pack2x16float(light.rg),
    pack2x16float(light.ba));
}

fn loadTraced(signal: texture_2d<u32>, texel: vec2i) -> Traced {
  let bits = textureLoad(signal, texel, 0);
  let guided = unpackGuided(bits.x);
  let light = vec4f(unpack2x16float(bits.z), unpack2x16float(bits.w));
  return Traced(light, decodeOctahedral(unpack2x16snorm(bits.y)), guided.value, guided.distance);
}

// The signal at a pixel whose triangle has this position and normal in view space. Its light and
// its normal are blended from four texels.
fn upsampleTraced(signal: texture_2d<u32>, pixel: vec2u, position: vec3f, normal: vec3f) -> Traced {
  let size = textureDimensions(signal);
  if (all(size == vec2u(view.size))) {
    return loadTraced(signal, vec2i(pixel));
  }
  let grid = reducedGrid(size);
  let plane = tangentPlane(grid, position, normal);
  var sum: Traced;
  var total = 0.0;
  for (var corner = 0u; corner < 4u; corner++) {
    let tap = bilinearTap(grid, vec2f(pixel), corner);
    let traced = loadTraced(signal, tap.texel);
    let weight = tap.weight * planeWeight(grid, plane, tap.texel, traced.distance);
    sum.light += weight * traced.light;
    sum.normal += weight * traced.normal;
    total += weight;
  }
  return Traced(sum.light / total, safeNormalize(sum.normal / total), UNTRACED, -position.z);
}
