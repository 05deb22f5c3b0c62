// A .cube file's tables. They are interpolated here, since a sampler has eight bits of fraction
// and may not filter 32-bit floats at all.
#include "weft/samplers.wgsl"

// From a colour to a position among a table's samples.
struct LutAxis {
  start: vec3f,
  last: f32,
  samplesPerUnit: vec3f,
}

// In rows, since it may be longer than a texture is wide.
var lutCurves: texture_2d<f32>;
var<uniform> lutCurvesAxis: LutAxis;
var lutCube: texture_3d<f32>;
var<uniform> lutCubeAxis: LutAxis;

struct LutCell {
  first: vec3f,
  fraction: vec3f,
}

fn cellOf(color: vec3f, axis: LutAxis) -> LutCell {
  let position = clamp((color - axis.start) * axis.samplesPerUnit, vec3f(0.0), vec3f(axis.last));
  let first = min(floor(position), vec3f(axis.last - 1.0));
  return LutCell(first, position - first);
}

#if has(lutCurves)
fn curvesAt(place: vec3f) -> vec3f {
  let index = vec3u(place);
  let width = textureDimensions(lutCurves).x;
  let row = index / width;
  let column = index - row * width;
  return vec3f(textureLoad(lutCurves, vec2u(column.r, row.r), 0).r,
               textureLoad(lutCurves, vec2u(column.g, row.g), 0).g,
               textureLoad(lutCurves, vec2u(column.b, row.b), 0).b);
}
#endif

#if has(lutCube)
fn cubeAt(index: vec3f) -> vec3f {
  let place = (index + 0.5) * (1.0 / (lutCubeAxis.last + 1.0));
  return textureSampleLevel(lutCube, nearestClamp, place, 0.0).rgb;
}

// Tetrahedral: it walks from the cell's first corner to its last, along the axes in the order of
// their fractions. Greys therefore depend on the cube's diagonal alone.
fn interpolateCube(cell: LutCell) -> vec3f {
  let f = cell.fraction;
  let most = max(f.r, max(f.g, f.b));
  let least = min(f.r, min(f.g, f.b));
  let middle = f.r + f.g + f.b - most - least;
  // With equal fractions these may be other corners, but their weights are then zero.
  let second = cell.first + vec3f(f == vec3f(most));
  let third = cell.first + vec3f(f != vec3f(least));
  return (1.0 - most) * cubeAt(cell.first) + (most - middle) * cubeAt(second) +
    (middle - least) * cubeAt(third) + least * cubeAt(cell.first + 1.0);
}
#endif

fn lookUp(input: vec3f) -> vec3f {
  var color = input;
#if has(lutCurves)
  let cell = cellOf(color, lutCurvesAxis);
  color = mix(curvesAt(cell.first), curvesAt(cell.first + 1.0), cell.fraction);
#endif
#if has(lutCube)
  color = interpolateCube(cellOf(color, lutCubeAxis));
#endif
  return color;
}
