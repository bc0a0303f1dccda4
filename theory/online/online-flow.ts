import { type Matrix, matrix, maxAbs } from "../../lib/arrays.js";
import { ComputationError, InputError } from "../../lib/errors.js";
import type { Flow } from "../../lib/ode/system.js";
import { changesInTime } from "../experiment/access.js";
import { SCHEDULED_KEYS } from "../experiment/rule-keys.js";
import { type ExperimentInput, parseExperiment } from "../experiment/schema.js";
import { entryName } from "../model/blocks.js";
import { type GivenState, modelFor, readState } from "../model/given-state.js";
import { checkMatrixSize, type Model } from "../model/model.js";
import type { Overlaps } from "../model/overlaps.js";
import { buildStages } from "../model/stages.js";
import { type OwnTerm, refuseOptions, withOwnTerms } from "../rule/own-term.js";
import { moves } from "../rule/rule.js";
import { generalChart } from "./general-chart.js";
import { jacobianAt } from "./jacobian.js";
import { Packing } from "./packing.js";

/** The right-hand side of the on-line ODEs. */
export interface OnlineFlow {
  /** The overlaps that are variables, such as Q_1_2, in the order of the Jacobian's rows and columns. */
  variables: string[];
  /** dQ/dt, dR/dt, dv/dt and, with biases, dβ/dt. */
  rate(state: GivenState, time?: number): Overlaps;
  /** ∂(dy_i/dt)/∂y_j, by extrapolated differences. */
  jacobian(state: GivenState, time?: number): Matrix;
}

/** Differences that have not settled to this share of the largest entry are not returned as a derivative. */
const UNSETTLED = 1e-5;

/**
 * The flow of an experiment's learning rule, with any `terms` of the caller's own.
 *
 * @example onlineFlow({ K: 1, eta: 1 }).rate({ Q: [[0.5]], R: [[0]] }).R[0][0]
 */
export function onlineFlow(
  input: ExperimentInput,
  { terms, ...others }: { terms?: readonly OwnTerm[] } = {},
): OnlineFlow {
  refuseOptions(others, "terms");
  const experiment = parseExperiment(input);
  if (experiment.stages) throw changesInTime("stages");
  // A schedule is checked up to the time that is asked for.
  const modelUntil = (time: number): Model => {
    const [{ model }] = buildStages(experiment, time);
    // A rate that is still 0 has its term and variables all the same.
    for (const key of SCHEDULED_KEYS) if (model.schedules?.[key]) model[key] ||= 1;
    return withOwnTerms(model, terms);
  };
  const model = modelUntil(0);
  if (model.spectrum) throw new InputError("spectrum: is not covered by onlineFlow, whose states have one part.");
  checkMatrixSize(model);
  const chartAt = (given: GivenState, time: number) => {
    const full = modelFor(model.schedules ? modelUntil(time) : model, given);
    const state = readState(full, given);
    const chart = generalChart(full, state);
    return { chart, y: chart.encode(state) };
  };
  return {
    variables: new Packing(model).entries().map(entryName),
    rate(state, time = 0) {
      const { chart, y } = chartAt(state, time);
      const out = new Float64Array(y.length);
      chart.system.flow(y, out, time);
      if (!out.every(Number.isFinite)) throw new ComputationError("The flow has no finite value at this state.");
      const rate = chart.decode(out);
      for (const block of ["v", "bias"] as const) if (!moves(model, block)) rate[block]?.fill(0);
      return rate;
    },
    jacobian(state, time = 0) {
      const { chart, y } = chartAt(state, time);
      const flow: Flow = (z, out) => chart.system.flow(z, out, time);
      const { matrix: J, error, scale } = jacobianAt(model, { ...chart, system: { ...chart.system, flow } }, y);
      if (!(error <= UNSETTLED * maxAbs(J.map(maxAbs)))) {
        throw new ComputationError("The flow has no derivative at this state that differences can find.");
      }
      return matrix(y.length, y.length, (i, j) => (scale[i] * J[i][j]) / scale[j]);
    },
  };
}
