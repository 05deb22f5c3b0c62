// From a fragment to what its surface is like. The material's variant decides the defines, so a
// map or feature that it lacks costs nothing.
#include "weft/custom_material.wgsl"

struct MapTransform {
  matrix: vec4f,
  offset: vec2f,
}

struct MaterialFactors {
  baseColor: vec4f,
  emissive: vec3f,
  alphaCutoff: f32,
  dielectricReflectance: vec3f,
  specular: f32,
  metallic: f32,
  roughness: f32,
  normalScale: f32,
  occlusionStrength: f32,
  parameters: array<vec4f, 4>,
}

struct Material {
  factors: MaterialFactors,
  maps: array<MapTransform, $MAP_COUNT>,
}

#if has(overrideMaterial)
var<uniform> overrideMaterial: Material;

fn factorsOf(fragment: Fragment) -> MaterialFactors {
  return overrideMaterial.factors;
}

fn mapTransform(fragment: Fragment, map: u32) -> MapTransform {
  return overrideMaterial.maps[map];
}
#else
@group(0) var<storage> materials: array<Material>;

fn factorsOf(fragment: Fragment) -> MaterialFactors {
  return materials[fragment.material].factors;
}

fn mapTransform(fragment: Fragment, map: u32) -> MapTransform {
  return materials[fragment.material].maps[map];
}
#endif

fn transformUv(uv: Uv, transform: MapTransform) -> Uv {
  let matrix = mat2x2f(transform.matrix.xy, transform.matrix.zw);
  return Uv(matrix * uv.value + transform.offset, matrix * uv.dx, matrix * uv.dy);
}

fn sampleMap(image: texture_2d<f32>, filtering: sampler, uv: Uv) -> vec4f {
  return textureSampleGrad(image, filtering, uv.value, uv.dx * view.gradientScale, uv.dy * view.gradientScale);
}

// The textures, and a function for each map, such as `fn baseColorMap(f: Fragment) -> vec4f`.
$MATERIAL_MAPS

fn baseColorOf(fragment: Fragment) -> vec4f {
  return factorsOf(fragment).baseColor * baseColorMap(fragment) * fragment.color;
}

#if NORMAL_MAP
fn mappedNormal(fragment: Fragment, scale: f32) -> vec3f {
  let texel = normalMap(fragment).xyz * 2.0 - 1.0;
  var slope = texel.xy * scale;
#if NORMAL_MAP_TRANSFORM
  // Generated tangents follow the mesh's UVs, so they must turn with the image. Its v runs down.
  if ((fragment.flags & GENERATED_TANGENT) != 0u) {
    let m = mapTransform(fragment, $NORMAL_MAP_TRANSFORM).matrix;
    slope = vec2f(dot(normalize(m.xy), slope * vec2f(1.0, -1.0)), dot(normalize(m.zw), slope * vec2f(-1.0, 1.0)));
  }
#endif
  return safeNormalize(fragment.tangent * slope.x + fragment.bitangent * slope.y + fragment.normal * max(texel.z, 1e-3));
}
#endif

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
#if NORMAL_MAP
  surface.normal = mappedNormal(fragment, factors.normalScale);
#endif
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
  return baseColorOf(fragment).a >= factorsOf(fragment).alphaCutoff;
#else
  return true;
#endif
}
