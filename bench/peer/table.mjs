// The comparison as Markdown tables, in the form that docs/performance.md uses.

/**
 * @import { Figures } from './renderers.mjs'
 * @typedef {{ weft: number, three: number }} Errors
 *
 * @typedef {object} SceneResult
 * @property {string} scene
 * @property {Figures} weft
 * @property {Figures[]} three The fastest path first.
 * @property {Errors} [aliasing]
 * @property {Errors} [flicker]
 * @property {Errors} [lightingError]
 */

/** The scenes of the geometric mean. */
const HEADLINE = ['studio', 'city', 'lights'];

/** @param {number} ms */
const digits = (ms) => (ms < 100 ? ms.toPrecision(3) : `${Math.round(ms)}`);
/** @param {number} ms */
const time = (ms) => `${digits(ms)} ms`;
/** @param {number} weft @param {number} three */
const speedUp = (weft, three) => `${(three / weft).toFixed(2)}×`;
/** @param {number} bytes */
const size = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;
/** @param {number} weft @param {number} three */
const share = (weft, three) => `${Math.round((100 * weft) / three)}%`;
/** @param {number[]} list */
const geometricMean = (list) => list.reduce((a, b) => a * b) ** (1 / list.length);

const FIGURES = /** @type {const} */ ([
  { key: 'frameMs', title: 'Frame time', text: time, ratio: speedUp },
  { key: 'cpuMs', title: 'CPU time', text: time, ratio: speedUp },
  { key: 'bytes', title: 'Per-frame memory', text: size, ratio: share },
  { key: 'firstImageMs', title: 'First image', text: time, ratio: speedUp },
]);

const ERRORS = /** @type {const} */ ([
  { key: 'aliasing', title: 'Aliasing' },
  { key: 'flicker', title: 'Flicker' },
  { key: 'lightingError', title: 'Error against path tracing' },
]);

/** @param {string[]} head @param {string[][]} rows */
function markdown(head, rows) {
  const widths = head.map((_, i) => Math.max(3, ...[head, ...rows].map((row) => row[i].length)));
  return [head, widths.map((width) => '-'.repeat(width)), ...rows]
    .map((row) => `| ${row.map((cell, i) => cell.padEnd(widths[i])).join(' | ')} |`)
    .join('\n');
}

/** @param {string} title @param {string[][]} rows */
const titled = (title, rows) => rows.map((row, i) => [i === 0 ? title : '', ...row]);

/** @param {SceneResult[]} results @param {(typeof FIGURES)[number]} figure */
function figureRows(results, { key, title, text, ratio }) {
  const rows = results.map(({ scene, weft, three }) => {
    const best = three.reduce((a, b) => (b[key] < a[key] ? b : a));
    return { scene, weft: weft[key], three: best[key], path: best.name };
  });
  const headline = rows.filter(({ scene }) => HEADLINE.includes(scene));
  if (key === 'frameMs' && headline.length === HEADLINE.length) {
    const weft = geometricMean(headline.map((row) => row.weft));
    const three = geometricMean(headline.map((row) => row.three));
    rows.splice(HEADLINE.length, 0, { scene: 'their geometric mean', weft, three, path: '' });
  }
  return titled(
    title,
    rows.map(({ scene, weft, three, path }) => [
      scene,
      text(weft),
      text(three),
      path,
      ratio(weft, three),
    ]),
  );
}

/** @param {SceneResult[]} results @param {(typeof ERRORS)[number]} error */
function errorRows(results, { key, title }) {
  const rows = results.flatMap((result) => {
    if (!result[key]) return [];
    const { weft, three } = result[key];
    const path = result.three[0].name;
    return [[result.scene, weft.toFixed(2), three.toFixed(2), path, share(weft, three)]];
  });
  return titled(title, rows);
}

/** @param {SceneResult[]} results */
export const comparisonTable = (results) =>
  markdown(
    ['Figure', 'Scene', 'Weft', 'three.js', 'Its best path', 'Ratio'],
    [
      ...FIGURES.flatMap((figure) => figureRows(results, figure)),
      ...ERRORS.flatMap((error) => errorRows(results, error)),
    ],
  );

/**
 * Weft's passes, in milliseconds. Those that differ only by a number, as a pyramid's levels do, are
 * summed. It is empty if the adapter has no timestamps.
 * @param {SceneResult[]} results
 */
export function passTable(results) {
  /** @type {Map<string, number[]>} */
  const times = new Map();
  results.forEach(({ weft: { report } }, column) => {
    const copy = { name: 'A bare fullscreen copy', gpu_ms: report.copy_ms };
    for (const { name, gpu_ms: ms } of report.copy_ms === null ? [] : [copy, ...report.passes]) {
      const pass = name.replace(/\s*\d+$/, '');
      const row = times.get(pass) ?? results.map(() => 0);
      row[column] += ms;
      times.set(pass, row);
    }
  });
  if (times.size === 0) return '';
  /** @param {number} ms */
  const cell = (ms) => (ms === 0 ? '' : ms.toFixed(results[0].weft.frameMs < 10 ? 3 : 1));
  return markdown(
    ['Pass, in ms', ...results.map(({ scene }) => scene)],
    [...times].map(([pass, row]) => [pass, ...row.map(cell)]),
  );
}
