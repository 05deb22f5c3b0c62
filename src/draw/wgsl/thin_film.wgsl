// Interference in a thin film over a surface (Belcour and Barla 2017, "A Practical Extension to
// Microfacet Theory for the Modeling of Varying Iridescence").
#include "weft/microfacets.wgsl"

// The eye's response to a path difference in nanometres: the Fourier transforms of Gaussians that
// are fitted to the CIE curves.
fn fringeColor(pathDifference: f32, shift: vec3f) -> vec3f {
  const height = vec3f(5.4856e-13, 4.4201e-13, 5.2481e-13);
  const center = vec3f(1.6810e6, 1.7953e6, 2.2084e6);
  const variance = vec3f(4.3278e9, 9.3046e9, 6.6121e9);
  const fromXyz = mat3x3f(
    3.2404542, -0.9692660, 0.0556434,
    -1.5371385, 1.8760108, -0.2040259,
    -0.4985314, 0.0415560, 1.0572252);
  let phase = 2.0 * PI * 1e-9 * pathDifference;
  var xyz = height * sqrt(2.0 * PI * variance) * cos(center * phase + shift) * exp(-square(phase) * variance);
  xyz.x += 9.7470e-14 * sqrt(2.0 * PI * 4.5282e9) * cos(2.2399e6 * phase + shift.x) * exp(-square(phase) * 4.5282e9);
  return fromXyz * (xyz / 1.0685e-7);
}

// The head-on reflectance with which Schlick's formula gives the film's colour at this angle.
fn filmReflectance(baseReflectance: vec3f, ior: f32, thickness: f32, cosView: f32) -> vec3f {
  // A film that thins to nothing becomes air.
  let filmIor = mix(1.0, max(ior, 1.0), smoothstep(0.0, 0.03, thickness));
  let cosInside = sqrt(1.0 - (1.0 - square(cosView)) / square(filmIor));
  let root = sqrt(min(baseReflectance, vec3f(0.9999)));
  let baseIor = (1.0 + root) / (1.0 - root);
  let step = (baseIor - filmIor) / (baseIor + filmIor);
  let outer = schlickFresnel(vec3f(square((filmIor - 1.0) / (filmIor + 1.0))), 1.0, cosView);
  let inner = schlickFresnel(step * step, 1.0, cosInside);
  let shift = PI + select(vec3f(0.0), vec3f(PI), baseIor < vec3f(filmIor));

  let roundTrip = clamp(outer * inner, vec3f(1e-5), vec3f(0.9999));
  let returned = (1.0 - outer) * (1.0 - outer) * inner / (1.0 - roundTrip);
  var reflected = outer + returned;
  var amplitude = returned - (1.0 - outer);
  for (var order = 1.0; order < 2.5; order += 1.0) {
    amplitude *= sqrt(roundTrip);
    reflected += 2.0 * amplitude * fringeColor(order * 2.0 * filmIor * thickness * cosInside, order * shift);
  }
  let grazing = min(schlickFresnel(vec3f(0.0), 1.0, cosView), vec3f(0.999));
  return saturate((reflected - grazing) / (1.0 - grazing));
}
