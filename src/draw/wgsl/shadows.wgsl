// The share of each light that reaches a fragment: from the mask if the pass has declared it, and
// otherwise from the maps. An index is into `lights`.
#include "weft/fragment.wgsl"

const ENVIRONMENT_SUN_INDEX = 0xfffffffeu;

#if has(sunShadows) || has(lampShadows)
#include "weft/contact_shadows.wgsl"

const NO_SLOT = 0xffffffffu;

var shadowMask: texture_2d_array<f32>;

fn slotOf(index: u32) -> u32 {
  // The usual case needs no search.
  if (shadows.lights[0].x == index) {
    return 0u;
  }
  var slot = NO_SLOT;
  for (var first = 0u; first < shadows.sunCount + shadows.lampCount; first += 4u) {
    let isLight = shadows.lights[first / 4u] == vec4u(index);
    slot = select(slot, first + dot(vec4u(isLight), vec4u(0u, 1u, 2u, 3u)), any(isLight));
  }
  return slot;
}

fn maskedShare(slot: u32, fragment: Fragment) -> f32 {
  let shares = textureLoad(shadowMask, fragment.pixel, slot / 4u, 0);
  return dot(shares, vec4f(vec4u(slot % 4u) == vec4u(0u, 1u, 2u, 3u)));
}

fn receiverOf(fragment: Fragment) -> Receiver {
  let noise = gradientNoise(fragment.pixel, view.frame);
  return Receiver(fragment.position, fragment.faceNormal, noise, fragment.normalVariance > 1e-10);
}
#endif

fn directionalShadow(index: u32, fragment: Fragment) -> f32 {
#if has(sunShadows) && has(contactDepth)
  // ShadowMaskPass declares this in place of a mask when a single sun casts.
  if (shadows.lights[0].x == index) {
    let receiver = receiverOf(fragment);
    return withContact(receiver, sunShadow(0u, receiver));
  }
#elif has(sunShadows)
  let slot = slotOf(index);
  if (slot != NO_SLOT) {
#if has(shadowMask)
    return maskedShare(slot, fragment);
#else
    return shareOf(sunShadow(slot, receiverOf(fragment)));
#endif
  }
#endif
  return 1.0;
}

fn localShadow(index: u32, fragment: Fragment) -> f32 {
#if has(lampShadows)
  let slot = slotOf(index);
  if (slot != NO_SLOT) {
#if has(shadowMask)
    return maskedShare(slot, fragment);
#else
    return shareOf(lampShadow(slot - shadows.sunCount, receiverOf(fragment)));
#endif
  }
#endif
  return 1.0;
}
