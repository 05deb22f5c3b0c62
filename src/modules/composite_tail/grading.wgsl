// The adjustments on either side of the tone map.
#include "lut.wgsl"
#include "weft/color.wgsl"

struct Grade {
  mixer: mat4x4f,
  contrast: f32,
}

var<uniform> grade: Grade;
// The log2 of the values that a scene LUT has at 0 and at 1.
var<uniform> shaperStops: vec2f;

fn gradeScene(exposed: vec3f) -> vec3f {
  var color = exposed;
#if MIXER
  color = max((grade.mixer * vec4f(color, 0.0)).rgb, vec3f(0.0));
#endif
#if CONTRAST
  const grey = 0.18;
  let curve = grey * pow(max(color / grey, vec3f(1e-30)), vec3f(grade.contrast));
  color = select(vec3f(0.0), curve, color > vec3f(0.0));
#endif
#if SCENE_LUT
  let span = shaperStops.y - shaperStops.x;
  let inRange = clamp(color, vec3f(exp2(shaperStops.x)), vec3f(exp2(shaperStops.y)));
  let stops = shaperStops.x + span * lookUp((log2(inRange) - shaperStops.x) / span);
  // What lies outside the range is carried past the table, so a neutral one keeps black and suns.
  color = max(exp2(min(stops, vec3f(60.0))) + (color - inRange), vec3f(0.0));
#endif
  return color;
}

fn gradeToneMapped(color: vec3f) -> vec3f {
#if TONE_MAPPED_LUT
  return saturate(lookUp(color));
#elif DISPLAY_LUT
  return srgbToLinear(saturate(lookUp(linearToSrgb(color))));
#else
  return color;
#endif
}
