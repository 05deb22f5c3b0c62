// Each takes exposed, scene-linear Rec. 709 to display-linear values from 0 to 1.
#include "weft/math.wgsl"

// Khronos PBR Neutral: base colours come through unchanged, and only highlights are compressed.
fn neutralToneMap(scene: vec3f) -> vec3f {
  const reflectance = 0.04;
  const knee = 0.8 - reflectance;
  const desaturation = 0.15;
  let least = min(scene.r, min(scene.g, scene.b));
  let toe = least - square(least) / (4.0 * reflectance);
  let color = scene - select(reflectance, toe, least < 2.0 * reflectance);
  let peak = max(maxOf(color), knee);
  let compressed = 1.0 - square(1.0 - knee) / (peak + 1.0 - 2.0 * knee);
  let colorfulness = 1.0 / (desaturation * (peak - compressed) + 1.0);
  return mix(vec3f(compressed), color * (compressed / peak), colorfulness);
}

// Troy Sobotka's AgX, with Benjamin Wrensch's polynomial for its sigmoid.
fn agxToneMap(scene: vec3f) -> vec3f {
  const inset = mat3x3f(
    0.842479062253094, 0.0423282422610123, 0.0423756549057051,
    0.0784335999999992, 0.878468636469772, 0.0784336,
    0.0792237451477643, 0.0791661274605434, 0.879142973793104);
  const outset = mat3x3f(
    1.19687900512017, -0.0528968517574562, -0.0529716355144438,
    -0.0980208811401368, 1.15190312990417, -0.0980434501171241,
    -0.0990297440797205, -0.0989611768448433, 1.15107367264116);
  const darkest = -12.47393;
  const brightest = 4.026069;
  let x = saturate((log2(max(inset * scene, vec3f(1e-10))) - darkest) / (brightest - darkest));
  let curve = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x
    - 0.00232;
  return saturate(pow(max(outset * curve, vec3f(1e-10)), vec3f(2.2)));
}

// Stephen Hill's fit of the ACES rendering and sRGB output transforms. ACES is made for a dark
// cinema, so the scene is brightened by 1 / 0.6 first, as three.js does.
fn acesToneMap(scene: vec3f) -> vec3f {
  const toAces = mat3x3f(
    0.59719, 0.07600, 0.02840,
    0.35458, 0.90834, 0.13383,
    0.04823, 0.01566, 0.83777);
  const toDisplay = mat3x3f(
    1.60475, -0.10208, -0.00327,
    -0.53108, 1.10813, -0.07276,
    -0.07367, -0.00605, 1.07602);
  let v = toAces * min(scene * (1.0 / 0.6), vec3f(1e9));
  let curve = (v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.4329510) + 0.238081);
  return saturate(toDisplay * curve);
}

fn reinhardToneMap(scene: vec3f) -> vec3f {
  return scene / (1.0 + scene);
}
