import { maxAbs } from "../../lib/arrays.js";
import { type NewtonOptions, type Zero, zeroFinder } from "../../lib/newton.js";
import { integrate } from "../../lib/ode/integrate.js";
import { rightmostRate } from "../../lib/ode/rightmost-rate.js";
import { type OdeSystem, Stalled, type Step } from "../../lib/ode/system.js";

/** Where a flow led: to a fixed point, to ever larger weights, to a state that `stop` accepted, or nowhere. */
export type Outcome = Zero | "runaway" | "stopped" | "restless";

export interface SettleOptions extends NewtonOptions {
  /** The system whose zero is polished, if not the one that is followed. */
  residual?: OdeSystem;
  stop?(y: Float64Array): boolean;
}

/** The path matters only for picking the attractor. Newton's method supplies the digits. */
const ROUGH = { relative: 3e-3, floor: 1e-7 };
/** On the sphere, the norm that is left over passes from part to part down to the slowest, in a time of up to 1/λ². */
const MOST_STEPS = { plain: 3000, heldParts: 20_000 };
/** How far Newton's first step may lead, in units of the scales. */
const REACH = 0.03;
/** The growth of the variables that counts as a runaway; and that which does if the solver stalls. */
const RUNAWAY = 1e6;
const STALLED_RUNAWAY = 1e3;

/** Newton's method can stall short of a point whose slowest parts have far to go. The flow then takes them there. */
const STALLED = 1e-8;
export const isSettled = ({ parts }: OdeSystem, { uncertainty }: Zero): boolean => !parts || uncertainty <= STALLED;

/** Whether no mode of the system grows at its zero `y`. */
export const attracts = (system: OdeSystem, y: Float64Array): boolean => rightmostRate(system, y) <= 0;

/** Follows the flow from `start` until an attracting fixed point is within easy reach of Newton's method, and polishes that. */
export function settle(system: OdeSystem, start: Float64Array, options: SettleOptions = {}): Outcome {
  const zeroNear = zeroFinder(options.residual ?? system, { ...options, reach: REACH });
  const size = Math.max(1, maxAbs(start));
  const mostSteps = system.parts && system.parts.weights.length > 1 ? MOST_STEPS.heldParts : MOST_STEPS.plain;
  let outcome: Outcome = "restless";
  let [nextProbe, steps] = [0, 0];
  const observe = ({ to, y }: Step): boolean => {
    if (maxAbs(y) > RUNAWAY * size) outcome = "runaway";
    else if (options.stop?.(y)) outcome = "stopped";
    else if (to >= nextProbe) {
      nextProbe = 2 * to;
      const zero = zeroNear(y);
      if (zero && isSettled(system, zero) && attracts(system, zero.y)) outcome = zero;
    }
    return outcome === "restless" && ++steps < mostSteps;
  };
  try {
    integrate(system, { time: 0, y: start.slice(), end: 1e40, tolerance: ROUGH, observe });
  } catch (error) {
    if (!(error instanceof Stalled)) throw error;
    if (error.refusal) throw error.refusal;
    if (maxAbs(error.y) > STALLED_RUNAWAY * size) return "runaway";
  }
  return outcome;
}
