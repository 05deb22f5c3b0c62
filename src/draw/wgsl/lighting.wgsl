// The light that leaves a surface. Every path shades with `shade`. The pass declares its inputs
// with ModuleContext::readLighting.
#include "weft/brdf.wgsl"
#include "weft/clusters.wgsl"
#include "weft/color.wgsl"
#include "weft/depth.wgsl"
#include "weft/environment.wgsl"
#include "weft/fragment.wgsl"
#include "weft/indirect.wgsl"
#include "weft/lights.wgsl"
#include "weft/shadows.wgsl"

fn localLight(index: u32, fragment: Fragment, brdf: Brdf) -> vec3f {
  let light = lights[index];
  let between = light.position - (fragment.position + lightInfo.offset);
  let distanceSquared = dot(between, between);
  let toLight = between * inverseSqrt(max(distanceSquared, 1e-30));
  let arriving = falloff(light, toLight, distanceSquared) * localShadow(index, fragment);
  return reflectLight(brdf, toLight) * light.intensity * arriving;
}

#if has(lightMasks)
var<storage> lightMasks: array<u32>;

fn sharedBits(bands: vec3u, word: u32) -> u32 {
  return lightMasks[bands.x + word] & lightMasks[bands.y + word] & lightMasks[bands.z + word];
}
#endif

fn localLights(fragment: Fragment, brdf: Brdf) -> vec3f {
  var sum = vec3f(0.0);
#if has(lightMasks)
  let bands = bandsAt(fragment.pixel, distanceAlongView(fragment.position));
  for (var summary = 0u; summary < lightClusters.summaryWords; summary++) {
    for (var words = sharedBits(bands, summary); words != 0u; words &= words - 1u) {
      let word = 32u * summary + firstTrailingBit(words);
      for (var bits = sharedBits(bands, lightClusters.summaryWords + word); bits != 0u; bits &= bits - 1u) {
        sum += localLight(lightInfo.directionalCount + 32u * word + firstTrailingBit(bits), fragment, brdf);
      }
    }
  }
#else
  for (var index = lightInfo.directionalCount; index < lightInfo.count; index++) {
    sum += localLight(index, fragment, brdf);
  }
#endif
  return sum;
}

fn directLight(fragment: Fragment, brdf: Brdf) -> vec3f {
  var sum = localLights(fragment, brdf);
  for (var index = 0u; index < lightInfo.directionalCount; index++) {
    sum += reflectLight(brdf, -lights[index].direction) * lights[index].intensity * directionalShadow(index, fragment);
  }
#if has(environmentSun)
  sum += reflectLight(brdf, -environmentSun.direction) * environmentSun.illuminance * environmentSunShadow(fragment);
#endif
  return sum;
}

fn indirectLight(fragment: Fragment, surface: Surface, brdf: Brdf) -> vec3f {
  let occlusion = occlusionAt(fragment, surface.occlusion);
  return brdf.diffuseAlbedo * indirectDiffuse(fragment, brdf.normal, brdf.diffuseAlbedo, occlusion) +
    brdf.specularAlbedo * indirectSpecular(fragment, brdf.normal, brdf.toEye, brdf.alpha, occlusion);
}

// Premultiplied, pre-exposed and finite, as colour targets hold it.
fn shade(fragment: Fragment, surface: Surface) -> vec4f {
  var radiance = surface.baseColor;
#if !UNLIT
  if ((fragment.flags & NO_LIGHTING) == 0u) {
    let brdf = brdfOf(surface, directionToEye(fragment.position), fragment.normalVariance);
    radiance = directLight(fragment, brdf) + indirectLight(fragment, surface, brdf);
  }
  radiance += surface.emissive;
#endif
  return finiteColor(vec4f(radiance * view.preExposure, 1.0)) * surface.alpha;
}
