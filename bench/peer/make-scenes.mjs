// Writes every benchmark scene as a .glb, and prints its counts.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { SCENES, writeScene } from './scenes.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seed: { type: 'string', default: '1' } },
});
if (positionals.length !== 1 || !/^\d+$/.test(values.seed)) {
  console.error('usage: make-scenes.mjs OUTDIR [--seed N]');
  process.exit(2);
}

mkdirSync(positionals[0], { recursive: true });
for (const scene of Object.keys(SCENES)) {
  const counts = writeScene(scene, values.seed, join(positionals[0], `${scene}.glb`));
  console.log(JSON.stringify({ scene, ...counts }));
}
