// Each line is a quad on screen, around a capsule of its width.
#include "weft/color.wgsl"
#include "weft/view.wgsl"

struct LineVaryings {
  @builtin(position) clip: vec4f,
  // In pixels, along the line from its start and across it.
  @location(0) offset: vec2f,
  @location(1) @interpolate(flat) lengthAndWidth: vec2f,
  @location(2) @interpolate(flat) color: vec4f,
}

// Moves an end that is nearer than the near plane along the line, onto that plane.
fn clipped(end: vec4f, other: vec4f) -> vec4f {
  let inside = end.w - end.z;
  return select(end, mix(end, other, inside / (inside - (other.w - other.z))), inside < 0.0);
}

@vertex
fn lineVertex(
  @builtin(vertex_index) corner: u32,
  @location(0) fromAndWidth: vec4f,
  @location(1) toAndOnTop: vec4f,
  @location(2) color: vec4f,
) -> LineVaryings {
  let first = view.clipFromWorld * vec4f(fromAndWidth.xyz, 1.0);
  let last = view.clipFromWorld * vec4f(toAndOnTop.xyz, 1.0);
  var out: LineVaryings;
  if (first.z > first.w && last.z > last.w) {
    out.clip = vec4f(0.0, 0.0, 2.0, 1.0);
    return out;
  }
  let ends = mat2x4f(clipped(first, last), clipped(last, first));
  let start = ends[0].xyz / ends[0].w;
  let end = ends[1].xyz / ends[1].w;
  let run = (end.xy - start.xy) * 0.5 * view.size;
  let span = length(run);
  let along = select(vec2f(1.0, 0.0), run / span, span > 1e-6);

  let isEnd = corner >= 2u;
  let margin = vec2f(select(-1.0, 1.0, isEnd), f32(corner & 1u) * 2.0 - 1.0) * (0.5 * fromAndWidth.w + 1.0);
  let point = select(start, end, isEnd);
  let shift = (along * margin.x + vec2f(-along.y, along.x) * margin.y) * 2.0 / view.size;
  // A little nearer, so that a line on a surface shows.
  out.clip = vec4f(point.xy + shift, select(min(point.z * 1.0005, 1.0), 1.0, toAndOnTop.w > 0.0), 1.0);
  out.offset = margin + vec2f(select(0.0, span, isEnd), 0.0);
  out.lengthAndWidth = vec2f(span, fromAndWidth.w);
  out.color = finiteColor(vec4f(color.rgb * view.preExposure, 1.0)) * saturate(color.a);
  return out;
}

@fragment
fn lineFragment(in: LineVaryings) -> @location(0) vec4f {
  let distance = length(in.offset - vec2f(clamp(in.offset.x, 0.0, in.lengthAndWidth.x), 0.0));
  let radius = 0.5 * in.lengthAndWidth.y;
  // The part of a pixel's width that the line covers.
  return in.color * saturate(min(distance + 0.5, radius) - max(distance - 0.5, -radius));
}
