#include "weft/lighting.wgsl"
#include "weft/surface_pass.wgsl"

fn shadeSurface(fragment: Fragment) -> Outputs {
  let surface = surfaceOf(fragment);
  // Matte white shows how much light arrives, which is then rounded to a whole stop.
  var white = surface;
  white.baseColor = vec3f(1.0);
  white.metallic = 0.0;
  white.specular = 0.0;
  white.emissive = vec3f(0.0);
  let light = shade(fragment, white).rgb;
  let level = max(luminance(light), 1e-6);
  let banded = light * exp2(round(log2(level))) / level;
  return Outputs(finiteColor(vec4f(surface.baseColor * banded + surface.emissive * view.preExposure, 1.0)));
}
