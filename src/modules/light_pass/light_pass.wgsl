#include "weft/lighting.wgsl"
#include "weft/surface_pass.wgsl"

fn shadeSurface(fragment: Fragment) -> Outputs {
  let shaded = shadeInParts(fragment, surfaceOf(fragment));
  var outputs: Outputs;
  outputs.sceneColor = shaded.color;
#if OUTPUT_sceneDiffuse
  outputs.sceneDiffuse = shaded.diffuse;
#endif
  return outputs;
}
