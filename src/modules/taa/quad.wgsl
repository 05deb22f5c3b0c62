// One thread resolves 2x2 output pixels, a quad, so that they share their taps and their motion.
//
// The quad lies in the middle of 4x4 samples. Both are counted in the direction that puts its
// centre nearer the third sample than the second, so the four samples around each pixel are always
// among the last 3x3. A quad's colours are the columns of a mat4x4f, row by row in that order.
#include "weft/samplers.wgsl"
#include "weft/view.wgsl"

struct Quad {
  // In output pixels.
  center: vec2f,
  // 1 or -1 along each axis.
  direction: vec2f,
  // In rendered pixels: the centre, the second sample, and the width of an output pixel.
  position: vec2f,
  anchor: vec2f,
  scale: vec2f,
}

fn quadAt(index: vec2u, scale: vec2f) -> Quad {
  let center = vec2f(2u * index + 1u);
  let position = center * scale + view.jitter * view.size * vec2f(0.5, -0.5);
  let border = floor(position);
  let direction = select(vec2f(-1.0), vec2f(1.0), position - border < vec2f(0.5));
  return Quad(center, direction, position, border + 0.5 - direction, scale);
}

// Of a sample, counted from the anchor.
fn samplePosition(quad: Quad, steps: vec2f) -> vec2f {
  return quad.anchor + quad.direction * steps;
}

// Which of its pixels a column of colours is for: 0 or 1 on each axis.
fn cornerOf(index: u32) -> vec2f {
  return vec2f(vec2u(index & 1u, index >> 1u));
}

// The centre of that pixel.
fn pixelOf(quad: Quad, corner: vec2f) -> vec2f {
  return quad.center + (corner - 0.5) * quad.direction;
}

// How many samples from the anchor that pixel is: 0 to 1.5.
fn stepsToPixel(quad: Quad, corner: vec2f) -> vec2f {
  return (quad.position - quad.anchor) * quad.direction + (corner - 0.5) * quad.scale;
}

// A sampler clamps to the picture, and on lavapipe costs less than textureLoad.
fn texelAt(image: texture_2d<f32>, position: vec2f, size: vec2f) -> vec4f {
  return textureSampleLevel(image, nearestClamp, position * (1.0 / size), 0.0);
}
