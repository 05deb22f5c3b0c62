// The light that leaves a surface. Every path shades with `shade`. The pass declares its inputs
// with ModuleContext::readLighting.
#include "weft/brdf.wgsl"
#include "weft/color.wgsl"
#include "weft/depth.wgsl"
#include "weft/environment.wgsl"
#include "weft/fragment.wgsl"
#include "weft/indirect.wgsl"
#include "weft/lights.wgsl"
#include "weft/local_lights.wgsl"
#include "weft/shadows.wgsl"
#if TRANSMISSION
#include "weft/refraction.wgsl"
#endif

// The scene's directional lights, and after them the environment's sun.
fn sunlight(index: u32, fragment: Fragment, brdf: Brdf) -> Reflected {
  var shadowed = index;
  var toLight = -lights[index].direction;
  var illuminance = lights[index].intensity;
  var widened = brdf;
#if has(environmentSun)
  if (index == lightInfo.directionalCount) {
    shadowed = ENVIRONMENT_SUN_INDEX;
    toLight = -environmentSun.direction;
    illuminance = environmentSun.illuminance;
    // A lobe of this alpha holds half its light within the same angle as the sun's disc does.
    let disc = 0.35 * environmentSun.angularRadius;
    widened.alpha = length(vec2f(brdf.alpha, disc));
    widened.stretchedAlpha = length(vec2f(brdf.stretchedAlpha, disc));
    widened.coatAlpha = length(vec2f(brdf.coatAlpha, disc));
  }
#endif
  let share = directionalShadow(shadowed, fragment);
  if (share == 0.0) {
    return Reflected();
  }
  return reflectLight(widened, toLight, illuminance * share);
}

fn directLight(fragment: Fragment, brdf: Brdf) -> Reflected {
  var sum = localLights(fragment, brdf);
  var suns = lightInfo.directionalCount;
#if has(environmentSun)
  suns++;
#endif
  // Lavapipe would run the body of a `for` once more, with every lane masked.
  if (loopBound(suns, fragment) != 0u) {
    var index = 0u;
    loop {
      sum += sunlight(index, fragment, brdf);
      continuing {
        index++;
        break if index >= loopBound(suns, fragment);
      }
    }
  }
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
