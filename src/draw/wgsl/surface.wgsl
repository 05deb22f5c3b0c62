// What a material says about one point, in the terms of glTF's metallic-roughness model.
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
}
