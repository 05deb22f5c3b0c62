// The signals that need the material. Maps that none of them uses are compiled away.
#include "weft/color.wgsl"
#include "weft/surface_pass.wgsl"

fn shadeSurface(fragment: Fragment) -> Outputs {
  let surface = surfaceOf(fragment);
  var outputs: Outputs;
#if OUTPUT_sceneNormal
  outputs.sceneNormal = vec4f(surface.normal, 1.0);
#endif
#if OUTPUT_sceneRoughness
  outputs.sceneRoughness = vec4f(surface.roughness, surface.metallic, 0.0, 1.0);
#endif
#if OUTPUT_sceneAlbedo
  outputs.sceneAlbedo = vec4f(surface.baseColor, 1.0);
#endif
#if OUTPUT_sceneEmissive
  outputs.sceneEmissive = finiteColor(vec4f(surface.emissive * view.preExposure, 1.0));
#endif
  return outputs;
}
