// The benchmark scenes. The same seed gives the same bytes.
import { Glb } from './glb.mjs';
import { Shape, unit } from './shape.mjs';

/**
 * @import { Extras } from './glb.mjs'
 * @typedef {(glb: Glb, rand: ReturnType<typeof random>) => Extras} Builder
 */

const { PI, sin, cos, floor } = Math;

/**
 * Uniform numbers in [lo, hi) from a 64-bit linear congruential generator.
 * @param {string} seed
 */
function random(seed) {
  let state = BigInt(seed);
  const next = (lo = 0, hi = 1) => {
    state = BigInt.asUintN(64, state * 6364136223846793005n + 1442695040888963407n);
    return lo + ((hi - lo) * Number(state >> 32n)) / 2 ** 32;
  };
  for (let i = 0; i < 4; i++) next();
  return next;
}

/** @param {number} h @param {number} saturation @param {number} value */
const hue = (h, saturation, value) =>
  [0, 1 / 3, 2 / 3].map((k) => value * (1 - saturation * (0.5 - 0.5 * cos(2 * PI * (h - k)))) ** 2);

/** @type {Builder} */
function studio(glb, rand) {
  glb.ground(60, [0.45, 0.44, 0.42], 0.8);
  const walls = new Shape().box(0, 0, -7, 40, 9, 0.4);
  for (let i = -8; i <= 8; i++) walls.box(i * 2, 0, -6.5, 0.5, 9, 0.7);
  glb.place(glb.mesh(walls, glb.material([0.5, 0.5, 0.52], 0, 0.9)), [0, 0, 0]);
  for (let i = 0; i < 48; i++) {
    const shape = new Shape(),
      plinth = rand(0.1, 0.7),
      radius = rand(0.4, 0.6);
    shape.box(0, 0, 0, 0.9, plinth, 0.9);
    if (i % 3 === 0) shape.ring(plinth + 0.2, radius, 0.17, 86, 24, floor(rand(2, 6)));
    else
      shape.ball(plinth + radius * 0.95, radius, 64, 32, floor(rand(4, 9)), i % 3 === 1 ? 0 : 0.18);
    const glows = i % 11 === 5;
    const material = glb.material(
      hue(rand(), 0.8, glows ? 1 : 0.8),
      i % 5 === 0 ? 1 : 0,
      rand(0.25, 0.8),
      glows ? 6 : 0,
    );
    const position = [
      ((i % 8) - 3.5) * 1.6 + rand(-0.2, 0.2),
      0,
      (floor(i / 8) - 3) * 1.6 + rand(-0.2, 0.2),
    ];
    glb.place(glb.mesh(shape, material), position, rand(0, PI));
  }
  glb.sun([-0.55, -0.7, -0.45]);
  glb.camera([1.5, 4.2, 8.5], [0, 0.6, -1], 0.8, 0.5, 80);
  return {
    background: [0.3, 0.4, 0.6],
    ambient: [0.25, 0.28, 0.35],
    aoRadius: 0.5,
    sway: 0.4,
    shadow: { centre: [0, 0, -2], halfExtent: 16, mapSize: 2048 },
  };
}

/** @type {Builder} */
function city(glb, rand) {
  glb.ground(1600, [0.12, 0.12, 0.13], 0.9);
  /** @param {number} count @param {(_: unknown, index: number) => number} make */
  const palette = (count, make) => Array.from({ length: count }, make);
  const facades = palette(33, () =>
    glb.material(hue(rand(), 0.25, rand(0.35, 0.8)), 0, rand(0.5, 0.9)),
  );
  const paints = palette(8, () => glb.material(hue(rand(), 0.85, 0.7), 0.3, 0.35));
  const leaves = palette(4, () => glb.material(hue(rand(0.25, 0.36), 0.75, 0.3), 0, 0.9));
  const glows = palette(4, () => glb.material(hue(rand(), 0.6, 1), 0, 0.5, 6));
  /** @param {number} count @param {number[]} materials @param {(shape: Shape) => Shape} make */
  const meshes = (count, materials, make) =>
    palette(count, (_, i) => glb.mesh(make(new Shape()), materials[i % materials.length]));
  const buildings = meshes(139, facades, (shape) => {
    const floors = floor(rand(4, 15)),
      width = rand(10, 12),
      depth = rand(10, 12);
    shape
      .box(0, 0, 0, width, floors * 3.2, depth)
      .box(rand(-2, 2), floors * 3.2, rand(-2, 2), 4, 2.5, 4);
    for (let f = 1; f <= floors; f++) shape.box(0, f * 3.2 - 0.4, 0, width + 0.8, 0.5, depth + 0.8);
    for (const k of [-0.35, 0, 0.35]) {
      shape
        .box(k * width, 0, 0, 0.6, floors * 3.2, depth + 0.5)
        .box(0, 0, k * depth, width + 0.5, floors * 3.2, 0.6);
    }
    return shape;
  });
  const cars = meshes(24, paints, (shape) => {
    const length = rand(3.6, 4.8);
    shape
      .box(0, 0.3, 0, 1.8, 0.6, length)
      .box(0, 0.9, rand(-0.3, 0.3), 1.6, rand(0.45, 0.8), length / 2);
    for (const x of [-0.85, 0.85])
      for (const z of [-0.3, 0.3]) shape.box(x, 0, z * length, 0.25, 0.6, 0.6);
    return shape;
  });
  const trees = meshes(24, leaves, (shape) =>
    shape.box(0, 0, 0, 0.3, 3, 0.3).ball(rand(3.6, 4.2), rand(1.2, 1.7), 15, 8, 5, 0.15),
  );
  const lamps = meshes(12, glows, (shape) =>
    shape.box(0, 0, 0, 0.06, 4, 0.06).ball(4.2, rand(0.25, 0.4), 10, 6),
  );
  /** @param {number[]} list */
  const pick = (list) => list[floor(rand(0, list.length))];

  // 25 x 25 blocks of 16 objects; the ground takes the place of the very last one.
  for (let block = 0; block < 625; block++) {
    const x = ((block % 25) - 12) * 56,
      z = (floor(block / 25) - 12) * 56;
    for (let i = 0; i < 9; i++) {
      glb.place(
        pick(buildings),
        [x + ((i % 3) - 1) * 13.5, 0, z + (floor(i / 3) - 1) * 13.5],
        (floor(rand(0, 4)) * PI) / 2,
      );
    }
    for (const side of [-1, 1]) {
      glb.place(pick(cars), [x + side * 24.5, 0, z + rand(-18, 18)]);
      glb.place(pick(trees), [x + side * 22, 0, z + rand(-18, 18)], rand(0, PI), rand(0.85, 1.2));
      glb.place(pick(lamps), [x + side * 22.5, 0, z + side * 12]);
    }
    if (block < 624) glb.place(pick(cars), [x + rand(-18, 18), 0, z + 24.5], PI / 2);
  }
  glb.sun([-0.3, -0.75, -0.6]);
  glb.camera([28, 1.8, 590], [20, 9, 520], 1.0, 0.5, 1600);
  return {
    background: [0.35, 0.5, 0.8],
    ambient: [0.25, 0.28, 0.35],
    aoRadius: 1.5,
    sway: 1,
    shadow: { centre: [28, 0, 470], halfExtent: 150, mapSize: 2048 },
  };
}

/** @type {Builder} */
function lights(glb, rand) {
  glb.ground(120, [0.5, 0.5, 0.5], 0.55);
  const materials = Array.from({ length: 20 }, (_, i) =>
    i === 0
      ? glb.material([1, 0.7, 0.4], 0, 0.5, 4)
      : glb.material(hue(rand(), 0.2, 0.75), i % 6 === 0 ? 1 : 0, rand(0.3, 0.8)),
  );
  const meshes = materials.map((material, i) => {
    const shape = new Shape(),
      height = rand(0.3, 1.8);
    if (i % 3 === 0) shape.ball(0.55, i === 0 ? 0.3 : 0.6, 24, 12).box(0, 0, 0, 0.3, 0.3, 0.3);
    else if (i % 3 === 1) shape.box(0, 0, 0, 0.8, height, 0.8).ball(height + 0.35, 0.4, 16, 8);
    else shape.ring(0.3, 0.55, 0.2, 24, 10, 3);
    return glb.mesh(shape, material);
  });
  /** @param {number} i @param {number} columns @param {number} rows */
  const cell = (i, columns, rows) => [
    (((i % columns) + rand(0.2, 0.8)) / columns - 0.5) * 64,
    ((floor(i / columns) + rand(0.2, 0.8)) / rows - 0.5) * 48,
  ];
  for (let i = 0; i < 499; i++) {
    const [x, z] = cell(i, 25, 20);
    glb.place(meshes[floor(rand(0, meshes.length))], [x, 0, z], rand(0, PI), rand(0.8, 1.2));
  }
  for (let i = 0; i < 1024; i++) {
    const [x, z] = cell(i, 32, 32);
    glb.light(
      { type: 'point', color: hue(rand(), 1, 1), intensity: rand(1.5, 4), range: rand(3, 4) },
      { translation: [x, rand(0.7, 2.2), z] },
    );
  }
  glb.camera([0, 22, 27], [0, 0, 4], 0.8, 5, 100);
  return {
    background: [0.005, 0.006, 0.012],
    ambient: [0.02, 0.02, 0.03],
    aoRadius: 0.8,
    sway: 0.8,
  };
}

/** Every object circles, bobs and turns. @type {Builder} */
function moving(glb, rand) {
  glb.ground(400, [0.4, 0.4, 0.38], 0.8);
  const meshes = Array.from({ length: 20 }, (_, i) => {
    const shape = new Shape();
    if (i % 4 === 0) shape.box(0, -0.25, 0, rand(0.3, 0.7), 0.5, rand(0.3, 0.7));
    else if (i % 4 === 1) shape.box(0, -0.1, 0, 0.8, 0.2, 0.2).box(0, -0.4, 0, 0.22, 0.8, 0.22);
    else if (i % 4 === 2) shape.ball(0, rand(0.25, 0.4), 8, 4);
    else shape.ring(0, rand(0.25, 0.35), 0.1, 10, 5);
    const glows = i === 18;
    return glb.mesh(shape, glb.material(hue(rand(), 0.8, 0.8), 0, rand(0.3, 0.8), glows ? 4 : 0));
  });
  /** @param {(angle: number) => number[]} key */
  const loop = (key) => glb.track(Array.from({ length: 13 }, (_, i) => key((i * PI) / 6)));
  const turns = Array.from({ length: 32 }, () => {
    const axis = unit([rand(-1, 1), rand(-1, 1), rand(-1, 1)]);
    return loop((angle) => [...axis.map((x) => x * sin(angle / 2)), cos(angle / 2)]);
  });
  for (let i = 0; i < 10000; i++) {
    const [x, z] = [i % 100, floor(i / 100)].map((cell) => (cell - 50 + rand()) * 1.2);
    const height = rand(0.9, 2.5),
      phase = rand(0, 2 * PI);
    /** @param {number} angle */
    const at = (angle) => [
      x + 0.5 * cos(angle + phase),
      height + 0.4 * sin(2 * angle + phase),
      z + 0.5 * sin(angle + phase),
    ];
    const node = glb.place(meshes[floor(rand(0, meshes.length))], at(0));
    glb.animate(node, 'translation', loop(at));
    glb.animate(node, 'rotation', turns[floor(rand(0, turns.length))]);
  }
  glb.sun([-0.5, -0.75, -0.4]);
  glb.camera([0, 18, 66], [0, 0, 30], 0.8, 1, 400);
  return {
    background: [0.3, 0.4, 0.6],
    ambient: [0.25, 0.28, 0.35],
    aoRadius: 0.8,
    sway: 0.8,
    shadow: { centre: [0, 0, 0], halfExtent: 75, mapSize: 2048 },
  };
}

/** Each material has its own three images. @type {Builder} */
function textured(glb, rand) {
  glb.ground(120, [0.45, 0.44, 0.42], 0.8);
  for (let i = 0; i < 500; i++) {
    const side = i % 10 === 0 ? 256 : 128;
    const [a, b] = [0, 1].map(() => 2 * PI * floor(rand(2, 9)));
    const [dark, light] = [hue(rand(), 0.7, 0.7), hue(rand(), 0.4, 0.95)];
    const material = glb.add('materials', {
      pbrMetallicRoughness: {
        baseColorTexture: glb.texture(side, (u, v) => (sin(a * u) * sin(b * v) > 0 ? light : dark)),
        metallicRoughnessTexture: glb.texture(side / 2, (u, v) => [
          1,
          0.55 + 0.25 * sin(a * u + b * v),
          0,
        ]),
      },
      normalTexture: glb.texture(side, (u, v) => [
        0.5 + 0.15 * cos(a * u),
        0.5 + 0.15 * cos(b * v),
        0.97,
      ]),
    });
    const shape = new Shape();
    if (i % 3 === 0) shape.box(0, 0, 0, rand(0.7, 1), rand(0.6, 1.4), rand(0.7, 1));
    else if (i % 3 === 1) shape.ball(0.55, 0.55, 24, 12);
    else shape.ring(0.25, 0.42, 0.22, 24, 12);
    const position = [((i % 25) - 12) * 1.5, 0, (floor(i / 25) - 10) * 1.5];
    glb.place(glb.mesh(shape, material), position, rand(0, PI));
  }
  glb.sun([-0.55, -0.7, -0.45]);
  glb.camera([0, 13, 20], [0, 0, 3], 0.8, 1, 100);
  return {
    background: [0.3, 0.4, 0.6],
    ambient: [0.25, 0.28, 0.35],
    aoRadius: 0.5,
    sway: 0.4,
    shadow: { centre: [0, 0, 0], halfExtent: 24, mapSize: 2048 },
  };
}

/** @type {Record<string, Builder>} */
export const SCENES = { studio, city, lights, moving, textured };

/** Returns its counts. @param {string} name @param {string} seed @param {string} path */
export function writeScene(name, seed, path) {
  const glb = new Glb();
  return glb.write(path, SCENES[name](glb, random(seed)));
}
