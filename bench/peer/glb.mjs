// Builds and writes a binary glTF file, and reads its JSON back.
import { readFileSync, writeFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { facing, Shape, sub, yaw } from './shape.mjs';

/**
 * @typedef {object} Shadow The square that a sun's shadow map covers, as seen from the sun.
 * @property {number[]} centre
 * @property {number} halfExtent Metres.
 * @property {number} mapSize Texels along a side.
 *
 * @typedef {object} Extras
 * @property {number[]} background Radiance.
 * @property {number[]} ambient Uniform radiance.
 * @property {number} aoRadius Metres.
 * @property {number} sway The camera's x is its rest value plus sway × sin(frame / 60).
 * @property {Shadow} [shadow]
 */

const LOOP_SECONDS = 4;
const VERTICES = 34962;
const INDICES = 34963;

/**
 * A scene's extras and its camera's rest position.
 * @param {string} path
 * @returns {Extras & { eye: number[] }}
 */
export function readSetup(path) {
  const bytes = readFileSync(path);
  const { scenes, nodes } = JSON.parse(bytes.toString('utf8', 20, 20 + bytes.readUInt32LE(12)));
  const camera = nodes.find((/** @type {object} */ node) => 'camera' in node);
  return { ...scenes[0].extras, eye: camera.translation };
}

export class Glb {
  /** @type {Buffer[]} */
  chunks = [];
  byteLength = 0;
  /** @type {number[]} */
  meshTriangles = [];
  /** @type {object[]} */
  lights = [];
  /** @type {Record<string, Record<string, unknown>[]>} */
  json = {};
  /** @type {Record<number, number>} An accessor for each number of keys. */
  keyTimes = {};
  /** @type {object[]} */
  samplers = [];
  /** @type {object[]} */
  channels = [];

  /** Returns the entry's index. @param {string} list @param {Record<string, unknown>} entry */
  add(list, entry) {
    return (this.json[list] ??= []).push(entry) - 1;
  }

  /** @param {Uint8Array} bytes @param {number} [target] */
  view(bytes, target) {
    const view = { buffer: 0, byteOffset: this.byteLength, byteLength: bytes.length, target };
    const padded = Buffer.concat([bytes], Math.ceil(bytes.length / 4) * 4);
    this.chunks.push(padded);
    this.byteLength += padded.length;
    return this.add('bufferViews', view);
  }

  /** @param {Float32Array | Uint16Array} array @param {number} width @param {number} [target] */
  accessor(array, width, target, extra = {}) {
    return this.add('accessors', {
      bufferView: this.view(new Uint8Array(array.buffer), target),
      componentType: array instanceof Uint16Array ? 5123 : 5126,
      count: array.length / width,
      type: width === 1 ? 'SCALAR' : `VEC${width}`,
      ...extra,
    });
  }

  /** @param {number} side @param {(u: number, v: number) => number[]} colour From 0 to 1. */
  texture(side, colour) {
    const png = new PNG({ width: side, height: side });
    for (let i = 0; i < side * side; i++) {
      const rgb = colour((i % side) / side, Math.floor(i / side) / side);
      for (let c = 0; c < 4; c++) png.data[4 * i + c] = 255 * (rgb[c] ?? 1);
    }
    const bytes = PNG.sync.write(png, { filterType: 1, deflateLevel: 1 });
    const source = this.add('images', { bufferView: this.view(bytes), mimeType: 'image/png' });
    return { index: this.add('textures', { source }) };
  }

  /**
   * Keys, evenly spread over the one animation.
   * @param {number[][]} keys
   */
  track(keys) {
    const times = Float32Array.from(keys, (_, i) => (LOOP_SECONDS * i) / (keys.length - 1));
    const input = (this.keyTimes[keys.length] ??= this.accessor(times, 1, undefined, {
      min: [0],
      max: [LOOP_SECONDS],
    }));
    const output = this.accessor(new Float32Array(keys.flat()), keys[0].length);
    return this.samplers.push({ input, output }) - 1;
  }

  /** @param {number} node @param {'translation' | 'rotation'} path @param {number} sampler */
  animate(node, path, sampler) {
    this.channels.push({ sampler, target: { node, path } });
  }

  /** @param {number[]} colour @param {number} metallicFactor @param {number} roughnessFactor */
  material(colour, metallicFactor, roughnessFactor, emissiveStrength = 0) {
    /** @type {Record<string, unknown>} */
    const material = {
      pbrMetallicRoughness: { baseColorFactor: [...colour, 1], metallicFactor, roughnessFactor },
    };
    if (emissiveStrength > 0) {
      material.emissiveFactor = colour;
      material.extensions = { KHR_materials_emissive_strength: { emissiveStrength } };
    }
    return this.add('materials', material);
  }

  /** @param {Shape} shape @param {number} material */
  mesh(shape, material) {
    const positions = new Float32Array(shape.positions);
    /** @param {(...values: number[]) => number} pick */
    const bound = (pick) =>
      [0, 1, 2].map((axis) => pick(...positions.filter((_, i) => i % 3 === axis)));
    const attributes = {
      POSITION: this.accessor(positions, 3, VERTICES, {
        min: bound(Math.min),
        max: bound(Math.max),
      }),
      NORMAL: this.accessor(new Float32Array(shape.normals), 3, VERTICES),
      ...('normalTexture' in this.json.materials[material] && {
        TEXCOORD_0: this.accessor(new Float32Array(shape.uvs), 2, VERTICES),
      }),
    };
    const indices = this.accessor(new Uint16Array(shape.indices), 1, INDICES);
    this.meshTriangles.push(shape.indices.length / 3);
    return this.add('meshes', { primitives: [{ attributes, indices, material }] });
  }

  /** @param {number} size @param {number[]} colour @param {number} roughness */
  ground(size, colour, roughness) {
    const plane = new Shape().surface(8, 8, (u, v) => [(u - 0.5) * size, 0, (v - 0.5) * size]);
    this.place(this.mesh(plane, this.material(colour, 0, roughness)), [0, 0, 0]);
  }

  /** @param {number} mesh @param {number[]} translation */
  place(mesh, translation, angle = 0, scale = 1) {
    return this.add('nodes', {
      mesh,
      translation,
      rotation: yaw(angle),
      scale: [scale, scale, scale],
    });
  }

  /** @param {object} light @param {object} transform */
  light(light, transform) {
    this.add('nodes', {
      ...transform,
      extensions: { KHR_lights_punctual: { light: this.lights.push(light) - 1 } },
    });
  }

  /** @param {number[]} direction */
  sun(direction) {
    this.light(
      { type: 'directional', color: [1, 0.95, 0.86], intensity: 3 },
      { rotation: facing(direction) },
    );
  }

  /**
   * @param {number[]} eye
   * @param {number[]} target
   * @param {number} yfov
   * @param {number} znear
   * @param {number} zfar
   */
  camera(eye, target, yfov, znear, zfar) {
    this.json.cameras = [
      { type: 'perspective', perspective: { yfov, znear, zfar, aspectRatio: 16 / 9 } },
    ];
    this.add('nodes', { camera: 0, translation: eye, rotation: facing(sub(target, eye)) });
  }

  /**
   * `extras` holds what glTF has no field for.
   * @param {string} path
   * @param {Extras} extras
   */
  write(path, extras) {
    const json = {
      asset: { version: '2.0', generator: 'make-scenes.mjs' },
      ...this.json,
      ...(this.channels.length > 0 && {
        animations: [{ samplers: this.samplers, channels: this.channels }],
      }),
      scene: 0,
      scenes: [{ nodes: this.json.nodes.map((_, i) => i), extras }],
      buffers: [{ byteLength: this.byteLength }],
      extensionsUsed: ['KHR_lights_punctual', 'KHR_materials_emissive_strength'],
      extensions: { KHR_lights_punctual: { lights: this.lights } },
    };
    const text = JSON.stringify(json, (_, x) =>
      typeof x === 'number' && !Number.isInteger(x) ? +x.toPrecision(9) : x,
    );
    const body = Buffer.from(text.padEnd(Math.ceil(text.length / 4) * 4));
    /** @param {...number} x */
    const words = (...x) => Buffer.from(new Uint32Array(x).buffer);
    writeFileSync(
      path,
      Buffer.concat([
        Buffer.from('glTF'),
        words(2, 28 + body.length + this.byteLength),
        words(body.length),
        Buffer.from('JSON'),
        body,
        words(this.byteLength),
        Buffer.from('BIN\0'),
        ...this.chunks,
      ]),
    );
    const objects = this.json.nodes.filter((node) => 'mesh' in node);
    const triangles = objects.reduce((sum, node) => sum + this.meshTriangles[Number(node.mesh)], 0);
    return {
      objects: objects.length,
      meshes: this.json.meshes.length,
      materials: this.json.materials.length,
      triangles,
      lights: this.lights.length,
    };
  }
}
