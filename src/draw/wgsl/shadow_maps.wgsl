// The maps of the ShadowMaps module, and a receiver's shadow from each light that has a slot there.
// Suns (directional lights) have the first slots, and lamps (point and spot lights) the rest.
#include "weft/depth.wgsl"
#include "weft/noise.wgsl"
#include "weft/shadow_filter.wgsl"

// The share of a cascade's window over which it blends into the next.
const CASCADE_BLEND = 0.12;
// Smooth shading can light a face that is turned this far from the light, and no farther.
const LEAST_LIT_COSINE = -0.25;
// How far smooth shading is taken to light such a face, as a share of the view's height.
const LIT_PART_OF_FACET = 0.06;
// A depth's rounding in a 16-bit map.
const DEPTH_STEP = 1.0 / 65535.0;

struct ShadowedSun {
  // Light space: right, up, and towards the light.
  axes: mat3x3f,
  inverseDirection: vec3f,
  // Of its angular radius.
  tangent: f32,
  // The corners of boxes that a ray to the light meets first and last.
  castersEntry: vec3f,
  castersExit: vec3f,
  sceneExit: vec3f,
  // The rest have a value for each cascade, in light space. A window is the square in which its
  // cascade is used; its scale is 1 over half its side, and 0 for the last.
  windowX: vec4f,
  windowY: vec4f,
  windowScale: vec4f,
  centerX: vec4f,
  centerY: vec4f,
  texelsPerMetre: vec4f,
  bottom: vec4f,
  depthPerMetre: vec4f,
}

struct ShadowedLamp {
  // A spot light's camera, or the world's axes for a cube.
  axes: mat3x3f,
  position: vec3f,
  strength: f32,
  // In texels.
  focalLength: f32,
  radius: f32,
  // Stored depth is x over the distance, plus y.
  depthCurve: vec2f,
  firstLayer: u32,
  faces: u32,
}

struct Shadows {
  // Each slot's index in `lights`.
  lights: array<vec4u, 8>,
  // A plane whose value is the strength of the suns' shadows.
  fade: vec4f,
  sunCount: u32,
  lampCount: u32,
  cascadeCount: u32,
  mostRings: u32,
  sunSide: f32,
  lampSide: f32,
  // How far a simplified surface may lie inside the mesh that the maps show.
  sunkPixels: f32,
  suns: array<ShadowedSun, 16>,
  lamps: array<ShadowedLamp, 16>,
}

var<uniform> shadows: Shadows;
var sunShadows: texture_depth_2d_array;
var lampShadows: texture_depth_2d_array;

struct Receiver {
  position: vec3f,
  // The face's own, on the side that is seen.
  normal: vec3f,
  // In 0 to 1, and different for each pixel and frame.
  noise: f32,
  // Only a curved surface can have sunk below the maps' one by being simplified.
  isCurved: bool,
}

struct Shadow {
  lit: f32,
  // Below 1 while the shadow fades.
  strength: f32,
  toLight: vec3f,
  // In metres at the receiver.
  texelSize: f32,
}

fn unshadowed() -> Shadow {
  return Shadow(1.0, 0.0, vec3f(0.0), 0.0);
}

fn shareOf(shadow: Shadow) -> f32 {
  return mix(1.0, shadow.lit, shadow.strength);
}

// A pixel's height in metres.
fn pixelSizeAt(distance: f32) -> f32 {
  return select(distance, 1.0, view.orthographic != 0u) * view.unprojection.y * 2.0 / view.size.y;
}

fn pixelSizeOf(receiver: Receiver) -> f32 {
  return pixelSizeAt(distanceAlongView(receiver.position));
}

// A facet that is turned from the light lies in its own mesh's shadow, yet smooth shading lights
// it. Moving it towards the light, past its own edge, keeps the triangles from showing at the
// terminator. Moving it far along its normal would also take it out of other things' shadows.
fn clearOfFacet(receiver: Receiver, toLight: vec3f, cosine: f32) -> vec3f {
  let sunk = select(0.0, shadows.sunkPixels, receiver.isCurved);
  let position = receiver.position + receiver.normal * (sunk * pixelSizeOf(receiver));
  if (cosine >= 0.0) {
    return position;
  }
  let pixels = receiver.normal + toLight * (LIT_PART_OF_FACET * view.size.y);
  return position + pixels * (pixelSizeOf(receiver) * saturate(-32.0 * cosine));
}

// Light fades before LEAST_LIT_COSINE, where a normal map would show a cut along facets' edges.
fn facingShare(cosine: f32) -> f32 {
  return saturate(1.5 - 1.5 * cosine / LEAST_LIT_COSINE);
}

// How many texels to lift any receiver along its normal: more where its plane is very steep.
fn liftFor(cosine: f32) -> f32 {
  return 0.7 + 1.5 * saturate(1.0 - cosine * 4.0);
}

fn steepest(cosine: f32) -> f32 {
  return max(cosine, 0.08);
}

// In texels towards the light, for a plane that rises by `rise` texels across one.
fn biasFor(rise: vec2f) -> f32 {
  return 0.25 + 0.25 * (abs(rise.x) + abs(rise.y));
}

fn sunMayBeBlocked(slot: u32, position: vec3f) -> bool {
  let inverse = shadows.suns[slot].inverseDirection;
  let entry = maxOf((shadows.suns[slot].castersEntry - position) * inverse);
  let exit = -maxOf((position - shadows.suns[slot].castersExit) * inverse);
  return exit >= max(entry, 0.0);
}

fn ofCascade(cascade: u32, values: vec4f) -> f32 {
  let pair = select(values.xy, values.zw, cascade >= 2u);
  return select(pair.x, pair.y, cascade % 2u == 1u);
}

// Where a cascade lies in light space.
struct SunCascade {
  index: u32,
  // Its centre, at its least depth.
  origin: vec3f,
  texelsPerMetre: f32,
  depthPerMetre: f32,
}

fn sunCascadeOf(sun: ShadowedSun, index: u32) -> SunCascade {
  let origin = vec3f(ofCascade(index, sun.centerX), ofCascade(index, sun.centerY), ofCascade(index, sun.bottom));
  return SunCascade(index, origin, ofCascade(index, sun.texelsPerMetre), ofCascade(index, sun.depthPerMetre));
}

// Where two cascades blend, the noise picks one.
fn sunCascadeAt(slot: u32, position: vec2f, noise: f32) -> SunCascade {
  if (shadows.cascadeCount == 1u) {
    return sunCascadeOf(shadows.suns[slot], 0u);
  }
  let sun = shadows.suns[slot];
  let outwards = max(abs(position.x - sun.windowX), abs(position.y - sun.windowY)) * sun.windowScale;
  let isInside = 1.0 - outwards > vec4f(CASCADE_BLEND * fract(noise * 13.0));
  return sunCascadeOf(sun, select(select(select(3u, 2u, isInside.z), 1u, isInside.y), 0u, isInside.x));
}

fn sunShadow(slot: u32, receiver: Receiver) -> Shadow {
  let sun = shadows.suns[slot];
  let strength = saturate(dot(shadows.fade, vec4f(receiver.position, 1.0)));
  if (strength == 0.0 || !sunMayBeBlocked(slot, receiver.position)) {
    return unshadowed();
  }
  var shadow = Shadow(0.0, strength, sun.axes[2], 0.0);
  let normal = receiver.normal * sun.axes;
  if (normal.z < LEAST_LIT_COSINE) {
    return shadow;
  }
  let position = clearOfFacet(receiver, shadow.toLight, normal.z) * sun.axes;
  let rise = vec2f(-normal.x, normal.y) / steepest(normal.z);
  let longestRay = max(-maxOf((receiver.position - sun.sceneExit) * sun.inverseDirection), 0.0);
  let cascade = sunCascadeAt(slot, position.xy, receiver.noise);
  let scale = cascade.texelsPerMetre;
  shadow.texelSize = 1.0 / scale;
  let depthPerTexel = cascade.depthPerMetre * shadow.texelSize;
  let texels = (position - cascade.origin) * scale + normal * liftFor(normal.z);
  let point = MapPoint(
    vec2f(texels.x, -texels.y) + shadows.sunSide / 2.0,
    max(texels.z + biasFor(rise), 0.0) * depthPerTexel + min(DEPTH_STEP, depthPerTexel),
    rise * depthPerTexel,
    depthPerTexel,
    slot * shadows.cascadeCount + cascade.index,
    shadows.sunSide,
    sun.tangent / depthPerTexel,
    sun.tangent * longestRay * scale);
  shadow.lit = facingShare(normal.z);
  if (max(abs(texels.x), abs(texels.y)) < shadows.sunSide / 2.0) {
    shadow.lit *= filterShadow(sunShadows, point, receiver.noise, shadows.mostRings);
  }
  return shadow;
}

// The face of a cube that a direction points at, as in lamps.cpp.
fn cubeFaceOf(direction: vec3f) -> u32 {
  let size = abs(direction);
  let axis = select(select(2u, 1u, size.y >= size.z), 0u, size.x >= max(size.y, size.z));
  return 2u * axis + u32(direction[axis] < 0.0);
}

// From the world's axes to those of the face's camera.
fn toCubeFace(face: u32, v: vec3f) -> vec3f {
  let turned = select(select(v, v.zxy, face < 4u), v.yzx, face < 2u);
  let side = select(1.0, -1.0, face % 2u == 0u);
  return turned * vec3f(side, 1.0, side);
}

fn lampShadow(index: u32, receiver: Receiver) -> Shadow {
  let lamp = shadows.lamps[index];
  let toLight = safeNormalize(lamp.position - receiver.position);
  let cosine = dot(receiver.normal, toLight);
  var position = (clearOfFacet(receiver, toLight, cosine) - lamp.position) * lamp.axes;
  var normal = receiver.normal * lamp.axes;
  var face = 0u;
  if (lamp.faces > 1u) {
    face = cubeFaceOf(position);
    position = toCubeFace(face, position);
    normal = toCubeFace(face, normal);
  }
  let texelSize = -position.z / lamp.focalLength;
  position += normal * (liftFor(cosine) * texelSize);
  let distance = -position.z;
  let texels = vec2f(position.x, -position.y) * (lamp.focalLength / distance);
  let nearness = lamp.depthCurve.x / distance;
  let depth = nearness + lamp.depthCurve.y;
  let isInMap =
    distance > 0.0 && depth > 0.0 && max(abs(texels.x), abs(texels.y)) < shadows.lampSide / 2.0;
  if (!isInMap) {
    return unshadowed();
  }
  var shadow = Shadow(0.0, lamp.strength, toLight, texelSize);
  if (cosine >= LEAST_LIT_COSINE) {
    let rise = vec2f(-normal.x, normal.y) * (distance / (length(position) * steepest(cosine)));
    let depthPerTexel = nearness / lamp.focalLength;
    let spread = lamp.radius * lamp.focalLength / lamp.depthCurve.x;
    // The search allows for a blocker two thirds of the way to the lamp.
    let point = MapPoint(
      texels + shadows.lampSide / 2.0,
      depth + biasFor(rise) * depthPerTexel,
      rise * depthPerTexel,
      depthPerTexel,
      lamp.firstLayer + face,
      shadows.lampSide,
      spread,
      2.0 * spread * nearness);
    shadow.lit =
      facingShare(cosine) * filterShadow(lampShadows, point, receiver.noise, shadows.mostRings);
  }
  return shadow;
}
