// The comparison as a Markdown table, aligned for a terminal.

/**
 * @typedef {object} Figures
 * @property {string} name "weft", or a path of three.mjs.
 * @property {string} adapter
 * @property {number} frameMs
 * @property {number} cpuMs
 * @property {number} firstImageMs
 * @property {number} bytes
 * @property {Record<string, unknown>} report All that the timed run printed.
 *
 * @typedef {{ scene: string, weft: Figures, three: Figures[] }} SceneResult
 */

/** @param {number} ms */
const time = (ms) => `${ms < 100 ? ms.toPrecision(3) : Math.round(ms)} ms`;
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

/** @param {SceneResult[]} results @param {(typeof FIGURES)[number]} figure */
function rowsOf(results, { key, title, text, ratio }) {
  const rows = results.map(({ scene, weft, three }) => {
    const best = three.reduce((a, b) => (b[key] < a[key] ? b : a));
    return { scene, weft: weft[key], three: best[key], path: best.name };
  });
  if (key === 'frameMs') {
    const weft = geometricMean(rows.map((row) => row.weft));
    const three = geometricMean(rows.map((row) => row.three));
    rows.push({ scene: 'geometric mean', weft, three, path: '' });
  }
  return rows.map(({ scene, weft, three, path }, i) => [
    i === 0 ? title : '',
    scene,
    text(weft),
    text(three),
    path,
    ratio(weft, three),
  ]);
}

/** @param {SceneResult[]} results */
export function comparisonTable(results) {
  const head = ['Figure', 'Scene', 'Weft', 'three.js', 'Its best path', 'Ratio'];
  const rows = FIGURES.flatMap((figure) => rowsOf(results, figure));
  const widths = head.map((_, i) => Math.max(...[head, ...rows].map((row) => row[i].length)));
  return [head, widths.map((width) => '-'.repeat(width)), ...rows]
    .map((row) => `| ${row.map((cell, i) => cell.padEnd(widths[i])).join(' | ')} |`)
    .join('\n');
}
