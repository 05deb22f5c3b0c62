// Light from the environment: uniform, or from a prefiltered cube.
#include "weft/math.wgsl"
#include "weft/samplers.wgsl"

struct Environment {
  // The radiance itself, or the factor on the cube.
  radiance: vec3f,
  roughestMip: f32,
}

struct EnvironmentSun {
  direction: vec3f,
  illuminance: vec3f,
  angularRadius: f32,
}

var<uniform> environment: Environment;
var<uniform> environmentSun: EnvironmentSun;
var environmentCube: texture_cube<f32>;

// Smooth surfaces get more of the mips, since their reflections change faster with roughness.
fn mipShareOf(roughness: f32) -> f32 {
  return roughness * (2.0 - roughness);
}

fn roughnessOfMipShare(share: f32) -> f32 {
  return 1.0 - sqrt(1.0 - share);
}

// The mean radiance over a GGX lobe around the direction.
fn environmentReflection(direction: vec3f, roughness: f32) -> vec3f {
#if has(environmentCube)
  let mip = mipShareOf(roughness) * environment.roughestMip;
  return environment.radiance * textureSampleLevel(environmentCube, linearClamp, direction, mip).rgb;
#else
  return environment.radiance;
#endif
}

// What a white Lambertian surface with that normal reflects: its irradiance over π. At a roughness
// of 1, the filter's lobe is exactly the cosine.
fn environmentAmbient(normal: vec3f) -> vec3f {
  return environmentReflection(normal, 1.0);
}
