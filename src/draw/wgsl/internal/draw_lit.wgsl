#include "weft/forward.wgsl"
#include "weft/lighting.wgsl"

#if has(fog)
#include "weft/fog.wgsl"

fn fogged(color: vec4f, fragment: Fragment, surface: Surface) -> vec4f {
  let veil = veilBefore(fragment.position);
  var result = behindVeil(color, veil);
#if TRANSMISSION && !UNLIT && has(refractionSource)
  // What glass lets through has been fogged all the way to the eye, so that part is put back.
  if ((fragment.flags & NO_LIGHTING) == 0u) {
    let brdf = brdfOf(surface, directionToEye(fragment.position), fragment.normalVariance);
    let through = transmittedLight(fragment, surface, brdf.toEye, brdf.transmittedAlbedo);
    let passed = brdf.transmittedAlbedo * exp(-surface.absorption * surface.thickness);
    let dimmed = (1.0 - veil.transmittance) * through.rgb * view.preExposure;
    result += vec4f((dimmed - (passed - through.a) * veil.light) * surface.alpha, 0.0);
  }
#endif
  return finiteColor(result);
}
#endif

@fragment
fn drawLit(in: Varyings, @builtin(front_facing) isFront: bool) -> @location(0) vec4f {
  let fragment = rasterFragment(in, isFront);
  let surface = surfaceOf(fragment);
#if ALPHA_BLEND
  // Much of a sprite or a decal is empty, and needs no light.
  if (surface.alpha == 0.0) {
    return vec4f(0.0);
  }
#endif
#if has(fog)
  return fogged(shade(fragment, surface), fragment, surface);
#else
  return shade(fragment, surface);
#endif
}
