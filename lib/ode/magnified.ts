import { overAllParts, type Partition } from "./partition.js";
import type { Substitution } from "./reduced.js";
import type { Flow, OdeSystem } from "./system.js";

/** Deviations are enlarged to this size, in units of the scales, where rounding and curvature both cost about 1e-11. */
const VISIBLE = 4e-6;
/** A deviation keeps its relative accuracy until it has shrunk by this factor, or nears the smallest number. */
const DEEPEST = 1e-12;
const SMALLEST = 1e-290;
/** Differences of the magnified flow are differences of differences, which need a wider step. */
const NUDGE = 1e-5;

export interface Magnified extends Substitution {
  /** The largest deviation, in units of the scales. */
  deviation(z: Float64Array): number;
}

/**
 * The system near a subspace that its flow keeps. Each variable but the leaders is replaced by its deviation from the
 * subspace, which keeps its relative accuracy even far below the rounding of y, as an unstable mode must.
 */
export function magnifySystem(system: OdeSystem, partition: Partition, start: Float64Array): Magnified {
  const { size, parts } = system;
  const { leader, sign } = overAllParts(partition, parts);
  const vector = (): Float64Array => new Float64Array(size);
  const [y, ahead, behind, unit] = [vector(), vector(), vector(), vector()];
  const followers = Int32Array.from(leader.keys()).filter((j) => leader[j] !== j);
  const led = (values: Float64Array, j: number): number => sign[j] && sign[j] * values[leader[j]];
  const place = (z: Float64Array, factor: number): Float64Array => {
    y.set(z);
    for (const j of followers) y[j] = led(z, j) + factor * z[j];
    return y;
  };
  const toInner = (outer: Float64Array): Float64Array =>
    outer.map((value, j) => (leader[j] === j ? value : value - led(outer, j)));
  const deviation = (z: Float64Array): number => {
    let largest = 0;
    for (const j of followers) largest = Math.max(largest, Math.abs(z[j]) / unit[j]);
    return largest;
  };
  system.measure(start, unit, ahead);
  const floor = Math.max(DEEPEST * deviation(toInner(start)), SMALLEST);
  const gain = (z: Float64Array): number => Math.max(1, VISIBLE / (deviation(z) + floor));

  const magnify =
    (flow: Flow): Flow =>
    (z, out, time) => {
      const factor = gain(z);
      flow(place(z, 1), out, time);
      if (factor === 1) {
        for (const j of followers) out[j] -= led(out, j);
        return;
      }
      flow(place(z, factor), ahead, time);
      flow(place(z, -factor), behind, time);
      for (const j of followers) {
        const [forward, backward] = [ahead[j] - led(ahead, j), behind[j] - led(behind, j)];
        out[j] = (forward - backward + (forward + backward) / factor) / (2 * factor);
      }
    };
  const measure: OdeSystem["measure"] = (z, scale, rounding, time) => {
    system.measure(place(z, 1), scale, rounding, time);
    unit.set(scale);
    const [largest, factor] = [deviation(z) + floor, gain(z)];
    for (const j of followers) {
      scale[j] *= largest;
      rounding[j] /= 2 * factor;
    }
  };
  const flows = { flow: magnify(system.flow), cheapFlow: system.cheapFlow && magnify(system.cheapFlow) };
  return {
    system: { size, parts, ...flows, measure, isRough: system.isRough, nudge: NUDGE },
    toInner,
    toOuter: (z) => place(z, 1),
    deviation,
  };
}
