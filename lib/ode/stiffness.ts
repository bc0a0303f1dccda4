import { inner } from "../arrays.js";
import { Linearization } from "./linearization.js";
import type { OdeSystem } from "./system.js";

/** The size of the Jacobian's largest eigenvalue at a state, roughly; 0 if it cannot be found. */
export type RateGauge = (y: Float64Array, time: number) => number;

/** Measures the fastest rate along a trajectory. The power iteration carries on from one call to the next. */
export function createRateGauge(system: OdeSystem): RateGauge {
  const jacobian = new Linearization(system, system.cheapFlow ?? system.flow);
  const image = new Float64Array(system.size);
  const mode = image.map((_, i) => 1 + Math.sin(i + 1) / 2);
  const stretch = (): number => {
    const length = Math.sqrt(inner(mode, mode));
    for (let i = 0; i < mode.length; i++) mode[i] /= length;
    jacobian.times(mode, image);
    const rate = Math.sqrt(inner(image, image));
    if (!(rate > 0 && Number.isFinite(rate))) return 0;
    mode.set(image);
    return rate;
  };
  let latest = { time: Number.NaN, rate: 0 };
  return (y, time) => {
    if (time === latest.time) return latest.rate;
    jacobian.moveTo(y, time);
    stretch();
    latest = { time, rate: stretch() };
    return latest.rate;
  };
}

/** The largest entry of a change, in units of the scales. */
export function scaledSize(change: ArrayLike<number>, scale: Float64Array): number {
  let largest = 0;
  for (let i = 0; i < change.length; i++) largest = Math.max(largest, Math.abs(change[i]) / scale[i]);
  return largest;
}
