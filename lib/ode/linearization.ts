import { maxAbs, typedVectors } from "../arrays.js";
import { type CoupledMatrix, probeMatrix } from "../coupled/matrix.js";
import { mixParts, type Parts, placeAlone } from "../coupled/parts.js";
import type { Flow, OdeSystem } from "./system.js";

/** About the square root of the rounding, which balances it against the curvature. */
const NUDGE = 1e-7;
/** J is taken this many nudges toward the centre, so that no nudge leaves the domain. */
const INSET = 6;
/** An entry of a block below this share of the largest in its column is rounding. Leaving it out keeps the blocks sparse. */
const ROUNDING = 1e-11;
/** The most entries of all the blocks of a coupled Jacobian, which then takes about 400 MB with its factors. */
const MOST_ENTRIES = 1.2e7;

/** Whether a system's Jacobian is best held as a coupled matrix. A few parts are cheaper taken together. */
export const isCoupled = (system: OdeSystem): system is OdeSystem & { parts: Parts } =>
  system.parts !== undefined && system.parts.count > 3 && system.parts.count * system.parts.size ** 2 <= MOST_ENTRIES;

/** The Jacobian J of a flow at one state and time, by finite differences, in units of the system's scales there. */
export class Linearization {
  readonly scale: Float64Array;
  /** The flow at the state. */
  readonly slope: Float64Array;
  private time?: number;
  private readonly state: Float64Array;
  private readonly nudged: Float64Array;
  private readonly spare: Float64Array;
  private readonly axis: Float64Array;

  constructor(
    private readonly system: OdeSystem,
    public flow: Flow,
  ) {
    [this.scale, this.slope, this.state, this.nudged, this.spare, this.axis] = typedVectors(6, system.size);
  }

  moveTo(y: Float64Array, time?: number): void {
    this.time = time;
    const { state, system } = this;
    const centre = system.centre?.(y);
    const share = INSET * (system.nudge ?? NUDGE);
    for (let i = 0; i < y.length; i++) state[i] = centre ? y[i] + share * (centre[i] - y[i]) : y[i];
    system.measure(y, this.scale, this.spare, time);
    this.flow(state, this.slope, time);
  }

  /** Writes J x, for an `x` of about unit length. */
  times(x: Float64Array, out: Float64Array): void {
    const { scale, state, nudged, slope } = this;
    const { nudge = NUDGE } = this.system;
    for (let i = 0; i < x.length; i++) nudged[i] = state[i] + nudge * scale[i] * x[i];
    this.flow(nudged, out, this.time);
    for (let i = 0; i < x.length; i++) out[i] = (out[i] - slope[i]) / (nudge * scale[i]);
  }

  /** J for a system of parts. They must share their units, so `scale` becomes their mean. */
  coupled(parts: Parts): CoupledMatrix {
    const { scale, state, nudged, slope, spare } = this;
    const mean = mixParts(scale, parts.size, parts.weights[0], spare.slice());
    let longest = 1;
    for (let j = 0; j < scale.length; j++) {
      longest = Math.max(longest, scale[j] / mean[placeAlone(parts, j)]);
      scale[j] = mean[placeAlone(parts, j)];
    }
    const step = Math.min(longest, 1 / NUDGE);
    return probeMatrix(parts, scale.length, (x, keepsSums) => {
      if (!keepsSums) this.times(x, spare);
      else {
        for (let i = 0; i < x.length; i++) nudged[i] = state[i] + step * scale[i] * x[i];
        this.flow(nudged, spare, this.time);
        for (let i = 0; i < x.length; i++) spare[i] = (spare[i] - slope[i]) / (step * scale[i]);
        for (let from = 0; from < parts.count * parts.size; from += parts.size) {
          const own = spare.subarray(from, from + parts.size);
          const least = ROUNDING * maxAbs(own);
          for (let i = 0; i < own.length; i++) if (Math.abs(own[i]) < least) own[i] = 0;
        }
      }
      return spare;
    });
  }

  /** Writes J by rows. */
  dense(out: Float64Array): void {
    const n = this.system.size;
    const { axis } = this;
    axis.fill(0);
    for (let j = 0; j < n; j++) {
      axis[j] = 1;
      this.times(axis, this.spare);
      axis[j] = 0;
      for (let i = 0; i < n; i++) out[i * n + j] = this.spare[i];
    }
  }
}
