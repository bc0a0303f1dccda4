import { maxAbs } from "../../lib/arrays.js";
import { cholesky } from "../../lib/cholesky.js";
import { ComputationError, InputError } from "../../lib/errors.js";
import { findZero } from "../../lib/newton.js";
import { integrate } from "../../lib/ode/integrate.js";
import { Stalled, type Step } from "../../lib/ode/system.js";
import type { Model } from "../model/model.js";
import { type Overlaps, teacherFirstCovariance } from "../model/overlaps.js";
import type { Chart } from "./chart.js";

/** Each Newton step takes a dense Jacobian of all the overlaps. */
const MOST_FIELDS = 24;
const MOST_PROBES = 14;

/**
 * The nearest of the fixed points that Newton's method reaches from `start` and from states along the flow from it.
 * The flow takes out the fast modes first, which widens Newton's reach a good deal.
 */
export function nearestZero(model: Model, chart: Chart<Overlaps>, start: Overlaps): Float64Array {
  if (model.K + model.M > MOST_FIELDS) {
    throw new InputError(
      `K: K + M = ${model.K + model.M} is above the limit of ${MOST_FIELDS} for a fixed point with matrices. Give init as {R, S, Q, C}.`,
    );
  }
  const { system } = chart;
  const origin = chart.encode(start);
  const distance = (y: Float64Array): number => Math.hypot(...y.map((value, i) => value - origin[i]));
  const isValid = (y: Float64Array): boolean =>
    cholesky(teacherFirstCovariance(model, chart.decode(y)).map((row, a) => row.with(a, row[a] + 1e-6))) !== undefined;
  // Norms on the sphere and families of fixed points make the Jacobian singular.
  const rate = model.eta * maxAbs(start.v) ** 2 + model.etaOutput;
  const options = {
    shift: 1e-9 * rate,
    isAllowed: (y: Float64Array) => chart.norms(chart.decode(y)).every((norm) => norm > 0),
  };
  let best: Float64Array | undefined;
  const probe = (y: Float64Array): void => {
    const zero = findZero(system, y, options);
    if (zero && zero.uncertainty < 1e-7 && isValid(zero.y) && (!best || distance(zero.y) < distance(best)))
      best = zero.y;
  };
  probe(origin);
  let [nextProbe, probes] = [0.5 / rate, 0];
  const observe = ({ to, y }: Step): boolean => {
    // Once the flow is further away than a known fixed point, it is unlikely to lead to a nearer one.
    if (maxAbs(y) > 1e9 || (best && distance(y) > 0.9 * distance(best))) return false;
    if (to < nextProbe) return true;
    nextProbe = 3 * to;
    probe(y);
    return ++probes < MOST_PROBES;
  };
  try {
    integrate(system, {
      time: 0,
      y: origin.slice(),
      end: 1e9 / rate,
      tolerance: { relative: 1e-4, floor: 1e-10 },
      observe,
    });
  } catch (error) {
    if (!(error instanceof Stalled)) throw error;
  }
  if (!best)
    throw new ComputationError(
      "No fixed point was found near init, nor along the flow from it. The run may diverge, or approach its limit only as a power law.",
    );
  return best;
}
