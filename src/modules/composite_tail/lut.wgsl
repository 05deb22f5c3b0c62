// A .cube file's tables. They are interpolated here, since a sampler has eight bits of fraction
// and may not filter 32-bit floats at all.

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
  first: vec3u,
  fraction: vec3f,
}

fn cellOf(color: vec3f, axis: LutAxis) -> LutCell {
  let position = clamp((color - axis.start) * axis.samplesPerUnit, vec3f(0.0), vec3f(axis.last));
  let first = min(floor(position), vec3f(axis.last - 1.0));
  return LutCell(vec3u(first), position - first);
}

#if has(lutCurves)
fn curvesAt(index: vec3u) -> vec3f {
  let width = textureDimensions(lutCurves).x;
  let row = index / width;
  let column = index - row * width;
  return vec3f(textureLoad(lutCurves, vec2u(column.r, row.r), 0).r,
               textureLoad(lutCurves, vec2u(column.g, row.g), 0).g,
               textureLoad(lutCurves, vec2u(column.b, row.b), 0).b);
}
#endif

#if has(lutCube)
// Tetrahedral: it walks from the cell's first corner to its last, along the axes in the order of
// their fractions. Greys therefore depend on the cube's diagonal alone.
fn interpolateCube(cell: LutCell) -> vec3f {
  let f = cell.fraction;
  let most = max(f.r, max(f.g, f.b));
  let least = min(f.r, min(f.g, f.b));
  let middle = f.r + f.g + f.b - most - least;
  // With equal fractions these may be other corners, but their weights are then zero.
  let second = cell.first + vec3u(f == vec3f(most));
  let third = cell.first + vec3u(f != vec3f(least));
  return (1.0 - most) * textureLoad(lutCube, cell.first, 0).rgb
       + (most - middle) * textureLoad(lutCube, second, 0).rgb
       + (middle - least) * textureLoad(lutCube, third, 0).rgb
       + least * textureLoad(lutCube, cell.first + 1u, 0).rgb;
}
#endif

fn lookUp(input: vec3f) -> vec3f {
  var color = input;
#if has(lutCurves)
  let cell = cellOf(color, lutCurvesAxis);
  color = mix(curvesAt(cell.first), curvesAt(cell.first + 1u), cell.fraction);
#endif
#if has(lutCube)
  color = interpolateCube(cellOf(color, lutCubeAxis));
#endif
  return color;
}
