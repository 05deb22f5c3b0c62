// What is seen through a transmitting surface: the opaque scene, or failing that the environment.
#include "weft/environment.wgsl"
#include "weft/fragment.wgsl"
#include "weft/surface.wgsl"

#if has(refractionSource)
// The scene's colour before any glass, with mips.
var refractionSource: texture_2d<f32>;

// A cubic B-spline in four bilinear taps, which hides a coarse mip's texels (Sigg and Hadwiger 2005).
fn sampleSmoothly(uv: vec2f, mip: u32) -> vec4f {
  if (mip == 0u) {
    return textureSampleLevel(refractionSource, linearClamp, uv, 0.0);
  }
  let size = vec2f(textureDimensions(refractionSource, mip));
  let t = fract(uv * size - 0.5);
  let s = 1.0 - t;
  let inner = mat2x2f(4.0 - 3.0 * t * t * (1.0 + s), 4.0 - 3.0 * s * s * (1.0 + t));
  let share = (inner[1] + t * t * t) / 6.0;
  let low = uv + (inner[0] / (6.0 - 6.0 * share) - 1.0 - t) / size;
  let high = uv + (t * t * t / (6.0 * share) + s) / size;
  let level = f32(mip);
  let top = mix(textureSampleLevel(refractionSource, linearClamp, low, level), textureSampleLevel(refractionSource, linearClamp, vec2f(high.x, low.y), level), share.x);
  let bottom = mix(textureSampleLevel(refractionSource, linearClamp, vec2f(low.x, high.y), level), textureSampleLevel(refractionSource, linearClamp, high, level), share.x);
  return mix(top, bottom, share.y);
}
#endif

// Premultiplied radiance.
fn seenThrough(fragment: Fragment, surface: Surface, toEye: vec3f, ior: f32) -> vec4f {
  let inside = select(refract(-toEye, surface.normal, 1.0 / max(ior, 1.0)), -toEye, surface.thickness == 0.0);
  // However rough it is, a surface with air's index bends nothing.
  let roughness = surface.roughness * saturate(2.0 * ior - 2.0);
#if has(refractionSource)
  let exit = view.clipFromWorld * vec4f(fragment.position + inside * surface.thickness, 1.0);
  let uv = exit.xy / max(exit.w, 1e-9) * vec2f(0.5, -0.5) + 0.5;
  // The blur is a share of the picture's height, so it looks the same at every size.
  let blur = 0.25 * square(roughness) * f32(textureDimensions(refractionSource).y);
  let mip = min(0.5 * log2(1.0 + square(blur)), f32(textureNumLevels(refractionSource) - 1u));
  var color = sampleSmoothly(uv, u32(mip));
  if (fract(mip) > 0.0) {
    color = mix(color, sampleSmoothly(uv, u32(mip) + 1u), fract(mip));
  }
  return vec4f(color.rgb / view.preExposure, color.a);
#else
  return vec4f(environmentReflection(inside, roughness), 1.0);
#endif
}

// The radiance that gets through `albedo` and the volume, and in alpha how much of whatever lies
// behind the picture would.
fn transmittedLight(fragment: Fragment, surface: Surface, toEye: vec3f, albedo: vec3f) -> vec4f {
  var seen = seenThrough(fragment, surface, toEye, surface.ior);
#if DISPERSION
  let spread = (surface.ior - 1.0) * 0.025 * surface.dispersion;
  seen.r = seenThrough(fragment, surface, toEye, surface.ior - spread).r;
  seen.b = seenThrough(fragment, surface, toEye, surface.ior + spread).b;
#endif
  let passed = albedo * exp(-surface.absorption * surface.thickness);
  let open = saturate(1.0 - seen.a);
  if (open == 0.0) {
    return vec4f(passed * seen.rgb, 0.0);
  }
  // Alpha cannot tint, so it passes the grey part alone, and the environment lights the rest.
  let beyond = environmentReflection(-toEye, 1.0);
  let isLit = any(beyond > vec3f(0.0));
  let grey = select(dot(passed, vec3f(1.0 / 3.0)), min(passed.r, min(passed.g, passed.b)), isLit);
  return vec4f(passed * seen.rgb + (passed - grey) * open * beyond, grey * open);
}
