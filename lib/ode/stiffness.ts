import { dot } from "../arrays.js";
import { Linearization } from "./linearization.js";
import type { OdeSystem } from "./system.js";

/** The rates of a system near a state: the fastest of all, and that of a given direction. */
export interface Rates {
  fastest: number;
  along: number;
}

/** Measures rates along a trajectory. The power iteration carries on from one call to the next. */
export function createRateGauge(system: OdeSystem): (y: Float64Array, time: number, direction?: Float64Array) => Rates {
  const jacobian = new Linearization(system, system.cheapFlow ?? system.flow);
  const vector = (): Float64Array => new Float64Array(system.size);
  const [fastMode, motion, image] = [vector().map((_, i) => 1 + Math.sin(i + 1) / 2), vector(), vector()];
  const stretch = (x: Float64Array): number => {
    const length = Math.sqrt(dot(x, x));
    if (!(length > 0)) return 0;
    for (let i = 0; i < x.length; i++) x[i] /= length;
    jacobian.times(x, image);
    const rate = Math.sqrt(dot(image, image));
    if (!(rate > 0 && Number.isFinite(rate))) return 0;
    x.set(image);
    return rate;
  };
  return (y, time, direction) => {
    jacobian.moveTo(y, time);
    stretch(fastMode);
    for (let i = 0; i < y.length; i++) motion[i] = (direction ?? jacobian.slope)[i] / jacobian.scale[i];
    return { fastest: stretch(fastMode), along: stretch(motion) };
  };
}
