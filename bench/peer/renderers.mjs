// Starts each renderer on the same work, and reads its report.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { readSetup } from './glb.mjs';
import { displayed } from './grade.mjs';
import { sub } from './shape.mjs';

/**
 * @typedef {object} Job
 * @property {string} weft The program.
 * @property {string} out
 * @property {string} size
 * @property {number} frames
 * @property {string} seed
 *
 * @typedef {object} Work One process's part.
 * @property {string} size
 * @property {number} frames
 * @property {number} warmup
 * @property {('ao' | 'traa' | 'bloom')[]} [effects] All, unless it is given.
 * @property {number} [time] Of the first frame, in seconds.
 * @property {string} [picture] Gets the last frame.
 *
 * @typedef {object} Figures
 * @property {string} name "weft", or a path of three.mjs.
 * @property {string} adapter
 * @property {number} frameMs
 * @property {number} cpuMs
 * @property {number} firstImageMs
 * @property {number} bytes
 * @property {Record<string, any>} report All that the run printed.
 *
 * @typedef {(work: Work) => Promise<Figures>} Run
 */

/** @type {NonNullable<Work['effects']>} */
const ALL_EFFECTS = ['ao', 'traa', 'bloom'];

/** @param {string} path */
export const beside = (path) => fileURLToPath(new URL(path, import.meta.url));

/** @param {Job} job @param {string} scene */
export const sceneFile = (job, scene) => join(job.out, 'scenes', `${scene}.glb`);

/** @param {string} program @param {string[]} args */
export const jsonFrom = async (program, args) =>
  JSON.parse((await promisify(execFile)(program, args, { maxBuffer: 2 ** 26 })).stdout);

/** @param {Record<string, string | number | undefined>} options */
const flags = (options) =>
  Object.entries(options).flatMap(([name, value]) =>
    value === undefined ? [] : [`--${name}`, `${value}`],
  );

/** @param {Job} job @param {string} scene @returns {Run} */
export function weftRun(job, scene) {
  const file = sceneFile(job, scene);
  const { ambient, background, aoRadius, sway, shadow, eye } = readSetup(file);
  return async ({ size, frames, warmup, time, picture, effects = ALL_EFFECTS }) => {
    const settings = {
      background: displayed(background),
      'ao.enabled': effects.includes('ao'),
      'ao.radius': aoRadius,
      'ao.scale': 0.5,
      aa: effects.includes('traa') ? 'taa' : 'none',
      'bloom.enabled': effects.includes('bloom'),
      // Detail levels are then made during the warm-up, and not beside timed frames.
      'detail.wait': warmup > 0,
      'exposure.mode': 'manual',
      tonemap: 'aces',
      'lut.file': join(job.out, 'grade.cube'),
      'lut.domain': 'tonemapped',
      'shadows.enabled': shadow !== undefined,
      ...(shadow && {
        'shadows.size': shadow.mapSize,
        // As far as the far side of three.js's square.
        'shadows.distance': Math.hypot(...sub(shadow.centre, eye)) + shadow.halfExtent,
      }),
    };
    const report = await jsonFrom(job.weft, [
      ...['bench', file, '--json'],
      ...flags({ size, frames, warmup, time, sway, env: ambient.join(','), output: picture }),
      ...Object.entries(settings).flatMap(([key, value]) => ['--set', `${key}=${value}`]),
    ]);
    const { adapter, frame_ms: frameMs, cpu_ms: cpuMs, first_image_ms: firstImageMs } = report;
    const bytes = report.target_bytes;
    return { name: 'weft', adapter, frameMs, cpuMs, firstImageMs, bytes, report };
  };
}

/** @param {Job} job @param {string} scene @param {string} path @returns {Run} */
export function threeRun(job, scene, path) {
  return async ({ size, frames, warmup, time, picture, effects = ALL_EFFECTS }) => {
    // A light cluster that covers too much of a small picture overflows, and loses lights.
    const tile = Math.min(32, Math.ceil(parseInt(size) / 40));
    const report = await jsonFrom(process.execPath, [
      ...[beside('three.mjs'), sceneFile(job, scene)],
      ...flags({ size, frames, warmup, time, path, out: picture }),
      ...flags({ post: [...effects, 'lut'].join(','), shadow: 'cached', ao: 'mrt' }),
      ...flags({ clusters: `${tile},24,64` }),
    ]);
    const { adapter, frameMs, cpuMs, firstImageMs } = report;
    const bytes = report.textureBytes;
    return { name: path, adapter, frameMs, cpuMs, firstImageMs, bytes, report };
  };
}
