import { formatNumber } from "../../lib/format.js";
import { version } from "../../lib/version.js";
import type { Result } from "../experiment/access.js";
import { type ExperimentInput, parseExperiment } from "../experiment/schema.js";
import type { Model } from "../model/model.js";
import { hasUniformTeacher, type UniformModel } from "../model/start.js";
import { anchorOf, echoAnchor } from "./anchor.js";
import { fastestRate } from "./fastest-rate.js";
import { findPlateau, type PlateauState } from "./plateau-state.js";
import { echoStationary, stationaryModel } from "./stationary-model.js";

export interface PlateauResult extends Result, PlateauState {
  /** The published formulas, where they apply, as a check on the solver. */
  closedForm: Omit<PlateauState, "v"> | null;
  /** With `N`, or if R − S does not grow: the growth rate of the fastest mode, where one outgrows R − S; else `escapeRate`. */
  fastestRate?: number;
  /** With `N`: ln N/(2·fastestRate), the time on the plateau from a symmetric start, up to a constant. */
  predictedLength?: number;
}

function closedForm(model: Model, v: number): PlateauResult["closedForm"] {
  if (!hasUniformTeacher(model)) return null;
  const { K, M, T, a, eta, student, teacher } = model;
  const isErf = student === teacher && ["erf", "shifted-erf"].includes(student.name);
  const isPlain = model.order === "small-eta" && !model.weightDecay && !model.spherical;
  if (!isErf || !isPlain || K !== M || T.diagonal !== 1 || T.offDiagonal || Math.abs(v / a - 1) > 1e-9) return null;
  const [R, Q] = [1 / Math.sqrt(K * (2 * K - 1)), 1 / (2 * K - 1)];
  const epsilon = ((a * a * K) / Math.PI) * (Math.PI / 6 - K * Math.asin(1 / (2 * K)));
  const escapeRate = (a * a * eta * 2 * K) / (Math.PI * Math.sqrt(2 * K - 1) * (2 * K + 1) ** 1.5);
  return { R, S: R, Q, C: Q, epsilon, escapeRate };
}

/**
 * The symmetric plateau of on-line learning at one setting, found from the flow.
 *
 * @example plateau({ K: 5 }).epsilon // 0.0362263…
 */
export function plateau(input: ExperimentInput): PlateauResult {
  const experiment = parseExperiment(input);
  const model = stationaryModel(experiment);
  const state = findPlateau(model, anchorOf(experiment, model));
  const N = typeof experiment.N === "number" ? experiment.N : undefined;
  const fastest = N || state.escapeRate <= 0 ? fastestRate(model as UniformModel, state) : undefined;
  const notes: string[] = [];
  if (fastest !== undefined && fastest > state.escapeRate) {
    notes.push(
      `The students part from each other at the rate ${formatNumber(fastest)}, faster than R − S grows. That mode decides how long a run stays.`,
    );
  } else if (state.escapeRate <= 0) {
    notes.push("The escape rate is not positive: no small asymmetry grows, so a start near this plateau stays on it.");
  }
  if (model.noise && model.order === "small-eta")
    notes.push("Label noise acts only through the η² term, which small-eta drops.");
  return {
    experiment: { ...echoStationary(experiment, model), ...echoAnchor(experiment), ...(N && { N }) },
    version,
    ...state,
    closedForm: closedForm(model, state.v),
    ...(fastest !== undefined && { fastestRate: fastest }),
    ...(N && fastest && fastest > 0 && { predictedLength: Math.log(N) / (2 * fastest) }),
    notes,
  };
}
