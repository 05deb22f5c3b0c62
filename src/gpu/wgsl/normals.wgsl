// Unit vectors as two numbers in -1 to 1, by octahedral mapping (Cigolle et al. 2014).

fn encodeOctahedral(normal: vec3f) -> vec2f {
  let p = normal.xy / (abs(normal.x) + abs(normal.y) + abs(normal.z));
  let folded = (1.0 - abs(p.yx)) * select(vec2f(-1.0), vec2f(1.0), p >= vec2f(0.0));
  return select(p, folded, normal.z < 0.0);
}

fn decodeOctahedral(p: vec2f) -> vec3f {
  let z = 1.0 - abs(p.x) - abs(p.y);
  let fold = max(-z, 0.0);
  return normalize(vec3f(p + select(vec2f(fold), vec2f(-fold), p >= vec2f(0.0)), z));
}
