import { ComputationError } from "../../lib/errors.js";
import { findZero, type Zero } from "../../lib/newton.js";
import type { Experiment } from "../experiment/schema.js";
import type { Model } from "../model/model.js";
import type { SymmetricOverlaps } from "../model/overlaps.js";
import { hasUniformTeacher, type UniformModel } from "../model/start.js";
import { type Anchor, anchorOf } from "./anchor.js";
import { normScale } from "./chart.js";
import { roughModel } from "./rough-model.js";
import { settle } from "./settle.js";
import { type SymmetricChart, symmetricChart } from "./symmetric-chart.js";

export interface PlateauState extends SymmetricOverlaps {
  epsilon: number;
  /** The growth rate of R − S. */
  escapeRate: number;
}

const noPlateau = (reason: string): ComputationError => new ComputationError(`There is no plateau: ${reason}.`);

/** Whether a unit's norm can be traded against its output weight at no cost, as for ReLU, with nothing to restore it. */
export function isScaleFree({ student, etaOutput, spherical, weightDecay, order }: Model): boolean {
  const isHomogeneous = [-1.3, 0.7].every((x) => Math.abs(student.value(3 * x) - 3 * student.value(x)) < 1e-12);
  return etaOutput > 0 && !spherical && isHomogeneous && !(weightDecay > 0 && order === "full");
}

function checkHasPlateau(model: Model, { v }: Anchor): asserts model is UniformModel {
  if (Math.min(model.K, model.M) === 1)
    throw noPlateau("with K = 1 or M = 1 there are no units to share out, and no R − S to grow");
  if (!hasUniformTeacher(model)) {
    throw noPlateau(
      "the teacher units differ in T or a, so no fixed point has R = S. Use committee fixed-points with a start in init",
    );
  }
  const t = model.T.diagonal;
  if (t === model.T.offDiagonal || model.a === 0) throw noPlateau("the teacher has no distinct units to specialize on");
  if (v === 0 && !model.etaOutput) throw noPlateau("with v = 0 the student does not learn");
  if (isScaleFree(model))
    throw noPlateau(
      "with a trained second layer, this activation lets each norm drift against its output weight. Use spherical to fix the norms",
    );
  const bend = (c: number): number => Math.abs(model.averages.students.curvature(1, 1, c));
  if (bend(0.5) + bend(-0.3) < 1e-10)
    throw noPlateau("a linear student learns only the sum of its units, so it gains nothing by specializing");
}

function describe(chart: SymmetricChart, y: Float64Array): PlateauState {
  const state = chart.decode(y);
  return { ...state, epsilon: chart.error(state), escapeRate: chart.growth(y) };
}

/** The fixed point with Q = C, if it exists and attracts in Q − C too. For erf at small η it does so only marginally. */
function identicalStudents(model: UniformModel, from: SymmetricOverlaps): PlateauState | undefined {
  const start = model.spherical ? { ...from, C: from.Q } : { ...from, Q: from.C };
  const chart = symmetricChart(model, start, { Delta: 0, E: 0 });
  const zero = settle(chart.system, chart.encode(start), { isAllowed: chart.isAllowed });
  if (typeof zero === "string") return undefined;
  const state = describe(chart, zero.y);
  // dE/dt over E: the drift's part is exact at a tiny E, and the η² part needs an E at which it has digits.
  const growthOf = (order: Model["order"], E: number): [rate: number, noise: number] => {
    const { system } = symmetricChart({ ...model, order, etaOutput: 0, spherical: false }, state, { Delta: 0, E });
    const [y, out, noise] = [Float64Array.of(state.S, state.C, E), new Float64Array(3), new Float64Array(3)];
    system.measure(y, out, noise);
    system.flow(y, out);
    return [out[2] / E - (model.spherical ? (out[1] + out[2]) / state.Q : 0), noise[2] / E];
  };
  const [drift, noise] = growthOf("small-eta", 1e-100);
  const visible = 1e-5 * normScale(model, state.Q);
  const diffusion = growthOf(model.order, visible)[0] - growthOf("small-eta", visible)[0];
  return drift + diffusion <= 64 * noise ? state : undefined;
}

/**
 * Where the η² term is costly, the rough model's flow finds the way, and Newton's method on the true one finishes. A
 * guess with Q near C is no guide, since that is where the two differ in kind.
 */
function fromRoughGuess(model: UniformModel, chart: SymmetricChart, start: SymmetricOverlaps): Zero | undefined {
  if (model.order !== "full" || !Number.isFinite(model.averages.maxFields)) return undefined;
  const { system, deflated, isAllowed, decode } = symmetricChart(roughModel(model), start, {
    Delta: 0,
    E: 1e-30 * start.Q,
  });
  const stop = (y: Float64Array): boolean => decode(y).C > 0.98 * decode(y).Q;
  const guess = settle(system, chart.encode(start), { residual: deflated, isAllowed, stop });
  return typeof guess === "string"
    ? undefined
    : findZero(chart.deflated, guess.y, { isAllowed: chart.isAllowed, reach: 0.3 });
}

/** The fixed point with R = S that attracts a symmetric start. Throws a `ComputationError` that says why if there is none. */
export function findPlateau(model: Model, anchor: Anchor): PlateauState {
  checkHasPlateau(model, anchor);
  const Q = model.spherical ? anchor.Q : model.T.diagonal / 2;
  const start = { R: 0, S: 0, Q, C: 0, v: anchor.v };
  const chart = symmetricChart(model, start, { Delta: 0, E: 1e-30 * Q });
  const options = { residual: chart.deflated, isAllowed: chart.isAllowed };
  let merged: PlateauState | undefined;
  let nextTest = 0.02 * Q;
  const stop = (y: Float64Array): boolean => {
    const state = chart.decode(y);
    if (state.Q - state.C >= nextTest) return false;
    nextTest = (state.Q - state.C) / 1e3;
    merged = identicalStudents(model, state);
    return merged !== undefined;
  };
  const outcome =
    fromRoughGuess(model, chart, start) ?? settle(chart.system, chart.encode(start), { ...options, stop });
  const found = merged ?? (typeof outcome === "string" ? undefined : describe(chart, outcome.y));
  if (found && found.Q < 1e-15 * Q) throw noPlateau("the students shrink to zero");
  if (merged) return merged;
  if (outcome === "runaway")
    throw noPlateau(
      `the norms grow without bound at ${model.order === "full" ? `η = ${model.eta}. Lower eta` : "this setting"}`,
    );
  if (typeof outcome === "string" || !found)
    throw noPlateau("the flow with R = S does not settle at an isolated fixed point");
  const uncertainty = outcome.uncertainty * Math.max(1, (1e-3 * Q) / found.Q);
  if (uncertainty > 1e-6) {
    throw new ComputationError(
      `Rounding leaves the plateau uncertain by ${uncertainty.toPrecision(1)}. At so small an η, use order: small-eta.`,
    );
  }
  return found;
}

/** The plateau that an experiment passes, or undefined if there is none. */
export function plateauIfAny(experiment: Experiment, model: Model): PlateauState | undefined {
  try {
    return findPlateau(model, anchorOf(experiment, model));
  } catch (error) {
    if (error instanceof ComputationError) return undefined;
    throw error;
  }
}
