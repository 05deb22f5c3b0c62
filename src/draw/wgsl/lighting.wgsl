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
#if TRANSMISSION
#include "weft/refraction.wgsl"
#endif

fn localLight(index: u32, fragment: Fragment, brdf: Brdf) -> Reflected {
  let light = lights[index];
  let between = light.position - (fragment.position + lightInfo.offset);
  let distanceSquared = dot(between, between);
  let toLight = between * inverseSqrt(max(distanceSquared, 1e-30));
  let arriving = falloff(light, toLight, distanceSquared) * localShadow(index, fragment);
  return reflectLight(brdf, toLight, light.intensity * arriving);
}

#if has(lightMasks)
var<storage> lightMasks: array<u32>;

fn sharedBits(bands: vec3u, word: u32) -> u32 {
  return lightMasks[bands.x + word] & lightMasks[bands.y + word] & lightMasks[bands.z + word];
}
#endif

// `count`, in a form that no compiler sees to be uniform. Given a uniform loop bound that removes
// much of a shader, lavapipe compiles a copy at each dispatch, and never frees it.
fn loopBound(count: u32, fragment: Fragment) -> u32 {
  return count + (fragment.pixel.x >> 31u);
}

fn localLights(fragment: Fragment, brdf: Brdf) -> Reflected {
  var sum: Reflected;
#if has(lightMasks)
  let bands = bandsAt(fragment.pixel, distanceAlongView(fragment.position));
  for (var summary = 0u; summary < loopBound(lightClusters.summaryWords, fragment); summary++) {
    for (var words = sharedBits(bands, summary); words != 0u; words &= words - 1u) {
      let word = 32u * summary + firstTrailingBit(words);
      for (var bits = sharedBits(bands, lightClusters.summaryWords + word); bits != 0u; bits &= bits - 1u) {
        sum += localLight(lightInfo.directionalCount + 32u * word + firstTrailingBit(bits), fragment, brdf);
      }
    }
  }
#else
  for (var index = lightInfo.directionalCount; index < loopBound(lightInfo.count, fragment); index++) {
    sum += localLight(index, fragment, brdf);
  }
#endif
  return sum;
}

fn directLight(fragment: Fragment, brdf: Brdf) -> Reflected {
  var sum = localLights(fragment, brdf);
  for (var index = 0u; index < loopBound(lightInfo.directionalCount, fragment); index++) {
    sum += reflectLight(brdf, -lights[index].direction, lights[index].intensity * directionalShadow(index, fragment));
  }
#if has(environmentSun)
  // A lobe of this alpha holds half its light within the same angle as the sun's disc does.
  let disc = 0.35 * environmentSun.angularRadius;
  var widened = brdf;
  widened.alpha = length(vec2f(brdf.alpha, disc));
  widened.stretchedAlpha = length(vec2f(brdf.stretchedAlpha, disc));
  widened.coatAlpha = length(vec2f(brdf.coatAlpha, disc));
  let sunlight = environmentSun.illuminance * environmentSunShadow(fragment);
  sum += reflectLight(widened, -environmentSun.direction, sunlight);
#endif
  return sum;
}

fn indirectLight(fragment: Fragment, surface: Surface, brdf: Brdf) -> Reflected {
  let occlusion = occlusionAt(fragment, surface.occlusion);
  var mirrorNormal = brdf.normal;
#if ANISOTROPY
  // A stretched lobe reflects like a cylinder, whose normal leans towards the eye (McAuley 2015).
  let across = brdf.tangentFrame[1];
  let cylinder = safeNormalize(cross(cross(across, brdf.toEye), across));
  let bend = 1.0 - square(square(1.0 - surface.anisotropy * (1.0 - surface.roughness)));
  mirrorNormal = safeNormalize(mix(brdf.normal, cylinder, bend));
#endif
  let ambient = indirectDiffuse(fragment, brdf.normal, brdf.diffuseAlbedo, occlusion);
  var specular = brdf.specularAlbedo * indirectSpecular(fragment, mirrorNormal, brdf.toEye, brdf.alpha, occlusion);
#if SHEEN
  specular += brdf.sheenAlbedo * ambient;
#endif
#if CLEARCOAT
  specular += brdf.coatAlbedo * indirectSpecular(fragment, brdf.coatNormal, brdf.toEye, brdf.coatAlpha, occlusion);
#endif
  return Reflected(brdf.diffuseAlbedo * ambient, specular);
}

// Premultiplied, pre-exposed and finite, as colour targets hold it.
struct Shaded {
  color: vec4f,
  // The part of it that is diffuse reflection, and in alpha the share of light that the specular
  // layers let through to that.
  diffuse: vec4f,
}

fn shadeInParts(fragment: Fragment, surface: Surface) -> Shaded {
  var light = Reflected(vec3f(0.0), surface.baseColor);
  var opacity = 1.0;
  var diffuseShare = 0.0;
#if !UNLIT
  if ((fragment.flags & NO_LIGHTING) == 0u) {
    let brdf = brdfOf(surface, directionToEye(fragment.position), fragment.normalVariance);
    light = directLight(fragment, brdf) + indirectLight(fragment, surface, brdf);
    diffuseShare = maxOf(brdf.diffuseAlbedo) / max(maxOf(surface.baseColor), 1e-6);
    light[1] -= surface.emissive * brdf.coatAlbedo;
#if TRANSMISSION
    let through = transmittedLight(fragment, surface, brdf.toEye, brdf.transmittedAlbedo);
    light[1] += through.rgb;
    opacity -= through.a;
#endif
  }
  light[1] += surface.emissive;
#endif
  light *= view.preExposure;
  return Shaded(
    finiteColor(vec4f(light[0] + light[1], opacity)) * surface.alpha,
    finiteColor(vec4f(light[0] * surface.alpha, diffuseShare)));
}

fn shade(fragment: Fragment, surface: Surface) -> vec4f {
  return shadeInParts(fragment, surface).color;
}
