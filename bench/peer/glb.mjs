// Builds and writes a binary glTF file, and reads its JSON back.
import { readFileSync, writeFileSync } from 'node:fs';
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
  json = { nodes: [], meshes: [], materials: [], accessors: [], bufferViews: [] };

  /** @param {Float32Array | Uint16Array} array @param {'SCALAR' | 'VEC3'} type */
  accessor(array, type, extra = {}) {
    const { accessors, bufferViews } = this.json,
      isIndex = type === 'SCALAR';
    bufferViews.push({
      buffer: 0,
      byteOffset: this.byteLength,
      byteLength: array.byteLength,
      target: isIndex ? 34963 : 34962,
    });
    const padded = Buffer.alloc(Math.ceil(array.byteLength / 4) * 4);
    padded.set(new Uint8Array(array.buffer));
    this.chunks.push(padded);
    this.byteLength += padded.length;
    const count = array.length / (isIndex ? 1 : 3);
    return (
      accessors.push({
        bufferView: bufferViews.length - 1,
        componentType: isIndex ? 5123 : 5126,
        count,
        type,
        ...extra,
      }) - 1
    );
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
    return this.json.materials.push(material) - 1;
  }

  /** @param {Shape} shape @param {number} material */
  mesh(shape, material) {
    const positions = new Float32Array(shape.positions);
    /** @param {(...values: number[]) => number} pick */
    const bound = (pick) =>
      [0, 1, 2].map((axis) => pick(...positions.filter((_, i) => i % 3 === axis)));
    const attributes = {
      POSITION: this.accessor(positions, 'VEC3', { min: bound(Math.min), max: bound(Math.max) }),
      NORMAL: this.accessor(new Float32Array(shape.normals), 'VEC3'),
    };
    const indices = this.accessor(new Uint16Array(shape.indices), 'SCALAR');
    this.meshTriangles.push(shape.indices.length / 3);
    return this.json.meshes.push({ primitives: [{ attributes, indices, material }] }) - 1;
  }

  /** @param {number} size @param {number[]} colour @param {number} roughness */
  ground(size, colour, roughness) {
    const plane = new Shape().surface(8, 8, (u, v) => [(u - 0.5) * size, 0, (v - 0.5) * size]);
    this.place(this.mesh(plane, this.material(colour, 0, roughness)), [0, 0, 0]);
  }

  /** @param {number} mesh @param {number[]} translation */
  place(mesh, translation, angle = 0, scale = 1) {
    this.json.nodes.push({ mesh, translation, rotation: yaw(angle), scale: [scale, scale, scale] });
  }

  /** @param {object} light @param {object} transform */
  light(light, transform) {
    this.json.nodes.push({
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
    this.json.nodes.push({ camera: 0, translation: eye, rotation: facing(sub(target, eye)) });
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
