// Each shadowed light's share for each opaque pixel, four slots to a layer.
#include "weft/depth.wgsl"
#include "weft/shadow_maps.wgsl"

const CONTACT_STEPS = 4u;
// A contact ray covers what a map's bias and filter lose.
const CONTACT_TEXELS = 5.0;

var sceneDepthAttachment: texture_depth_2d;
var mask: texture_storage_2d_array<$format(mask), write>;

fn depthAt(pixel: vec2i) -> f32 {
  return textureLoad(sceneDepthAttachment, clamp(pixel, vec2i(0), vec2i(view.size) - 1), 0);
}

// The depths that many pixels across, and that many down.
fn depthsAround(pixel: vec2i, offset: i32) -> vec2f {
  return vec2f(depthAt(pixel + vec2i(offset, 0)), depthAt(pixel + vec2i(0, offset)));
}

// The change in stored depth across and down one pixel, on the pixel's own surface.
fn depthSlopeAt(pixel: vec2i, depth: f32) -> vec2f {
  let before = depth - depthsAround(pixel, -1);
  let after = depthsAround(pixel, 1) - depth;
  let bend = abs(after - before);
  let distance = linearizeDepth(depth);
  let isBorder = (pixel == vec2i(0)) | (pixel == vec2i(view.size) - 1);
  let isSmooth =
    distance - linearizeDepth(depth + max(bend.x, bend.y)) < pixelSizeAt(distance) / 4.0;
  if (isSmooth && !any(isBorder)) {
    return (before + after) / 2.0;
  }
  // At an edge or a crease, take the side that goes on straight. A thin wire has neither.
  let errorBefore = abs(depth - 2.0 * before - depthsAround(pixel, -2));
  let errorAfter = abs(depth + 2.0 * after - depthsAround(pixel, 2));
  let slope = select(after, before, errorBefore < errorAfter);
  let isWire = (before * after < vec2f(0.0)) & (min(errorBefore, errorAfter) > abs(slope) / 2.0);
  return select(select(slope, vec2f(0.0), isWire), before + after, isBorder);
}

fn receiverAt(pixel: vec2u, depth: f32, position: vec3f) -> Receiver {
  // Stored depth is linear on screen, so its slope gives the surface's plane in clip space.
  let slope = depthSlopeAt(vec2i(pixel), depth) * view.size * vec2f(0.5, -0.5);
  let plane = vec4f(-slope, 1.0, dot(slope, ndcOf(vec2f(pixel) + 0.5)) - depth);
  let facing = (plane * view.clipFromWorld).xyz;
  let normal = normalize(facing / maxOf(abs(facing)));
  // The normal is an average over a pixel, so the surface is known only to a part of one.
  let lift = 0.25 * pixelSizeAt(linearizeDepth(depth));
  return Receiver(position + normal * lift, normal, gradientNoise(pixel, view.frame));
}

// Marches a short way towards the light, and returns 0 if that passes just behind a surface.
fn contactShadow(receiver: Receiver, shadow: Shadow) -> f32 {
  let pixelSize = pixelSizeAt(distanceAlongView(receiver.position));
  let reach = min(CONTACT_TEXELS * shadow.texelSize, 32.0 * pixelSize);
  let cosine = dot(receiver.normal, shadow.toLight);
  // It fades where the map is as fine as the screen, and where the ray skims its own surface.
  let strength = saturate(reach / pixelSize * 0.3 - 2.0) * saturate(cosine * 8.0 - 1.0);
  if (strength * shadow.lit == 0.0) {
    return 1.0;
  }
  let start = view.clipFromWorld * vec4f(receiver.position + receiver.normal * pixelSize, 1.0);
  let stride = view.clipFromWorld * vec4f(shadow.toLight * (reach / f32(CONTACT_STEPS)), 0.0);
  // A pixel has one depth, and a slanted surface is nearer or farther across it.
  let tolerance = 2.0 * pixelSize;
  var blocked = false;
  for (var step = 0u; step < CONTACT_STEPS; step++) {
    let clip = start + stride * (f32(step) + 1.0 - receiver.noise);
    let ndc = clip.xyz / clip.w;
    let surface = depthAt(vec2i((ndc.xy * vec2f(0.5, -0.5) + 0.5) * view.size));
    let behind = linearizeDepth(ndc.z) - linearizeDepth(surface);
    let isOnScreen = all(abs(ndc.xy) < vec2f(1.0));
    blocked |= isOnScreen && behind > tolerance && behind < tolerance + 0.6 * reach;
  }
  return 1.0 - strength * f32(blocked);
}

fn withContact(receiver: Receiver, shadow: Shadow) -> f32 {
#if CONTACT
  return mix(1.0, shadow.lit * contactShadow(receiver, shadow), shadow.strength);
#else
  return shareOf(shadow);
#endif
}

fn shadowInSlot(slot: u32, receiver: Receiver) -> Shadow {
#if has(sunShadows)
  if (slot < shadows.sunCount) {
    return sunShadow(slot, receiver);
  }
#endif
#if has(lampShadows)
  return lampShadow(slot - shadows.sunCount, receiver);
#else
  return unshadowed();
#endif
}

@compute @workgroup_size(4, 16)
fn writeMask(@builtin(global_invocation_id) id: vec3u) {
  let pixel = id.xy;
  if (any(pixel >= vec2u(view.size))) {
    return;
  }
  let depth = textureLoad(sceneDepthAttachment, pixel, 0);
  // Nothing reads the mask where nothing was drawn.
  if (depth == 0.0) {
    return;
  }
  let position = worldPositionAt(vec2f(pixel) + 0.5, linearizeDepth(depth));
#if ONE_SUN
  // The usual case has constant indices, and needs no normal away from the casters.
  var share = 1.0;
  if (sunMayBeBlocked(0u, position)) {
    let receiver = receiverAt(pixel, depth, position);
    share = withContact(receiver, sunShadow(0u, receiver));
  }
  textureStore(mask, pixel, 0u, vec4f(share));
#else
  let receiver = receiverAt(pixel, depth, position);
  let count = shadows.sunCount + shadows.lampCount;
  var shares = vec4f(1.0);
  for (var slot = 0u; slot < count; slot++) {
    let share = withContact(receiver, shadowInSlot(slot, receiver));
    shares = select(shares, vec4f(share), vec4u(slot % 4u) == vec4u(0u, 1u, 2u, 3u));
    if (slot % 4u == 3u || slot + 1u == count) {
      textureStore(mask, pixel, slot / 4u, shares);
    }
  }
#endif
}
