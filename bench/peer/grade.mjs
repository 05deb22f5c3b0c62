// The colour transform that both renderers apply: ACES, a LUT, then sRGB.
export const LUT_SIZE = 33;

/**
 * A mild warm grade over tone-mapped linear colour.
 * @param {number[]} colour
 */
const grade = ([r, g, b]) => [r ** 0.95, g, 0.95 * b ** 1.05];

/**
 * Red varies fastest, as in both a 3D texture and a .cube file.
 * @param {number} index
 */
export const lutEntry = (index) =>
  grade(
    [1, LUT_SIZE, LUT_SIZE ** 2].map(
      (step) => (Math.floor(index / step) % LUT_SIZE) / (LUT_SIZE - 1),
    ),
  );

export function cubeFile() {
  const rows = Array.from({ length: LUT_SIZE ** 3 }, (_, i) =>
    lutEntry(i)
      .map((x) => x.toFixed(6))
      .join(' '),
  );
  return `LUT_3D_SIZE ${LUT_SIZE}\n${rows.join('\n')}\n`;
}

/**
 * Stephen Hill's fit, with three.js's exposure.
 * @param {number[]} radiance
 */
function aces(radiance) {
  /** @param {number[][]} rows @param {number[]} v */
  const times = (rows, v) => rows.map(([a, b, c]) => a * v[0] + b * v[1] + c * v[2]);
  const toAces = [
    [0.59719, 0.35458, 0.04823],
    [0.076, 0.90834, 0.01566],
    [0.0284, 0.13383, 0.83777],
  ];
  const toDisplay = [
    [1.60475, -0.53108, -0.07367],
    [-0.10208, 1.10813, -0.00605],
    [-0.00327, -0.07276, 1.07602],
  ];
  const curved = times(toAces, radiance)
    .map((x) => x / 0.6)
    .map((v) => (v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.432951) + 0.238081));
  return times(toDisplay, curved).map((x) => Math.min(Math.max(x, 0), 1));
}

/** The linear light that a radiance is displayed as. @param {number[]} radiance */
export const graded = (radiance) => grade(aces(radiance));

/** From linear light to sRGB, in steps from 0 to 255. @param {number} x */
export const encode = (x) => 255 * (x <= 0.0031308 ? 12.92 * x : 1.055 * x ** (1 / 2.4) - 0.055);

/** @param {number} steps */
export const decode = (steps) =>
  steps <= 10 ? steps / 255 / 12.92 : ((steps / 255 + 0.055) / 1.055) ** 2.4;

/**
 * The #rrggbb that a radiance ends as. three.js takes its background before the transform, and
 * Weft after it.
 * @param {number[]} radiance
 */
export const displayed = (radiance) =>
  `#${Buffer.from(graded(radiance).map((x) => Math.round(encode(x)))).toString('hex')}`;
