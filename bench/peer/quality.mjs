// Measures a renderer's real-time frame against pictures that are closer to the truth.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PNG } from 'pngjs';
import { readSetup } from './glb.mjs';
import { decode, encode, graded } from './grade.mjs';
import { jsonFrom, sceneFile } from './renderers.mjs';

/**
 * @import { Job, Run } from './renderers.mjs'
 * @typedef {ArrayLike<number>} Light Displayed linear RGB, pixel by pixel.
 */

const WIDTH = 640;
const HEIGHT = 360;
/** Along each axis: of the supersampled picture, and of pixels for each path-traced one. */
const FACTOR = 4;
/** The one that is measured. By then TAA has forgotten its start. */
const FRAME = 32;
const PATHS_FOR_A_PIXEL = 128;

const LINEAR = Array.from({ length: 256 }, (_, steps) => decode(steps));

/** Averages squares of `factor` pixels a side. @param {string} file @param {number} factor */
function readLight(file, factor) {
  const { width, height, data } = PNG.sync.read(readFileSync(file));
  const light = new Float64Array((3 * width * height) / factor ** 2);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const to = 3 * (Math.floor(y / factor) * (width / factor) + Math.floor(x / factor));
      for (let c = 0; c < 3; c++)
        light[to + c] += LINEAR[data[4 * (y * width + x) + c]] / factor ** 2;
    }
  }
  return light;
}

/** In 8-bit sRGB steps. @param {Light} a @param {Light} b */
const errorsOf = (a, b) => Float64Array.from(a, (value, i) => encode(value) - encode(b[i]));

/** @param {Float64Array} values */
const rootMeanSquare = (values) =>
  Math.sqrt(values.reduce((sum, value) => sum + value ** 2, 0) / values.length);

/** @param {number} frame */
const realTime = (frame) => ({ size: `${WIDTH}x${HEIGHT}`, warmup: frame - 1, frames: 1 });

/**
 * Against the same instant, supersampled. AO and bloom are off, since they change with the size.
 * @param {Run} run
 * @param {string} stem Of the pictures' files.
 * @param {number} frame
 */
async function samplingErrors(run, stem, frame) {
  const [moving, supersampled] = [`${stem}-taa-${frame}.png`, `${stem}-supersampled-${frame}.png`];
  await run({ ...realTime(frame), effects: ['traa'], picture: moving });
  await run({
    size: `${FACTOR * WIDTH}x${FACTOR * HEIGHT}`,
    time: (frame - 1) / 60,
    warmup: 0,
    frames: 1,
    effects: [],
    picture: supersampled,
  });
  return errorsOf(readLight(moving, 1), readLight(supersampled, FACTOR));
}

/**
 * The error of one frame, and how much it differs from that of the frame before.
 * @param {Run} run
 * @param {string} stem
 */
export async function aliasingAndFlicker(run, stem) {
  const before = await samplingErrors(run, stem, FRAME - 1);
  const errors = await samplingErrors(run, stem, FRAME);
  const changes = errors.map((error, i) => error - before[i]);
  return { aliasing: rootMeanSquare(errors), flicker: rootMeanSquare(changes) };
}

/** The measured frame by the tests' path tracer. @param {Job} job @param {string} scene */
export async function tracePaths(job, scene) {
  const file = sceneFile(job, scene);
  const { ambient, sway } = readSetup(file);
  /** @type {number[][]} */
  const pixels = await jsonFrom(join(dirname(job.weft), 'path_trace'), [
    file,
    `${WIDTH / FACTOR}x${HEIGHT / FACTOR}`,
    `${PATHS_FOR_A_PIXEL}`,
    ambient.join(','),
    `${sway * Math.sin(FRAME / 60)},0,0`,
  ]);
  return pixels.flatMap(graded);
}

/**
 * Without bloom, which the path tracer lacks.
 * @param {Run} run
 * @param {string} stem
 * @param {Promise<Light>} traced
 */
export async function lightingError(run, stem, traced) {
  const picture = `${stem}-lit.png`;
  const [light] = await Promise.all([
    traced,
    run({ ...realTime(FRAME), effects: ['ao', 'traa'], picture }),
  ]);
  return rootMeanSquare(errorsOf(readLight(picture, FACTOR), light));
}
