#include "weft/lighting.wgsl"
#include "weft/surface_pass.wgsl"

fn shadeSurface(fragment: Fragment) -> Outputs {
  let shaded = shadeInParts(fragment, surfaceOf(fragment));
  var outputs: Outputs;
  outputs.sceneColor = shaded.color;
#if OUTPUT_sceneDiffuse
  outputs.sceneDiffuse = vec4f(shaded.diffuse, 1.0);
#endif
  return outputs;
}
