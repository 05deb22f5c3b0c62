// Rings that travel down a shape, with gold on their crests. Try it on any model:
//   weft render model.glb -o out.png --material NAME=ripples.wgsl

fn ripple(height: f32, time: f32) -> f32 {
  return sin(45.0 * height + 3.0 * time);
}

fn displace(point: VertexPoint) -> vec3f {
  return point.normal * 0.015 * ripple(point.position.y, point.time);
}

fn customSurface(point: SurfacePoint, surface: ptr<function, Surface>) {
  let crest = smoothstep(0.5, 0.7, ripple(point.position.y, point.time));
  (*surface).baseColor = mix(vec3f(0.02, 0.12, 0.14), vec3f(1.0, 0.72, 0.3), crest);
  (*surface).metallic = crest;
  (*surface).roughness = 0.3;
}
