// The ways to hand a scene's meshes to three.js, and to move them there.
import * as THREE from 'three/webgpu';

/**
 * @typedef {Map<THREE.Mesh, [THREE.InstancedMesh | THREE.BatchedMesh, number]>} Slots Where each
 *   merged mesh keeps its matrix.
 * @typedef {{ renderer: THREE.WebGPURenderer, slots: Slots, moves: boolean }} Target
 */

/** @param {THREE.Mesh[]} meshes @param {'geometry' | 'material'} key @returns {THREE.Mesh[][]} */
function groupBy(meshes, key) {
  const groups = new Map();
  for (const mesh of meshes)
    (groups.get(mesh[key]) ?? groups.set(mesh[key], []).get(mesh[key])).push(mesh);
  return [...groups.values()];
}

/** @param {THREE.Mesh[]} meshes */
const bundled = (meshes) =>
  meshes.reduce((group, mesh) => group.add(mesh), new THREE.BundleGroup());

/**
 * Each returns the objects to add to the scene.
 * @type {Record<string, (meshes: THREE.Mesh[], target: Target) =>
 *   THREE.Object3D[] | Promise<THREE.Object3D[]>>}
 */
export const PATHS = {
  default: (meshes) => meshes,
  bundle(meshes) {
    // A bundle is recorded once, so culling it for the first view would be wrong for later ones.
    for (const mesh of meshes) mesh.frustumCulled = false;
    return [bundled(meshes)];
  },
  instanced: (meshes, { slots }) =>
    groupBy(meshes, 'geometry')
      .flatMap((same) => groupBy(same, 'material'))
      .map((group) => {
        const instanced = new THREE.InstancedMesh(
          group[0].geometry,
          group[0].material,
          group.length,
        );
        group.forEach((mesh, i) => slots.set(mesh, [instanced, i]));
        return instanced;
      }),
  batched: (meshes, { slots }) =>
    groupBy(meshes, 'material').map((group) => {
      const shapes = groupBy(group, 'geometry');
      /** @param {(geometry: THREE.BufferGeometry) => number} count */
      const total = (count) => shapes.reduce((sum, [mesh]) => sum + count(mesh.geometry), 0);
      const batch = new THREE.BatchedMesh(
        group.length,
        total((g) => g.attributes.position.count),
        total((g) => g.index?.count ?? 0),
        /** @type {THREE.Material} */ (group[0].material),
      );
      batch.sortObjects = false; // lets instances of one geometry merge into one draw
      for (const same of shapes) {
        const id = batch.addGeometry(same[0].geometry);
        for (const mesh of same) slots.set(mesh, [batch, batch.addInstance(id)]);
      }
      return batch;
    }),
  async meshlet(meshes, target) {
    const { MeshletDrawingPipeline } =
      await import('three/addons/pipelines/MeshletDrawingPipeline.js');
    target.renderer.drawingPipeline = new MeshletDrawingPipeline();
    // It reads a bundle's matrices only once.
    return target.moves ? PATHS.instanced(meshes, target) : [bundled(meshes)];
  },
};

/**
 * Returns a function that poses the meshes at a time. It samples the tracks straight into the
 * matrices that are drawn, which is several times faster than an AnimationMixer.
 * @param {THREE.AnimationClip} clip A position and a quaternion track for each mesh that moves.
 * @param {THREE.Mesh[]} meshes
 * @param {Slots} slots
 */
export function player(clip, meshes, slots) {
  const tracks = new Map(clip.tracks.map((track) => [track.name, track]));
  const movers = meshes.flatMap((mesh) => {
    const [places, turns] = ['position', 'quaternion'].map((property) =>
      tracks.get(`${mesh.name}.${property}`)?.InterpolantFactoryMethodLinear(new Float32Array(4)),
    );
    return places && turns ? [{ mesh, places, turns, slot: slots.get(mesh) }] : [];
  });
  const holders = new Set(movers.map(({ slot }) => slot?.[0]));
  // Their bounds would have to be found again in each frame.
  for (const holder of holders) if (holder) holder.frustumCulled = false;

  const position = new THREE.Vector3(),
    rotation = new THREE.Quaternion();
  return (/** @type {number} */ seconds) => {
    const time = seconds % clip.duration;
    for (const { mesh, places, turns, slot } of movers) {
      position.fromArray(places.evaluate(time));
      mesh.matrixWorld.compose(position, rotation.fromArray(turns.evaluate(time)), mesh.scale);
      slot?.[0].setMatrixAt(slot[1], mesh.matrixWorld);
    }
    for (const holder of holders)
      if (holder instanceof THREE.InstancedMesh) holder.instanceMatrix.needsUpdate = true;
  };
}
