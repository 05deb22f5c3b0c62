// Renders a .glb with three.js on Dawn and prints one JSON line of measurements.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import * as THREE from 'three/webgpu';
import * as TSL from 'three/tsl';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { ClusteredLighting } from 'three/addons/lighting/ClusteredLighting.js';
import { bloom } from 'three/addons/tsl/display/BloomNode.js';
import { ao } from 'three/addons/tsl/display/GTAONode.js';
import { lut3D } from 'three/addons/tsl/display/Lut3DNode.js';
import { traa } from 'three/addons/tsl/display/TRAANode.js';
import { LUT_SIZE, lutEntry } from './grade.mjs';
import { Headless, SCENE_IMAGE } from './headless.mjs';
import { PATHS, player } from './paths.mjs';

/**
 * @import { GLTFParser } from 'three/addons/loaders/GLTFLoader.js'
 * @import { Extras, Shadow } from './glb.mjs'
 * @import { Target } from './paths.mjs'
 */

/** @type {Record<string, [initial: string, accepted: RegExp]>} */
const OPTIONS = {
  size: ['1280x720', /^[1-9]\d*x[1-9]\d*$/],
  frames: ['30', /^[1-9]\d*$/],
  warmup: ['10', /^\d+$/],
  time: ['0', /^\d+(\.\d+)?$/],
  post: ['full', /^(full|none|(ao|traa|bloom|lut)(,(ao|traa|bloom|lut))*)$/],
  ao: ['mrt', /^(mrt|prepass)$/],
  path: ['default', /^(default|bundle|instanced|batched|meshlet)$/],
  shadow: ['live', /^(live|cached)$/],
  clusters: ['32,24,64', /^\d+,\d+,\d+$/],
  toggles: ['', /^[\w,]*$/],
  profile: ['off', /^(on|off)$/],
  out: ['', /^/],
};
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: Object.fromEntries(
    Object.entries(OPTIONS).map(([name, [value]]) => [name, { type: 'string', default: value }]),
  ),
});
const args = /** @type {Record<string, string>} */ (values);
const invalid = Object.keys(OPTIONS).find((name) => !OPTIONS[name][1].test(args[name]));
if (invalid || positionals.length !== 1) {
  console.error(
    invalid
      ? `bad value for --${invalid}`
      : 'usage: three.mjs SCENE.glb --size WxH --frames N [--post full|none] [--out x.png]',
  );
  process.exit(2);
}
const [width, height] = args.size.split('x').map(Number);
const effects = new Set(
  { full: ['ao', 'traa', 'bloom', 'lut'], none: [] }[args.post] ?? args.post.split(','),
);

/** @param {THREE.DirectionalLight} sun @param {THREE.Scene} scene @param {Shadow} shadow */
function castShadows(sun, scene, { centre, halfExtent, mapSize }) {
  const direction = new THREE.Vector3(0, 0, -1).transformDirection(sun.matrixWorld);
  scene.add(sun.target);
  sun.target.position.fromArray(centre);
  sun.position.fromArray(centre).addScaledVector(direction, -2 * halfExtent);
  sun.castShadow = true;
  Object.assign(sun.shadow.camera, {
    left: -halfExtent,
    right: halfExtent,
    top: halfExtent,
    bottom: -halfExtent,
    near: 0,
    far: 4 * halfExtent,
  });
  sun.shadow.mapSize.set(mapSize, mapSize);
  sun.shadow.normalBias = (3 * halfExtent) / mapSize;
  sun.shadow.needsUpdate = true;
}

/**
 * A loader plugin that decodes PNG images, which Node cannot do as a browser does.
 * @param {GLTFParser} parser
 */
const pngTextures = (parser) => ({
  name: 'png',
  /** @param {number} index */
  async loadTexture(index) {
    const { PNG } = await import('pngjs');
    const { bufferView } = parser.json.images[parser.json.textures[index].source];
    const file = Buffer.from(await parser.getDependency('bufferView', bufferView));
    const { data, width, height } = PNG.sync.read(file, { checkCRC: false });
    return Object.assign(new THREE.DataTexture(data, width, height), {
      name: SCENE_IMAGE,
      magFilter: THREE.LinearFilter,
      minFilter: THREE.LinearMipmapLinearFilter,
      wrapS: THREE.RepeatWrapping,
      wrapT: THREE.RepeatWrapping,
      anisotropy: headless.isSoftware() ? 1 : 8, // As in Weft.
      generateMipmaps: true,
      needsUpdate: true,
    });
  },
});

/** @param {string} file @param {THREE.WebGPURenderer} renderer */
async function loadScene(file, renderer) {
  const loader = new GLTFLoader().register(pngTextures);
  const gltf = await loader.parseAsync(new Uint8Array(readFileSync(file)).buffer, '');
  const { background, ambient, aoRadius, sway, shadow } = /** @type {Extras} */ (
    gltf.scene.userData
  );
  const scene = new THREE.Scene(),
    camera = /** @type {THREE.PerspectiveCamera} */ (gltf.cameras[0]);
  gltf.scene.updateMatrixWorld(true);
  const meshes = gltf.scene.children.filter((object) => object instanceof THREE.Mesh);
  const lights = gltf.scene.children.filter((object) => object instanceof THREE.Light);
  // The scenes are flat. This spares a linear search for each re-parented object.
  gltf.scene.children.length = 0;
  for (const object of [...meshes, ...lights, camera]) object.parent = null;

  scene.background = new THREE.Color().fromArray(background);
  scene.add(new THREE.AmbientLight(new THREE.Color().fromArray(ambient), Math.PI), ...lights);
  const [clip] = gltf.animations;
  /** @type {Target} */
  const target = { renderer, slots: new Map(), moves: clip !== undefined };
  for (const object of await PATHS[args.path](meshes, target)) scene.add(object);
  for (const [mesh, [holder, index]] of target.slots) holder.setMatrixAt(index, mesh.matrixWorld);
  scene.traverse((object) => {
    if (!(object instanceof THREE.Mesh)) return;
    object.castShadow = object.receiveShadow = true;
    object.static = !target.moves;
  });
  const sun = lights.find((light) => light instanceof THREE.DirectionalLight);
  if (shadow && sun) {
    renderer.shadowMap.enabled = true;
    castShadows(sun, scene, shadow);
    sun.shadow.autoUpdate = args.shadow === 'live' || target.moves;
  }
  const points = lights.filter((light) => light instanceof THREE.PointLight).length;
  if (points > 8)
    renderer.lighting = new ClusteredLighting(points, ...args.clusters.split(',').map(Number));

  // World matrices are computed once, and the player writes those that change.
  scene.updateMatrixWorld(true);
  scene.matrixWorldAutoUpdate = false;
  camera.aspect = width / height;
  camera.updateProjectionMatrix();
  // Without this, meshlets are built one geometry a frame.
  const drawing = renderer.drawingPipeline;
  if ('prepareAsync' in drawing && typeof drawing.prepareAsync === 'function')
    await drawing.prepareAsync(scene, camera);
  return { scene, camera, aoRadius, sway, pose: clip && player(clip, meshes, target.slots) };
}

function gradeTable() {
  const texels = new Uint16Array(LUT_SIZE ** 3 * 4);
  for (let i = 0; i < LUT_SIZE ** 3; i++)
    texels.set([...lutEntry(i), 1].map(THREE.DataUtils.toHalfFloat), i * 4);
  const table = new THREE.Data3DTexture(texels, LUT_SIZE, LUT_SIZE, LUT_SIZE);
  return Object.assign(table, {
    type: THREE.HalfFloatType,
    minFilter: THREE.LinearFilter,
    magFilter: THREE.LinearFilter,
    needsUpdate: true,
  });
}

/**
 * @param {THREE.WebGPURenderer} renderer
 * @param {{ scene: THREE.Scene, camera: THREE.Camera, aoRadius: number }} loaded
 */
function buildPipeline(renderer, { scene, camera, aoRadius }) {
  const scenePass = TSL.pass(scene, camera),
    prepass = effects.has('ao') && args.ao === 'prepass';
  const geometryPass = prepass ? TSL.pass(scene, camera) : scenePass,
    normalSlot = prepass ? 'output' : 'normal';

  // Only the attachments in use, in their narrowest formats.
  /** @type {Record<string, THREE.Node>} */
  const outputs = { output: TSL.output };
  if (effects.has('ao')) outputs[normalSlot] = TSL.packNormalToRGB(TSL.normalView);
  if (effects.has('traa')) outputs.velocity = TSL.velocity;
  if (effects.has('ao') || effects.has('traa')) geometryPass.setMRT(TSL.mrt(outputs));
  if (effects.has('ao')) geometryPass.getTexture(normalSlot).type = THREE.UnsignedByteType;
  if (effects.has('traa')) geometryPass.getTexture('velocity').format = THREE.RGFormat;

  /** @type {any} three's declarations give these nodes no common type. */
  let colour = scenePass.getTextureNode('output');
  if (effects.has('ao')) {
    const packed = geometryPass.getTextureNode(normalSlot);
    const gtao = ao(
      geometryPass.getTextureNode('depth'),
      TSL.sample((uv) => TSL.unpackRGBToNormal(packed.sample(uv))),
      camera,
    );
    gtao.resolutionScale = 0.5;
    gtao.radius.value = aoRadius;
    gtao.useTemporalFiltering = effects.has('traa');
    const visibility = gtao.getTextureNode().sample(TSL.screenUV).r;
    if (prepass) scenePass.contextNode = TSL.builtinAOContext(visibility);
    else colour = TSL.vec4(colour.rgb.mul(visibility), 1);
  }
  if (effects.has('traa')) {
    if (!colour.isTextureNode)
      colour = TSL.rtt(colour, null, null, { type: THREE.HalfFloatType, depthBuffer: false });
    const depth = geometryPass.getTextureNode('depth');
    const resolved = traa(colour, depth, geometryPass.getTextureNode('velocity'), camera);
    // @ts-expect-error three's declarations leave out TRAANode.getTextureNode.
    colour = resolved.getTextureNode();
  }
  if (effects.has('bloom')) colour = colour.add(bloom(colour, 0.15, 0.3, 1));
  colour = TSL.toneMapping(THREE.ACESFilmicToneMapping, 1, colour);
  if (effects.has('lut')) colour = lut3D(colour, TSL.texture3D(gradeTable()), LUT_SIZE, 1);
  return new THREE.RenderPipeline(renderer, TSL.vec4(colour.rgb, 1)); // adds the sRGB encoding
}

const headless = new Headless(width, height, args.toggles);
const adapter = await navigator.gpu.requestAdapter({ powerPreference: 'high-performance' });
if (!adapter) throw new Error('no WebGPU adapter');
const { maxBufferSize, maxStorageBufferBindingSize, maxStorageBuffersPerShaderStage } =
  adapter.limits;
const renderer = new THREE.WebGPURenderer({
  canvas: headless.canvas,
  alpha: false,
  depth: false, // the canvas only receives a full-screen pass; scene passes have their own depth
  powerPreference: 'high-performance',
  requiredLimits: { maxBufferSize, maxStorageBufferBindingSize, maxStorageBuffersPerShaderStage },
});
renderer.frameAutoUpdate = false;
renderer.setSize(width, height, false);
await renderer.init();

const loaded = await loadScene(positionals[0], renderer),
  { camera, sway, pose } = loaded;
const pipeline = buildPipeline(renderer, loaded),
  home = camera.position.clone();
let frameIndex = 0;
function frame() {
  const time = +args.time + frameIndex++ / 60;
  camera.position.x = home.x + sway * Math.sin(time);
  pose?.(time);
  renderer.updateFrame(1 / 60);
  pipeline.render();
}

const report = await headless.measure(frame, {
  frames: +args.frames,
  warmup: +args.warmup,
  out: args.out,
  profile: args.profile === 'on',
});
console.log(
  JSON.stringify({
    renderer: `three r${THREE.REVISION}`,
    scene: basename(positionals[0], '.glb'),
    ...args,
    ...report,
  }),
);
process.exit(report.gpuErrors ? 1 : 0);
