// Noise that depends on its arguments alone, so the same frame gives the same pixels.

// The PCG hash (Jarzynski and Olano 2020, "Hash Functions for GPU Rendering").
fn hashInteger(value: u32) -> u32 {
  let state = value * 747796405u + 2891336453u;
  let word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
  return (word >> 22u) ^ word;
}

// White noise in 0 to 1.
fn whiteNoise(pixel: vec2u, seed: u32) -> f32 {
  return f32(hashInteger(pixel.x + hashInteger(pixel.y + hashInteger(seed))) >> 8u) / 16777216.0;
}

// In 0 to 1, and spread evenly over any 3x3 pixels and over successive frames (Jimenez 2014).
fn gradientNoise(pixel: vec2u, frame: u32) -> f32 {
  let pattern = fract(52.9829189 * fract(dot(vec2f(pixel), vec2f(0.06711056, 0.00583715))));
  return fract(pattern + f32((frame * 2654435769u) >> 8u) / 16777216.0);
}

// Smooth noise in 0 to 1, with features one unit apart.
fn valueNoise(point: vec2f) -> f32 {
  let cell = bitcast<vec2u>(vec2i(floor(point)));
  let f = fract(point);
  let blend = f * f * f * (f * (f * 6.0 - 15.0) + 10.0);
  let top = mix(whiteNoise(cell, 0u), whiteNoise(cell + vec2u(1u, 0u), 0u), blend.x);
  let bottom = mix(whiteNoise(cell + vec2u(0u, 1u), 0u), whiteNoise(cell + 1u, 0u), blend.x);
  return mix(top, bottom, blend.y);
}

// Point `index` of `count` that cover the unit square evenly.
fn hammersley(index: u32, count: u32) -> vec2f {
  return vec2f((f32(index) + 0.5) / f32(count), f32(reverseBits(index) >> 8u) / 16777216.0);
}
