// The small shadows that a map's texels are too coarse to hold, traced in the view's depth buffer.
#include "weft/shadow_maps.wgsl"

// A contact ray covers what a map's bias and filter lose.
const CONTACT_TEXELS = 5.0;

var contactDepth: texture_depth_2d;

struct ContactRay {
  // In clip space.
  start: vec4f,
  span: vec4f,
  // How far behind a surface, in metres, the ray is inside it.
  inside: vec2f,
}

fn isBlockedAt(ray: ContactRay, along: f32) -> bool {
  let clip = ray.start + ray.span * along;
  let ndc = clip.xyz * (1.0 / clip.w);
  let surface = textureSampleLevel(contactDepth, nearestClamp, ndc.xy * vec2f(0.5, -0.5) + 0.5, 0);
  let behind = linearizeDepth(ndc.z) - linearizeDepth(surface);
  return all(vec4(abs(ndc.xy) < vec2f(1.0), behind > ray.inside.x, behind < ray.inside.y));
}

// Takes four steps towards the light, and returns 0 if one passes just behind a surface.
fn contactShadow(receiver: Receiver, shadow: Shadow) -> f32 {
  let pixelSize = pixelSizeOf(receiver);
  let reach = min(CONTACT_TEXELS * shadow.texelSize, 32.0 * pixelSize);
  let cosine = dot(receiver.normal, shadow.toLight);
  // It fades where the map is as fine as the screen, and where the ray skims its own surface.
  let strength = saturate(reach / pixelSize * 0.3 - 2.0) * saturate(cosine * 8.0 - 1.0);
  if (strength * shadow.lit == 0.0) {
    return 1.0;
  }
  // A pixel has one depth, and a slanted surface is nearer or farther across it.
  let tolerance = 2.0 * pixelSize;
  let ray = ContactRay(
    view.clipFromWorld * vec4f(receiver.position + receiver.normal * pixelSize, 1.0),
    view.clipFromWorld * vec4f(shadow.toLight * reach, 0.0),
    vec2f(tolerance, tolerance + 0.6 * reach));
  if (poolsSearches(shadows.mostRings) && !anyNeighbor(isBlockedAt(ray, 1.0 - receiver.noise))) {
    return 1.0;
  }
  let steps = (vec4f(1.0, 2.0, 3.0, 4.0) - receiver.noise) / 4.0;
  let blocked = vec4(
    isBlockedAt(ray, steps.x), isBlockedAt(ray, steps.y),
    isBlockedAt(ray, steps.z), isBlockedAt(ray, steps.w));
  return 1.0 - strength * f32(any(blocked));
}

// The share of the light that arrives, with contact shadows if the pass has declared their depth.
fn withContact(receiver: Receiver, shadow: Shadow) -> f32 {
#if has(contactDepth)
  return mix(1.0, shadow.lit * contactShadow(receiver, shadow), shadow.strength);
#else
  return shareOf(shadow);
#endif
}
