// From a fragment to what its surface is like. The material's variant decides the defines, so a
// map or feature that it lacks costs nothing.
#include "weft/custom_material.wgsl"
#include "weft/material_table.wgsl"
#if PICKS_MIPS
#include "weft/noise.wgsl"
#endif

#if has(overrideMaterial)
var<uniform> overrideMaterial: Material;

fn factorsOf(fragment: Fragment) -> MaterialFactors {
  return overrideMaterial.factors;
}

fn mapTransform(fragment: Fragment, map: u32) -> MapTransform {
  return overrideMaterial.maps[map];
}
#elif WALKS
var<private> heldMaterial: Material;

fn factorsOf(fragment: Fragment) -> MaterialFactors {
  return heldMaterial.factors;
}

fn mapTransform(fragment: Fragment, map: u32) -> MapTransform {
  return heldMaterial.maps[map];
}
#else
fn factorsOf(fragment: Fragment) -> MaterialFactors {
  return materials[fragment.material].factors;
}

fn mapTransform(fragment: Fragment, map: u32) -> MapTransform {
  return materials[fragment.material].maps[map];
}
#endif

// Whether this pixel is of a bin with no maps, which another shades along with its own.
#if has(guestBin)
var<private> isGuestPixel: bool;
#else
const isGuestPixel = false;
#endif

fn transformUv(uv: Uv, transform: MapTransform) -> Uv {
  let matrix = mat2x2f(transform.matrix.xy, transform.matrix.zw);
  return Uv(matrix * uv.value + transform.offset, matrix * uv.dx, matrix * uv.dy);
}

fn sampleMap(images: texture_2d_array<f32>, filtering: sampler, layer: u32, uv: Uv) -> vec4f {
  let scale = view.gradientScale;
  return textureSampleGrad(images, filtering, uv.value, layer, uv.dx * scale, uv.dy * scale);
}

// The same for a sampler that blends two mips. In software each waits for memory in turn, so under
// TAA each frame takes one of the two (after Pharr et al. 2024, "Filtering
// After Shading With Stochastic Texture Filtering").
fn sampleTrilinear(images: texture_2d_array<f32>, filtering: sampler, layer: u32, uv: Uv) -> vec4f {
#if PICKS_MIPS
  let size = vec2f(textureDimensions(images)) * view.gradientScale;
  let steps = mat2x2f(uv.dx * size, uv.dy * size);
  let level = 0.5 * log2(max(max(dot(steps[0], steps[0]), dot(steps[1], steps[1])), 1.0));
  let picked = floor(level + gradientNoise(vec2u(0u), view.frame));
  return textureSampleLevel(images, filtering, uv.value, layer, picked);
#else
  return sampleMap(images, filtering, layer, uv);
#endif
}

// For a fragment shader whose quad is still whole. A GPU's own gradients are much faster.
fn sampleInQuad(images: texture_2d_array<f32>, filtering: sampler, layer: u32, uv: Uv) -> vec4f {
  return textureSampleBias(images, filtering, uv.value, layer, log2(view.gradientScale));
}

// The textures, and a function for each map, such as `fn baseColorMap(f: Fragment) -> vec4f`.
$MATERIAL_MAPS

fn baseColorOf(fragment: Fragment) -> vec4f {
  return factorsOf(fragment).baseColor * baseColorMap(fragment) * fragment.color;
}

// `turn` is the map's transform. Generated tangents follow the mesh's UVs, so they must turn with
// the image, whose v runs down.
fn mappedNormal(fragment: Fragment, texel: vec3f, scale: f32, turn: vec4f) -> vec3f {
  var slope = (texel.xy * 2.0 - 1.0) * scale;
  if ((fragment.flags & GENERATED_TANGENT) != 0u) {
    slope = vec2f(dot(turn.xy, slope * vec2f(1.0, -1.0)), dot(turn.zw, slope * vec2f(-1.0, 1.0)));
  }
  let height = max(texel.z * 2.0 - 1.0, 1e-3);
  return safeNormalize(fragment.tangent * slope.x + fragment.bitangent * slope.y + fragment.normal * height);
}

fn addLayers(fragment: Fragment, factors: MaterialFactors, surface: ptr<function, Surface>) {
#if CLEARCOAT
  (*surface).clearcoat = saturate(factors.clearcoat * clearcoatMap(fragment).r);
  (*surface).clearcoatRoughness = saturate(factors.clearcoatRoughness * clearcoatRoughnessMap(fragment).g);
  (*surface).clearcoatNormal = fragment.normal;
#if CLEARCOAT_NORMAL_MAP
  (*surface).clearcoatNormal = mappedNormal(
    fragment, clearcoatNormalMap(fragment).xyz, factors.clearcoatNormalScale, factors.clearcoatNormalTurn);
#endif
#endif
#if SHEEN
  (*surface).sheenColor = saturate(factors.sheenColor * sheenColorMap(fragment).rgb);
  (*surface).sheenRoughness = saturate(factors.sheenRoughness * sheenRoughnessMap(fragment).a);
#endif
#if TRANSMISSION
  let scale = pow(abs(determinant(linearPart(instances[drawRecords[fragment.record].instance]))) + 1e-36, 1.0 / 3.0);
  (*surface).transmission = saturate(factors.transmission * transmissionMap(fragment).r);
  (*surface).thickness = factors.thickness * thicknessMap(fragment).g * scale;
  (*surface).absorption = factors.absorption;
  (*surface).ior = factors.ior;
  (*surface).dispersion = factors.dispersion;
#endif
#if IRIDESCENCE
  (*surface).iridescence = saturate(factors.iridescence * iridescenceMap(fragment).r);
  (*surface).filmIor = factors.filmIor;
  (*surface).filmThickness = mix(factors.filmThickness.x, factors.filmThickness.y, iridescenceThicknessMap(fragment).g);
#endif
#if ANISOTROPY
  var direction = factors.anisotropyDirection;
  (*surface).anisotropy = saturate(factors.anisotropy * anisotropyMap(fragment).b);
#if ANISOTROPY_MAP
  direction = mat2x2f(direction, vec2f(-direction.y, direction.x)) * (anisotropyMap(fragment).rg * 2.0 - 1.0);
#endif
  (*surface).anisotropyDirection = fragment.tangent * direction.x + fragment.bitangent * direction.y;
#endif
}

// With the alpha that the material gives, whatever its mode.
fn authoredSurface(fragment: Fragment) -> Surface {
  let factors = factorsOf(fragment);
  let base = baseColorOf(fragment);
  var surface: Surface;
  surface.baseColor = base.rgb;
  surface.normal = fragment.normal;
  surface.roughness = 1.0;
  surface.alpha = base.a;
#if !UNLIT
  let metallicRoughness = metallicRoughnessMap(fragment);
  surface.metallic = saturate(factors.metallic * metallicRoughness.b);
  surface.roughness = saturate(factors.roughness * metallicRoughness.g);
  surface.emissive = factors.emissive * emissiveMap(fragment).rgb;
  surface.occlusion = mix(1.0, occlusionMap(fragment).r, factors.occlusionStrength);
  surface.specular = factors.specular * specularMap(fragment).a;
  surface.dielectricReflectance = min(factors.dielectricReflectance * specularColorMap(fragment).rgb, vec3f(1.0));
#if GLOSSINESS_MAP
  surface.roughness = mix(1.0, surface.roughness, glossinessMap(fragment).a);
#endif
#if NORMAL_MAP
  if (!isGuestPixel) {
    surface.normal = mappedNormal(fragment, normalMap(fragment).xyz, factors.normalScale, factors.normalTurn);
  }
#endif
  addLayers(fragment, factors, &surface);
#endif
#if CUSTOM_SURFACE
  let position = fragment.position + view.originLow + view.originHigh;
  customSurface(SurfacePoint(fragment, position, view.time, factors.parameters), &surface);
  surface.normal = safeNormalize(surface.normal);
  surface.metallic = saturate(surface.metallic);
  surface.roughness = saturate(surface.roughness);
#endif
  return surface;
}

fn surfaceOf(fragment: Fragment) -> Surface {
  var surface = authoredSurface(fragment);
#if ALPHA_BLEND
  surface.alpha = saturate(surface.alpha);
#else
  surface.alpha = 1.0;
#endif
  return surface;
}

// Whether a masked surface is there at all. Every pass that rasterises asks this.
fn isCovered(fragment: Fragment) -> bool {
#if ALPHA_MASK && CUSTOM_SURFACE
  return authoredSurface(fragment).alpha >= factorsOf(fragment).alphaCutoff;
#elif ALPHA_MASK
  let factors = factorsOf(fragment);
  return factors.baseColor.a * maskMap(fragment).a * fragment.color.a >= factors.alphaCutoff;
#else
  return true;
#endif
}
