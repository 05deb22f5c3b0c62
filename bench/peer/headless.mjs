// A Dawn device, a stand-in canvas and the measuring code. Nothing here knows the renderer.
import { writeFileSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { create, globals } from 'webgpu';

/** The label of textures that belong to the scene, and so are no part of a frame's memory. */
export const SCENE_IMAGE = 'scene image';
const DRAWS = ['draw', 'drawIndexed', 'drawIndirect', 'drawIndexedIndirect'];

/** @param {number[]} list */
const median = (list) => [...list].sort((a, b) => a - b)[list.length >> 1];
/** @param {number[]} list */
const sum = (list) => list.reduce((a, b) => a + b, 0);
/** @param {number} x */
const round = (x) => +x.toFixed(3);

/**
 * Routes object[name] through hook(callOriginal, args, receiver) and returns the undo function.
 * @param {any} object
 * @param {string} name
 * @param {(call: (...args: any[]) => any, args: any[], receiver: any) => unknown} hook
 */
function intercept(object, name, hook) {
  const original = object[name];
  object[name] = function (/** @type {unknown[]} */ ...args) {
    return hook((...given) => original.apply(this, given), args, this);
  };
  return () => (object[name] = original);
}

/** @type {Partial<Record<GPUTextureFormat, number>>} */
const PACKED_BYTES = { depth16unorm: 2, 'depth32float-stencil8': 5 };

/** @param {GPUTexture} texture */
function textureBytes({
  format,
  width,
  height,
  depthOrArrayLayers,
  mipLevelCount,
  sampleCount,
  dimension,
}) {
  const plain = /^(r|rg|rgba|bgra)(8|16|32)[a-z]/.exec(format);
  const texel = plain ? (plain[1].length * +plain[2]) / 8 : (PACKED_BYTES[format] ?? 4);
  let texels = 0;
  for (let mip = 0; mip < mipLevelCount; mip++) {
    /** @param {number} n */
    const at = (n) => Math.max(1, n >> mip);
    texels +=
      at(width) * at(height) * (dimension === '3d' ? at(depthOrArrayLayers) : depthOrArrayLayers);
  }
  return texels * texel * sampleCount;
}

export class Headless {
  /** @type {string[]} */
  errors = [];
  /** @type {Set<GPUTexture>} */
  textures = new Set();
  /** @type {Set<GPUBuffer>} */
  buffers = new Set();
  bundleDraws = new WeakMap();
  // These three arrive when the renderer asks for a device and configures the canvas.
  adapter = /** @type {GPUAdapterInfo} */ ({});
  device = /** @type {GPUDevice} */ ({});
  target = /** @type {GPUTexture} */ ({});

  /** @param {number} width @param {number} height @param {string} toggles */
  constructor(width, height, toggles) {
    const flags = ['disable-dawn-features=timestamp_quantization'];
    if (toggles) flags.push(`enable-dawn-features=${toggles}`);
    Object.assign(globalThis, globals, {
      self: globalThis,
      requestAnimationFrame: () => 0,
      cancelAnimationFrame() {},
    });
    Object.defineProperty(globalThis, 'navigator', {
      value: { gpu: create(flags), userAgent: 'node' },
      configurable: true,
    });

    const context = {
      /** @param {GPUCanvasConfiguration} configuration */
      configure: ({
        device,
        format,
        usage = GPUTextureUsage.RENDER_ATTACHMENT,
        viewFormats = [],
      }) => {
        this.device = device;
        this.target.destroy?.();
        this.target = device.createTexture({
          label: 'canvas',
          size: [width, height],
          format,
          viewFormats,
          usage: usage | GPUTextureUsage.COPY_SRC,
        });
      },
      unconfigure() {},
      getCurrentTexture: () => this.target,
    };
    this.canvas = /** @type {HTMLCanvasElement} */ (
      /** @type {unknown} */ ({ width, height, style: {}, getContext: () => context })
    );

    intercept(GPUAdapter.prototype, 'requestDevice', async (call, args, adapter) => {
      /** @type {GPUDevice} */
      const device = await call(...args);
      this.adapter = adapter.info;
      device.addEventListener('uncapturederror', (event) => this.errors.push(event.error.message));
      return device;
    });
    this.trackResources();
    this.countBundleDraws();
  }

  trackResources() {
    /** @type {[string, { prototype: object }, Set<unknown>][]} */
    const kinds = [
      ['createTexture', GPUTexture, this.textures],
      ['createBuffer', GPUBuffer, this.buffers],
    ];
    for (const [maker, type, live] of kinds) {
      intercept(GPUDevice.prototype, maker, (call, args) => {
        const resource = call(...args);
        live.add(resource);
        return resource;
      });
      intercept(
        type.prototype,
        'destroy',
        (call, args, resource) => (live.delete(resource), call()),
      );
    }
  }

  countBundleDraws() {
    for (const name of DRAWS) {
      intercept(GPURenderBundleEncoder.prototype, name, (call, args, encoder) => {
        this.bundleDraws.set(encoder, (this.bundleDraws.get(encoder) ?? 0) + 1);
        call(...args);
      });
    }
    intercept(GPURenderBundleEncoder.prototype, 'finish', (call, args, encoder) => {
      const bundle = call(...args);
      this.bundleDraws.set(bundle, this.bundleDraws.get(encoder) ?? 0);
      return bundle;
    });
  }

  isSoftware() {
    return /llvmpipe|swiftshader/i.test(this.adapter.device);
  }

  // Dawn's Node binding spins while a promise is pending, which takes a core
  // from a software rasterizer. There, sleep between the polls.
  async wait(promise = this.device.queue.onSubmittedWorkDone()) {
    if (!this.isSoftware()) return promise;
    let pending = true;
    const watched = promise.finally(() => (pending = false)),
      cell = new Int32Array(new SharedArrayBuffer(4));
    for (await nextTurn(); pending; await nextTurn()) Atomics.wait(cell, 0, 0, 0.5);
    return watched;
  }

  /**
   * @param {number} size
   * @param {(encoder: GPUCommandEncoder, buffer: GPUBuffer) => void} copyInto
   */
  async read(size, copyInto) {
    const buffer = this.device.createBuffer({
      size,
      usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ,
    });
    const encoder = this.device.createCommandEncoder();
    copyInto(encoder, buffer);
    this.device.queue.submit([encoder.finish()]);
    await this.wait(buffer.mapAsync(GPUMapMode.READ));
    const bytes = buffer.getMappedRange().slice(0);
    buffer.destroy();
    return bytes;
  }

  /**
   * One frame at a time: encode, submit, drain.
   * @param {() => void} frame
   * @param {number} count
   */
  async timeDrained(frame, count) {
    const wall = [],
      cpu = [];
    for (let i = 0; i < count; i++) {
      const start = performance.now();
      frame();
      cpu.push(performance.now() - start);
      await this.wait();
      wall.push(performance.now() - start);
    }
    wall.sort((a, b) => a - b);
    return {
      frameMs: round(median(wall)),
      frameMsMin: round(wall[0]),
      frameMsP90: round(wall[Math.floor(count * 0.9)]),
      cpuMs: round(median(cpu)),
    };
  }

  /**
   * Two frames in flight, as under a swap chain: the median over runs of ten frames.
   * @param {() => void} frame
   * @param {number} count
   */
  async timePipelined(frame, count) {
    const periods = [];
    let previous = Promise.resolve(undefined),
      mark;
    for (let i = 0; i <= Math.max(count, 10) + 1; i++) {
      frame();
      const current = this.device.queue.onSubmittedWorkDone();
      await this.wait(previous);
      previous = current;
      if (i % 10 !== 1) continue;
      const now = performance.now();
      if (mark) periods.push((now - mark) / 10);
      mark = now;
    }
    await this.wait(previous);
    return { pipelinedMs: round(median(periods)) };
  }

  /**
   * Extra frames with every pass counted and timestamped, so that timed frames carry no such hooks.
   * @param {() => void} frame
   * @param {number} count
   */
  async profile(frame, count) {
    const timed = this.device.features.has('timestamp-query'),
      capacity = 4096;
    const querySet = timed && this.device.createQuerySet({ type: 'timestamp', count: capacity });
    const resolved = this.device.createBuffer({
      size: capacity * 8,
      usage: GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC,
    });
    /** @type {Record<string, number>} */
    let counts;
    let passes = 0;
    /**
     * @param {{ prototype: object }} type
     * @param {string} name
     * @param {string} key
     * @param {(first: any) => number} amount
     */
    const tally = (type, name, key, amount = () => 1) =>
      intercept(
        type.prototype,
        name,
        (call, args) => ((counts[key] += amount(args[0])), call(...args)),
      );
    /** @param {string} name @param {string} key */
    const stamp = (name, key) =>
      intercept(GPUCommandEncoder.prototype, name, (call, [descriptor]) => {
        counts[key]++;
        const slot = 2 * passes++;
        return call(
          timed
            ? {
                ...descriptor,
                timestampWrites: {
                  querySet,
                  beginningOfPassWriteIndex: slot,
                  endOfPassWriteIndex: slot + 1,
                },
              }
            : descriptor,
        );
      });
    const undo = [
      stamp('beginRenderPass', 'renderPasses'),
      stamp('beginComputePass', 'computePasses'),
      tally(GPUQueue, 'submit', 'submits'),
      tally(
        GPURenderPassEncoder,
        'executeBundles',
        'draws',
        (/** @type {GPURenderBundle[]} */ list) =>
          sum(list.map((bundle) => this.bundleDraws.get(bundle))),
      ),
      ...DRAWS.map((name) => tally(GPURenderPassEncoder, name, 'draws')),
    ];
    /** @type {number[][]} */
    const samples = [];
    let result;
    for (let i = 0; i < count; i++) {
      counts = { renderPasses: 0, computePasses: 0, draws: 0, submits: 0 };
      passes = 0;
      frame();
      result = { ...counts };
      if (!querySet) break;
      const ticks = new BigInt64Array(
        await this.read(passes * 16, (encoder, buffer) => {
          encoder.resolveQuerySet(querySet, 0, passes * 2, resolved, 0);
          encoder.copyBufferToBuffer(resolved, 0, buffer, 0, passes * 16);
        }),
      );
      samples.push(
        Array.from({ length: passes }, (_, p) => Number(ticks[2 * p + 1] - ticks[2 * p]) / 1e6),
      );
    }
    undo.forEach((restore) => restore());
    resolved.destroy();
    if (!timed) return result;
    const gpuMs = round(median(samples.map(sum)));
    return {
      ...result,
      gpuMs,
      passMs: samples[0].map((_, p) => round(median(samples.map((sample) => sample[p] ?? 0)))),
    };
  }

  memory() {
    const textures = [...this.textures].filter(({ label }) => label !== SCENE_IMAGE);
    return {
      textures: textures.length,
      textureBytes: sum(textures.map(textureBytes)),
      bufferBytes: sum([...this.buffers].map((buffer) => buffer.size)),
      peakRssBytes: process.resourceUsage().maxRSS * 1024,
    };
  }

  /**
   * @param {() => void} frame
   * @param {{ frames: number, warmup: number, out: string, profile: boolean }} options
   */
  async measure(frame, { frames, warmup, out, profile }) {
    frame();
    await this.wait();
    const firstImageMs = Math.round(performance.now());
    if (warmup > 0) await this.timeDrained(frame, warmup);
    const report = {
      adapter: this.adapter.device,
      driver: this.adapter.description,
      firstImageMs,
      ...(await this.timeDrained(frame, frames)),
      ...this.memory(),
    };
    if (out) await this.savePng(out);
    if (profile)
      Object.assign(
        report,
        await this.timePipelined(frame, frames),
        await this.profile(frame, Math.ceil(frames / 5)),
      );
    for (const message of new Set(this.errors)) console.error(message);
    return { ...report, gpuErrors: this.errors.length };
  }

  /** @param {string} path */
  async savePng(path) {
    const { width, height, format } = this.target,
      bytesPerRow = Math.ceil(width / 64) * 256;
    const source = new Uint8Array(
      await this.read(bytesPerRow * height, (encoder, buffer) =>
        encoder.copyTextureToBuffer({ texture: this.target }, { buffer, bytesPerRow }, [
          width,
          height,
        ]),
      ),
    );
    // Loaded late, so that it does not count towards the first image.
    const { PNG } = await import('pngjs');
    const order = format.startsWith('bgra') ? [2, 1, 0] : [0, 1, 2],
      png = new PNG({ width, height });
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) {
        const from = y * bytesPerRow + 4 * x,
          to = 4 * (y * width + x);
        for (let c = 0; c < 3; c++) png.data[to + c] = source[from + order[c]];
        png.data[to + 3] = 255;
      }
    }
    writeFileSync(path, PNG.sync.write(png, { filterType: 1, deflateLevel: 1 }));
  }
}
