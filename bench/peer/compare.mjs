// Runs Weft and three.js in turn on one adapter. See docs/performance.md for the method.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { PNG } from 'pngjs';
import { cubeFile } from './grade.mjs';
import { aliasingAndFlicker, lightingError, tracePaths } from './quality.mjs';
import { beside, jsonFrom, sceneFile, threeRun, weftRun } from './renderers.mjs';
import { SCENES, writeScene } from './scenes.mjs';
import { comparisonTable, passTable } from './table.mjs';

/**
 * @import { Figures, Job, Run } from './renderers.mjs'
 * @import { SceneResult } from './table.mjs'
 * @typedef {{ run: Run, figures: Figures }} Contender
 */

const USAGE =
  'usage: compare.mjs [--weft PROGRAM] [--scenes A,B] [--size WxH] [--frames N] [--seed N]\n' +
  '                   [--rounds N] [--starts N] [--no-quality] [--out FOLDER]';
const THREE_PATHS = ['default', 'bundle', 'instanced', 'batched', 'meshlet'];
/**
 * Paths that take long to run and cannot win: a draw for each of 10,000 objects, and merging
 * objects that share nothing.
 * @type {Record<string, string[]>}
 */
const HOPELESS = {
  city: ['default'],
  moving: ['default', 'bundle'],
  textured: ['instanced', 'batched', 'meshlet'],
};

class UsageError extends Error {}

/** @param {unknown} error */
const messageOf = (error) => (error instanceof Error ? error.message.trim() : String(error));

/** @param {Job} job @param {string} scene @param {string} name */
const stemOf = (job, scene, name) => join(job.out, 'pictures', `${scene}-${name}`);

/**
 * Lowers each first image time to the best of several starts, of which the timed run was the first.
 * That one may have filled the driver's shader cache, so all start twice; then only the best.
 * @param {Contender[]} contenders
 * @param {Job & { starts: number }} job
 */
async function restart(contenders, { size, starts }) {
  for (let start = 2; start <= starts; start++) {
    for (const { run, figures } of contenders) {
      const { firstImageMs } = await run({ size, frames: 1, warmup: 0 });
      figures.firstImageMs = Math.min(figures.firstImageMs, firstImageMs);
    }
    const best = Math.min(...contenders.map(({ figures }) => figures.firstImageMs));
    contenders = contenders.filter(({ figures }) => figures.firstImageMs === best);
  }
}

/**
 * Lowers the frame and CPU times to the best of several rounds, of which the timed run was the
 * first. A busy machine slows whole runs, so Weft and the paths that lead in either take turns.
 * @param {Contender} weft
 * @param {Contender[]} paths
 * @param {Job & { rounds: number }} job
 */
async function retime(weft, paths, { size, frames, rounds }) {
  /** @param {'frameMs' | 'cpuMs'} key */
  const leader = (key) => paths.reduce((a, b) => (b.figures[key] < a.figures[key] ? b : a));
  for (let round = 2; round <= rounds; round++) {
    for (const { run, figures } of new Set([weft, leader('frameMs'), leader('cpuMs')])) {
      const { frameMs, cpuMs, report } = await run({ size, frames, warmup: frames });
      if (frameMs < figures.frameMs) Object.assign(figures, { frameMs, report });
      figures.cpuMs = Math.min(figures.cpuMs, cpuMs);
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

/**
 * @param {Job & { rounds: number, starts: number }} job
 * @param {string} scene
 * @returns {Promise<SceneResult>}
 */
async function timeScene(job, scene) {
  const { size, frames } = job;
  /** @param {string} name */
  const pictureOf = (name) => `${stemOf(job, scene, name)}.png`;
  /** @param {Run} run @param {string} name */
  const time = async (run, name) => {
    const figures = await run({ size, frames, warmup: frames, picture: pictureOf(name) });
    console.error(`${scene}, ${name}: ${figures.frameMs.toFixed(2)} ms`);
    return { run, figures };
  };

  const weft = await time(weftRun(job, scene), 'weft');
  /** @type {Contender[]} */
  const paths = [];
  for (const path of THREE_PATHS.filter((name) => !HOPELESS[scene]?.includes(name))) {
    try {
      paths.push(await time(threeRun(job, scene, path), path));
    } catch (error) {
      console.error(`${scene}, ${path}: left out. ${messageOf(error)}`);
    }
  }
  if (paths.length === 0) throw new Error(`three.js could not draw ${scene} by any path`);
  requireSameAdapter(weft.figures.adapter, paths[0].figures.adapter);
  await retime(weft, paths, job);
  await restart([weft], job);
  await restart(paths, job);

  const three = paths.map(({ figures }) => figures).sort((a, b) => a.frameMs - b.frameMs);
  joinPictures(pictureOf('weft'), pictureOf(three[0].name), join(job.out, `${scene}.png`));
  return { scene, weft: weft.figures, three };
}

/** @param {Job} job @param {SceneResult} result Gets the errors. */
async function judgePictures(job, result) {
  const { scene } = result;
  /** @template T @param {(run: Run, stem: string) => Promise<T>} measure */
  const ofBoth = async (measure) => {
    const [weft, three] = await Promise.all([
      measure(weftRun(job, scene), stemOf(job, scene, 'weft')),
      measure(threeRun(job, scene, result.three[0].name), stemOf(job, scene, 'three')),
    ]);
    return { weft, three };
  };
  if (scene === 'studio') {
    const traced = tracePaths(job, scene);
    result.lightingError = await ofBoth((run, stem) => lightingError(run, stem, traced));
  }
  const { weft, three } = await ofBoth(aliasingAndFlicker);
  result.aliasing = { weft: weft.aliasing, three: three.aliasing };
  result.flicker = { weft: weft.flicker, three: three.flicker };
}

function readOptions() {
  try {
    return parseArgs({
      options: {
        weft: { type: 'string', default: beside('../../build/bin/weft') },
        out: { type: 'string', default: beside('../../build/peer') },
        scenes: { type: 'string', default: Object.keys(SCENES).join(',') },
        seed: { type: 'string', default: '2' },
        rounds: { type: 'string', default: '3' },
        starts: { type: 'string', default: '5' },
        size: { type: 'string' },
        frames: { type: 'string' },
        'no-quality': { type: 'boolean', default: false },
      },
    }).values;
  } catch (error) {
    throw new UsageError(messageOf(error));
  }
}

async function readJob() {
  const options = readOptions();
  const wanted = options.scenes.split(',');
  const known = Object.keys(SCENES);
  if (!wanted.every((scene) => known.includes(scene)))
    throw new UsageError(`--scenes: expected some of ${known.join(',')}`);
  for (const name of /** @type {const} */ (['seed', 'rounds', 'starts', 'frames']))
    if (!/^\d*$/.test(options[name] ?? '')) throw new UsageError(`--${name}: expected a count`);

  /** @type {{ adapters: { software: boolean }[] }} */
  const { adapters } = await jsonFrom(options.weft, ['adapters', '--json']);
  const isSoftware = adapters.every(({ software }) => software);
  return {
    weft: options.weft,
    out: resolve(options.out),
    scenes: known.filter((scene) => wanted.includes(scene)),
    seed: options.seed,
    rounds: Number(options.rounds),
    starts: Number(options.starts),
    size: options.size ?? (isSoftware ? '1280x720' : '1920x1080'),
    frames: Number(options.frames ?? (isSoftware ? 6 : 60)),
    quality: !options['no-quality'],
  };
}

/** Returns the tables. @param {Job} job @param {SceneResult[]} results All so far. */
function writeReport(job, results) {
  const { weft, three } = results[0];
  const heading =
    `Weft and ${three[0].report.renderer} on ${weft.adapter}: ` +
    `${job.size}, seed ${job.seed}, medians of ${job.frames} frames`;
  const text = `${heading}\n\n${comparisonTable(results)}\n\n${passTable(results)}\n`;
  writeFileSync(join(job.out, 'table.md'), text);
  writeFileSync(join(job.out, 'results.json'), JSON.stringify({ job, results }, null, 1));
  return text;
}

async function main() {
  const job = await readJob();
  for (const folder of ['pictures', 'scenes'])
    mkdirSync(join(job.out, folder), { recursive: true });
  writeFileSync(join(job.out, 'grade.cube'), cubeFile());
  /** @type {SceneResult[]} */
  const results = [];
  for (const scene of job.scenes) {
    writeScene(scene, job.seed, sceneFile(job, scene));
    results.push(await timeScene(job, scene));
    writeReport(job, results);
  }
  // Nothing is timed from here on, so all may run at once.
  if (job.quality) await Promise.all(results.map((result) => judgePictures(job, result)));
  console.log(`${writeReport(job, results)}\nPictures, with Weft on the left:`);
  for (const { scene } of results) console.log(`  ${join(job.out, `${scene}.png`)}`);
}

try {
  await main();
} catch (error) {
  const misused = error instanceof UsageError;
  console.error(`compare: ${messageOf(error)}${misused ? `\n${USAGE}` : ''}`);
  process.exitCode = misused ? 2 : 1;
}
