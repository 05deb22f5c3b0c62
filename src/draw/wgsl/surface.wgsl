// What a material says about one point, in the terms of glTF's metallic-roughness model. A layer's
// members count only if the material has that layer.
struct Surface {
  baseColor: vec3f,
  alpha: f32,
  normal: vec3f,
  metallic: f32,
  // Perceptual: the square root of GGX's alpha.
  roughness: f32,
  emissive: vec3f,
  // Of indirect light.
  occlusion: f32,
  // A dielectric's reflectance head on, and the weight of all of its reflection.
  dielectricReflectance: vec3f,
  specular: f32,

  clearcoat: f32,
  clearcoatRoughness: f32,
  clearcoatNormal: vec3f,
  sheenColor: vec3f,
  sheenRoughness: f32,
  transmission: f32,
  ior: f32,
  dispersion: f32,
  // In metres, and for each metre.
  thickness: f32,
  absorption: vec3f,
  iridescence: f32,
  filmIor: f32,
  // In nanometres.
  filmThickness: f32,
  anisotropy: f32,
  // The direction in which highlights stretch.
  anisotropyDirection: vec3f,
}
