// Each shadowed light's share for each opaque pixel, four slots to a layer.
#include "weft/contact_shadows.wgsl"
#include "weft/depth.wgsl"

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
  return Receiver(position + normal * lift, normal, gradientNoise(pixel, view.frame), true);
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

@compute @workgroup_size(16, 4)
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
