import { lazy } from "./cache.js";
import { loadKernel } from "./kernel.js";
import bytes from "./random.wasm.js";

/** A seeded stream of random numbers. */
export interface Random {
  /** Uniform on (0, 1). */
  uniform(): number;
  normal(): number;
  /** χ² with a whole number of degrees of freedom. */
  chiSquared(degrees: number): number;
}

interface Samplers {
  STATE: WebAssembly.Global;
  BATCH: WebAssembly.Global;
  seed(value: number, stream: number): void;
  fillNormals(start: number, count: number): void;
  fillUniforms(start: number, count: number): void;
  chiSquared(degrees: number): number;
}

const STATE_WORDS = 42;
const BATCH_SIZE = 256;
const sharedKernel = lazy(() => {
  const { functions: samplers, reserve } = loadKernel<Samplers>(bytes);
  const state = new Uint32Array(reserve(0), samplers.STATE.value, STATE_WORDS);
  return { samplers, state, batch: new Float64Array(reserve(0), samplers.BATCH.value, BATCH_SIZE) };
});

/** Each pair of whole numbers below 2⁵³ gives an independent stream. */
export function createRandom(seed: number, stream = 0): Random {
  const { samplers, state, batch } = sharedKernel();
  samplers.seed(seed, stream);
  // All streams use one kernel, so each brings its own state to a draw.
  const own = state.slice();
  const draw = <Value>(sample: () => Value): Value => {
    state.set(own);
    const value = sample();
    own.set(state);
    return value;
  };
  const batched = (fill: Samplers["fillNormals"]): (() => number) => {
    const values = new Float64Array(BATCH_SIZE);
    let used = BATCH_SIZE;
    const refill = (): void => {
      draw(() => fill(batch.byteOffset, BATCH_SIZE));
      values.set(batch);
      used = 0;
    };
    return () => {
      if (used === BATCH_SIZE) refill();
      return values[used++];
    };
  };
  return {
    uniform: batched(samplers.fillUniforms),
    normal: batched(samplers.fillNormals),
    chiSquared: (degrees) => draw(() => samplers.chiSquared(degrees)),
  };
}
