// Runs Weft and three.js in turn on one adapter. See docs/performance.md for the method.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { PNG } from 'pngjs';
import { readSetup } from './glb.mjs';
import { cubeFile, displayed } from './grade.mjs';
import { sub } from './shape.mjs';
import { comparisonTable } from './table.mjs';

/**
 * @import { Figures, SceneResult } from './table.mjs'
 * @typedef {{ weft: string, out: string, size: string, frames: string, seed: string }} Job
 * @typedef {(options: string[]) => Figures} Run Starts a renderer with these further options.
 */

const USAGE =
  'usage: compare.mjs [--weft PROGRAM] [--size WxH] [--frames N] [--seed N] [--out FOLDER]';
const THREE_PATHS = ['default', 'bundle', 'instanced', 'batched', 'meshlet'];
const STARTS = 5;

/** @param {string} path */
const beside = (path) => fileURLToPath(new URL(path, import.meta.url));

/** @param {string} program @param {string[]} args */
const outputOf = (program, args) =>
  execFileSync(program, args, { encoding: 'utf8', stdio: 'pipe' });

/** @param {unknown} error */
const messageOf = (error) => (error instanceof Error ? error.message.trim() : String(error));

/**
 * Weft's options for the work that three.mjs does on a scene.
 * @param {string} file
 * @param {string} lut
 */
function weftOptions(file, lut) {
  const { ambient, background, aoRadius, sway, shadow, eye } = readSetup(file);
  const settings = {
    background: displayed(background),
    'ao.enabled': true,
    'ao.radius': aoRadius,
    'ao.scale': 0.5,
    aa: 'taa',
    'bloom.enabled': true,
    'exposure.mode': 'manual',
    tonemap: 'aces',
    'lut.file': lut,
    'lut.domain': 'tonemapped',
    'shadows.enabled': shadow !== undefined,
    ...(shadow && {
      'shadows.size': shadow.mapSize,
      // As far as the far side of three.js's square.
      'shadows.distance': Math.hypot(...sub(shadow.centre, eye)) + shadow.halfExtent,
    }),
  };
  const sets = Object.entries(settings).flatMap(([key, value]) => ['--set', `${key}=${value}`]);
  return ['--env', ambient.join(','), '--sway', `${sway}`, ...sets];
}

/** @param {Job} job @param {string} file @returns {Run} */
function weftRun({ weft, size, out }, file) {
  const args = [
    'bench',
    file,
    '--json',
    '--size',
    size,
    ...weftOptions(file, join(out, 'grade.cube')),
  ];
  return (options) => {
    const report = JSON.parse(outputOf(weft, [...args, ...options]));
    const { adapter, frame_ms: frameMs, cpu_ms: cpuMs, first_image_ms: firstImageMs } = report;
    return {
      name: 'weft',
      adapter,
      frameMs,
      cpuMs,
      firstImageMs,
      bytes: report.target_bytes,
      report,
    };
  };
}

/** @param {Job} job @param {string} file @param {string} path @returns {Run} */
function threeRun({ size }, file, path) {
  const args = [
    beside('three.mjs'),
    file,
    '--size',
    size,
    '--path',
    path,
    '--shadow',
    'cached',
    '--ao',
    'mrt',
  ];
  return (options) => {
    const report = JSON.parse(outputOf(process.execPath, [...args, ...options]));
    const { adapter, frameMs, cpuMs, firstImageMs } = report;
    return {
      name: path,
      adapter,
      frameMs,
      cpuMs,
      firstImageMs,
      bytes: report.textureBytes,
      report,
    };
  };
}

/**
 * Lowers each first image time to the best of several starts, of which the timed run was the first.
 * That one may have filled the driver's shader cache; a contender still far behind after the second
 * cannot be the best, and is not started again.
 * @param {{ run: Run, figures: Figures }[]} contenders
 */
function restart(contenders) {
  for (let start = 2; start <= STARTS; start++) {
    for (const { run, figures } of contenders) {
      const best = Math.min(...contenders.map((other) => other.figures.firstImageMs));
      if (start > 2 && figures.firstImageMs > 1.25 * best) continue;
      const { firstImageMs } = run(['--frames', '1', '--warmup', '0']);
      figures.firstImageMs = Math.min(figures.firstImageMs, firstImageMs);
    }
  }
}

/** @param {string} left @param {string} right @param {string} joined */
function joinPictures(left, right, joined) {
  const pictures = [left, right].map((file) => PNG.sync.read(readFileSync(file)));
  const { width, height } = pictures[0];
  const both = new PNG({ width: 2 * width, height });
  pictures.forEach((picture, i) => PNG.bitblt(picture, both, 0, 0, width, height, i * width, 0));
  writeFileSync(joined, PNG.sync.write(both, { filterType: 4, deflateLevel: 3 }));
}

/** @param {string} weft @param {string} three */
function requireSameAdapter(weft, three) {
  // Dawn spells a name in lower case, with hyphens.
  const [a, b] = [weft, three].map((name) => name.toLowerCase().replace(/[^a-z0-9]/g, ''));
  if (a !== b)
    throw new Error(
      `Weft ran on ${weft} and three.js on ${three}; name one driver in VK_DRIVER_FILES`,
    );
}

/** @param {Job} job @param {string} scene @returns {SceneResult} */
function compareOn(job, scene) {
  const file = join(job.out, 'scenes', `${scene}.glb`);
  /** @param {string} name */
  const picture = (name) => join(job.out, 'pictures', `${scene}-${name}.png`);
  /** @param {Run} run @param {string[]} saving */
  const time = (run, saving) => {
    const figures = run(['--frames', job.frames, '--warmup', job.frames, ...saving]);
    console.error(`${scene}, ${figures.name}: ${figures.frameMs.toFixed(2)} ms`);
    return { run, figures };
  };

  const weft = time(weftRun(job, file), ['-o', picture('weft')]);
  const paths = THREE_PATHS.flatMap((path) => {
    try {
      return [time(threeRun(job, file, path), ['--out', picture(path)])];
    } catch (error) {
      console.error(`${scene}, ${path}: left out. ${messageOf(error)}`);
      return [];
    }
  });
  if (paths.length === 0) throw new Error(`three.js could not draw ${scene} by any path`);
  requireSameAdapter(weft.figures.adapter, paths[0].figures.adapter);
  restart([weft]);
  restart(paths);

  const three = paths.map(({ figures }) => figures).sort((a, b) => a.frameMs - b.frameMs);
  joinPictures(picture('weft'), picture(three[0].name), join(job.out, `${scene}.png`));
  return { scene, weft: weft.figures, three };
}

/** @returns {Job} */
function readJob() {
  const { values } = parseArgs({
    options: {
      weft: { type: 'string', default: beside('../../build/bin/weft') },
      out: { type: 'string', default: beside('../../build/peer') },
      seed: { type: 'string', default: '2' },
      size: { type: 'string' },
      frames: { type: 'string' },
    },
  });
  /** @type {{ adapters: { software: boolean }[] }} */
  const { adapters } = JSON.parse(outputOf(values.weft, ['adapters', '--json']));
  const sizing = adapters.every(({ software }) => software)
    ? { size: '1280x720', frames: '6' }
    : { size: '1920x1080', frames: '60' };
  return { ...sizing, ...values, out: resolve(values.out) };
}

function main() {
  const job = readJob();
  mkdirSync(join(job.out, 'pictures'), { recursive: true });
  writeFileSync(join(job.out, 'grade.cube'), cubeFile());
  const made = outputOf(process.execPath, [
    beside('make-scenes.mjs'),
    join(job.out, 'scenes'),
    '--seed',
    job.seed,
  ]);
  const results = made
    .trim()
    .split('\n')
    .map((line) => compareOn(job, JSON.parse(line).scene));

  const { weft, three } = results[0];
  const heading =
    `Weft and ${three[0].report.renderer} on ${weft.adapter}: ` +
    `${job.size}, seed ${job.seed}, medians of ${job.frames} frames`;
  const text = `${heading}\n\n${comparisonTable(results)}\n`;
  writeFileSync(join(job.out, 'table.md'), text);
  writeFileSync(join(job.out, 'results.json'), JSON.stringify({ job, results }, null, 1));
  console.log(`${text}\nPictures, with Weft on the left:`);
  for (const { scene } of results) console.log(`  ${join(job.out, `${scene}.png`)}`);
}

try {
  main();
} catch (error) {
  const misused =
    error instanceof TypeError && 'code' in error && /^ERR_PARSE_ARGS/.test(`${error.code}`);
  console.error(`compare: ${messageOf(error)}${misused ? `\n${USAGE}` : ''}`);
  process.exitCode = misused ? 2 : 1;
}
