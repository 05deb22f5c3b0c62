// Sends rays over each texel's diffuse or SPECULAR lobe, and averages the light at their hits.
#include "march.wgsl"
#include "weft/samplers.wgsl"
#include "weft/traced_light.wgsl"

#if SPECULAR
const STEPS = 96u;
const THICKNESS = 0.06;
#else
const STEPS = 48u;
const THICKNESS = 0.15;
#endif
// The pixels by which a ray starts above its surface, to clear the steps of the depth buffer.
const LIFT = 0.7;
// Of the picture: the border in which hits fade out.
const BORDER = 0.08;

struct Tracing {
  rays: u32,
  maxRoughness: f32,
}

var<uniform> tracing: Tracing;
var sceneDepthAttachment: texture_depth_2d;
var sceneNormal: texture_2d<f32>;
var sceneRoughness: texture_2d<f32>;
var screenRadiance: texture_2d<f32>;
var result: texture_storage_2d<rgba32uint, write>;

// The rays of any 5x5 texels form one lattice, which the filter then averages. Successive frames
// shift it by the R2 sequence.
fn latticePoint(texel: vec2u, ray: u32, rays: u32) -> vec2f {
  let place = 5u * ((texel.x + 2u * texel.y) % 5u) + (2u * texel.x + 3u * texel.y) % 5u;
  let index = f32(25u * ray + place);
  let shift = vec2f((view.frame * vec2u(3242174889u, 2447445414u)) >> vec2u(8u)) / 16777216.0;
  return fract(vec2f((index + 0.5) / f32(25u * rays), index * 0.618034) + shift);
}

// In a frame whose z is the normal.
fn sampleLobe(toEye: vec3f, alpha: f32, point: vec2f) -> vec3f {
  let around = vec2f(cos(2.0 * PI * point.y), sin(2.0 * PI * point.y));
#if SPECULAR
  // GGX's visible normals (Dupuy and Benyoub 2023), less the far tail, which would only sparkle.
  let stretch = vec3f(alpha, alpha, 1.0);
  let eye = normalize(vec3f(toEye.xy * alpha, max(toEye.z, 1e-3)));
  let height = 1.0 - 0.95 * point.x * (1.0 + eye.z);
  let onCap = vec3f(around * sqrt(saturate(1.0 - square(height))), height);
  let mirrored = reflect(-toEye, normalize((onCap + eye) * stretch));
  return vec3f(mirrored.xy, abs(mirrored.z));
#else
  return vec3f(around * sqrt(point.x), sqrt(1.0 - point.x));
#endif
}

// Only a ray that heads for an edge can be cut off by it, so short and parallel ones do not fade.
fn borderFade(origin: vec2f, hit: vec2f) -> f32 {
  let room = select(hit, view.size - hit, hit > origin);
  let fade = saturate(room / (min(0.5 * abs(hit - origin), BORDER * view.size) + 1e-3));
  return fade.x * fade.y;
}

// Rays stretch the few pixels of a silhouette into streaks, so there the colour is taken from a
// little further in, and blurred. `footprint` is in pixels.
fn radianceAt(center: vec2f, position: vec3f, normal: vec3f, footprint: f32) -> vec4f {
  let edgeOn = 1.0 - smoothstep(0.25, 0.55, dot(normal, towardsEye(position)));
  let inside = center + normal.xy * vec2f(-2.0, 2.0) * edgeOn;
  let mip = max(log2(max(footprint, 1.0)), edgeOn);
  let seen = textureSampleLevel(screenRadiance, linearClamp, inside / view.size, mip);
  return seen / max(seen.a, 0.05);
}

// Premultiplied by how far the hit can be trusted. `cone` is the angle that the ray stands for.
fn lightAlong(origin: vec3f, direction: vec3f, cone: f32) -> vec4f {
  let ray = screenRay(origin, direction);
  let hit = march(ray, STEPS, THICKNESS);
  if (hit.certainty == 0.0) {
    return vec4f(0.0);
  }
  let position = loadViewPosition(tracedDepth, hit.pixel);
  let normal = normalFromDepth(tracedDepth, hit.pixel, position);
  // A ray that meets a surface from behind has hit something that the screen does not show.
  let facing = saturate(1.0 - 10.0 * dot(normal, direction));
  let center = vec2f(hit.pixel) + 0.5;
  let trust = hit.certainty * facing * borderFade(ray.origin.xy, center);
  return trust * radianceAt(center, position, normal, cone * distance(center, ray.origin.xy));
}

fn traceFrom(texel: vec2u, position: vec3f, normal: vec3f, roughness: f32) -> vec4f {
  let alpha = square(roughness);
  let basis = basisAround(normal);
  let toEye = towardsEye(position) * basis;
  let origin = position + normal * (LIFT * pixelExtentAt(-position.z).y);
  let rays = select(tracing.rays, 1u, alpha < 1e-3);
  let cone = min(alpha, 0.25) * view.gradientScale;
  var sum = vec4f(0.0);
  var ray = 0u;
  loop {
    let direction = basis * sampleLobe(toEye, alpha, latticePoint(texel, ray, rays));
    sum += lightAlong(origin, direction, cone);
    continuing {
      ray++;
      break if ray >= rays;
    }
  }
  return sum / f32(rays);
}

@compute @workgroup_size(8, 8)
fn traceLobe(@builtin(global_invocation_id) id: vec3u) {
  let size = textureDimensions(result);
  if (any(id.xy >= size)) {
    return;
  }
  let pixel = pixelOfTexel(reducedGrid(size), vec2i(id.xy));
  let position = loadViewPosition(sceneDepthAttachment, pixel);
  var traced = Traced(vec4f(0.0), vec3f(0.0, 0.0, 1.0), UNTRACED, -position.z);
  if (!isSky(position)) {
#if SPECULAR
    let roughness = textureLoad(sceneRoughness, pixel, 0).x;
    let share = saturate(4.0 - 4.0 * roughness / tracing.maxRoughness);
    traced.normal = normalize(directionToView(textureLoad(sceneNormal, pixel, 0).xyz) + 1e-9);
#else
    let roughness = 0.9;
    let share = 1.0;
    traced.normal = normalFromDepth(sceneDepthAttachment, pixel, position);
#endif
    if (share > 0.0) {
      traced.roughness = roughness;
      traced.light = share * traceFrom(id.xy, position, traced.normal, roughness);
    }
  }
  textureStore(result, id.xy, packTraced(traced));
}
