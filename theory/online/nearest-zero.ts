import { maxAbs } from "../../lib/arrays.js";
import { cholesky } from "../../lib/cholesky.js";
import { ComputationError, InputError } from "../../lib/errors.js";
import { findZero, type NewtonOptions } from "../../lib/newton.js";
import { integrate } from "../../lib/ode/integrate.js";
import { Stalled, type Step } from "../../lib/ode/system.js";
import type { Model } from "../model/model.js";
import { type Overlaps, teacherFirstCovariance } from "../model/overlaps.js";
import { effectiveEta, evenState, hasParts, partStates } from "../model/parts.js";
import { addedVariance, type Chart } from "./chart.js";
import { generalChart } from "./general-chart.js";
import { hasSaturatedUnit } from "./saturation.js";
import { searchModel, searchStart } from "./search-model.js";

/** The eigenvalues take a dense Jacobian of all the overlaps. */
const MOST_FIELDS = 24;
/** Newton's method starts this often along the flow, at times that grow by `SPACING`, up to `LONGEST` in units of the pace. */
const MOST_PROBES = 22;
const SPACING = 2;
const LONGEST = 1e9;
const SKETCH = { relative: 1e-4, floor: 1e-10 };
const RUNAWAY = 1e9;
/** The error that a fixed point may have, and by how much it may miss the valid covariances. */
const ACCURACY = 1e-7;
const SLACK = 1e-6;
/** Norms on the sphere and families of fixed points make the Jacobian singular, so it is shifted by this share of the pace. */
const SHIFT = 1e-9;
/** The variance that rounds off a kink at w = 0 gives the flow zeros of its own there. A true one has a norm this many times larger. */
const BEYOND_ROUNDING = 1e6;

/** The order of the flow's rates. */
const paceOf = (model: Model, { v }: Overlaps): number =>
  (effectiveEta(model) + model.etaBias) * maxAbs(v) ** 2 + model.etaOutput;

export function isValid(model: Model, state: Overlaps): boolean {
  return partStates(model, state).every((part) =>
    cholesky(teacherFirstCovariance(model, part).map((row, a) => row.with(a, row[a] + SLACK))),
  );
}

/** How Newton's method looks for a fixed point with matrices near `start`. */
export function searchOptions(
  model: Model,
  chart: Chart<Overlaps>,
  start: Overlaps,
): Required<Pick<NewtonOptions, "shift" | "isAllowed">> {
  const least = BEYOND_ROUNDING * addedVariance(model);
  return {
    shift: SHIFT * paceOf(model, start),
    isAllowed: (y) => chart.norms(evenState(model, chart.decode(y, true))).every((norm) => norm > least),
  };
}

/**
 * The nearest of the fixed points that Newton's method reaches from `start` and from states along the flow from it.
 * The flow takes out the fast modes first, which widens Newton's reach a good deal.
 */
export function nearestZero(full: Model, given: Overlaps): Overlaps {
  const model = searchModel(full);
  const start = hasParts(model) ? given : searchStart(full, given);
  if (model.K + model.M > MOST_FIELDS) {
    throw new InputError(
      `K: K + M = ${model.K + model.M} is above the limit of ${MOST_FIELDS} for a fixed point with matrices. Give init as {R, S, Q, C}.`,
    );
  }
  const chart = generalChart(model, start);
  const origin = chart.encode(start);
  const away = (y: Float64Array): number => Math.hypot(...y.map((value, i) => value - origin[i]));
  let best: Float64Array | undefined;
  const probe = (y: Float64Array): void => {
    const zero = findZero(chart.system, y, searchOptions(model, chart, start));
    if (!zero || zero.uncertainty > ACCURACY || !isValid(model, chart.decode(zero.y))) return;
    if (hasSaturatedUnit(model, chart.decode(zero.y))) return;
    if (!best || away(zero.y) < away(best)) best = zero.y;
  };
  probe(origin);
  const pace = paceOf(model, start);
  let [nextProbe, probes] = [0.5 / pace, 0];
  const observe = ({ to, y }: Step): boolean => {
    // Once the flow is nearly as far away as a known fixed point, it is unlikely to lead to a nearer one.
    if (maxAbs(y) > RUNAWAY || (best && away(y) > 0.9 * away(best))) return false;
    if (to < nextProbe) return true;
    nextProbe = SPACING * to;
    probe(y);
    return ++probes < MOST_PROBES;
  };
  try {
    integrate(chart.system, { time: 0, y: origin.slice(), end: LONGEST / pace, tolerance: SKETCH, observe });
  } catch (error) {
    if (!(error instanceof Stalled)) throw error;
  }
  if (best) return chart.decode(best);
  throw new ComputationError(
    "No fixed point was found near init, nor along the flow from it. The run may diverge, or approach its limit only as a power law.",
  );
}
