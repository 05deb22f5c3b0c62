// The numbers of the scene's materials. A draw record's `material` is an index into `materials`.

const MAP_COUNT = 18;

struct MapTransform {
  matrix: vec4f,
  offset: vec2f,
  // Of the texture that holds the image.
  layer: u32,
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
  normalTurn: vec4f,
  clearcoatNormalTurn: vec4f,
  clearcoat: f32,
  clearcoatRoughness: f32,
  clearcoatNormalScale: f32,
  transmission: f32,
  sheenColor: vec3f,
  sheenRoughness: f32,
  absorption: vec3f,
  thickness: f32,
  ior: f32,
  dispersion: f32,
  iridescence: f32,
  filmIor: f32,
  filmThickness: vec2f,
  anisotropyDirection: vec2f,
  // The radius, and the share of diffuse light that spreads.
  subsurface: vec4f,
  anisotropy: f32,
  parameters: array<vec4f, 4>,
}

struct Material {
  factors: MaterialFactors,
  maps: array<MapTransform, MAP_COUNT>,
}

@group(0) var<storage> materials: array<Material>;
