// Where and why a run has ended early.
import { cholesky } from "../../lib/cholesky.js";
import { ComputationError } from "../../lib/errors.js";
import { formatNumber } from "../../lib/format.js";
import type { Model } from "../model/model.js";
import { largestNorm, teacherFirstCovariance } from "../model/overlaps.js";
import { modelAt } from "../model/stages.js";
import { describeRates } from "../rule/rule.js";
import type { State } from "./route.js";

/** A covariance that is this share of the largest norm from a valid one comes from magnified errors. */
const INVALID = 1e-3;

/** The last state that a run reached, its units' Q_ii, and what the solver found. */
export interface Ending {
  time: number;
  state: State;
  norms: number[];
  hasRunAway: boolean;
  /** Why the flow could not be computed, if that stopped it. */
  refusal?: Error;
}

/** Without the η² term, dependent students stay so, and nothing takes back an error that leads outside the valid covariances. */
function hasLeftDomain(model: Model, state: State): boolean {
  if (model.order === "full" || "S" in state) return false;
  const margin = INVALID * largestNorm(state);
  return !cholesky(teacherFirstCovariance(model, state).map((row, a) => row.with(a, row[a] + margin)));
}

export function failure(model: Model, { time, state, norms, hasRunAway, refusal }: Ending): ComputationError {
  const [least, most] = [Math.min(...norms), Math.max(...norms)].map((norm) => formatNumber(norm, 3));
  const stopped = (reason: string): ComputationError =>
    new ComputationError(
      `The integration stopped at t = ${formatNumber(time)}, with norms Q_ii from ${least} to ${most}. ${reason}`,
    );
  if (refusal) return stopped(refusal.message);
  if (hasLeftDomain(model, state)) {
    return stopped(
      "The students are linearly dependent, and the flow magnifies each error in that. Start from independent ones, or use order: full.",
    );
  }
  if (hasRunAway) {
    return new ComputationError(
      `The run diverged at t = ${formatNumber(time)}: the weights grow without bound (Q_ii = ${most}), since ${describeRates(modelAt(model, time))} is too large. Lower it; committee rates gives the critical value.`,
    );
  }
  return stopped(
    "The accuracy cannot be kept there, since the flow turns too abruptly or drifts by less than its rounding. Ask for an earlier end time.",
  );
}
