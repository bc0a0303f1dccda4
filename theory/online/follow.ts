import { clamp, dot, maxAbs } from "../../lib/arrays.js";
import { ComputationError } from "../../lib/errors.js";
import { formatNumber } from "../../lib/format.js";
import { emptyStatistics, integrate } from "../../lib/ode/integrate.js";
import { magnifySystem } from "../../lib/ode/magnified.js";
import { reduceSystem, type Substitution } from "../../lib/ode/reduced.js";
import { type OdeStatistics, Stalled, type Step, type Tolerance } from "../../lib/ode/system.js";
import type { Model } from "../model/model.js";
import type { Overlaps, SymmetricOverlaps } from "../model/overlaps.js";
import type { UniformModel } from "../model/start.js";
import { type Chart, hasKinks } from "./chart.js";
import { generalChart } from "./general-chart.js";
import { floorsOf, symmetricChart } from "./symmetric-chart.js";
import { findSymmetry, kindsOf, stuckNote, symmetryNote } from "./symmetries.js";

/** A step of the solver, in order parameters. */
export interface Stride<State> {
  from: number;
  to: number;
  /** The state at a time within the step, with its ε_g. */
  at(time: number): State & { epsilon: number };
}

export interface Journey<State> {
  end: number;
  /** Multiplies the default tolerance. */
  looseness: number;
  watch(stride: Stride<State>): void;
}

export interface Report {
  statistics: OdeStatistics;
  notes: string[];
}

/** A run has diverged when its variables have grown by this factor. */
const RUNAWAY = 1e12;
/** A deviation from symmetry this large no longer needs to be magnified. */
const PLAIN = 1e-3;

/** About how much ε_g changes with the overlaps: Σ a², or 1 if that is more. */
function sensitivity({ M, a }: Model): number {
  return Math.max(1, Array.isArray(a) ? dot(a, a) : M * a * a);
}

/** The drop after the plateau is about K times as fast as the escape, so the escape needs K times the accuracy. */
function toleranceOf(model: Model, looseness: number): Tolerance {
  const relative = clamp(5e-8 / model.K, 1e-12, 1e-8);
  return { relative: looseness * relative, floor: Math.max((looseness * 2e-13) / sensitivity(model), 4e-15) };
}

function diverged({ eta, etaOutput }: Model, time: number, norm: number): ComputationError {
  const rates = etaOutput ? `η = ${eta} or η_v = ${etaOutput}` : `η = ${eta}`;
  return new ComputationError(
    `The run diverged at t = ${formatNumber(time)}: the weights grow without bound (Q_ii = ${formatNumber(norm, 3)}), since ${rates} is too large. Lower it; committee rates gives the critical value.`,
  );
}

/** Integrates the chart in the substitution's variables `z`, from `time` until the end or until `isDone`. */
function travel<State extends object>(
  model: Model,
  chart: Chart<State>,
  { system, toOuter }: Pick<Substitution, "system" | "toOuter">,
  from: { time: number; z: Float64Array; statistics: OdeStatistics },
  journey: Journey<State>,
  isDone?: (z: Float64Array) => boolean,
): number {
  const stateOf = (z: Float64Array): State => chart.decode(toOuter(z));
  const largestNorm = (z: Float64Array): number => Math.max(...chart.norms(stateOf(z)));
  const bound = RUNAWAY * Math.max(1, maxAbs(from.z));
  const tolerance = toleranceOf(model, journey.looseness);
  let steps = 0;
  const observe = (step: Step): boolean => {
    if (maxAbs(step.y) > bound) throw diverged(model, step.to, largestNorm(step.y));
    const at = (time: number): State & { epsilon: number } => {
      const state = stateOf(time === step.to ? step.y : step.at(time));
      return Object.assign(state, { epsilon: chart.error(state) });
    };
    journey.watch({ from: step.from, to: step.to, at });
    // A small ε_g needs small errors even while the state drifts far along a direction that ε_g does not see.
    if (steps++ % 8 === 0 || from.statistics.stiffSteps < 2) {
      tolerance.ceiling = (journey.looseness * (1e-6 * at(step.to).epsilon + 1e-11)) / (30 * sensitivity(model));
    }
    return !isDone?.(step.y);
  };
  const course = { time: from.time, y: from.z, end: journey.end, tolerance, observe };
  try {
    integrate(system, course, from.statistics);
    return course.time;
  } catch (error) {
    if (!(error instanceof Stalled)) throw error;
    if (error.refusal) {
      const state = `t = ${formatNumber(error.time)}, with Q_ii up to ${formatNumber(largestNorm(error.y), 3)}`;
      throw new ComputationError(`The integration stopped at ${state}. ${error.refusal.message}`);
    }
    if (maxAbs(error.y) > 1e-8 * bound) throw diverged(model, error.time, largestNorm(error.y));
    const norms = chart.norms(stateOf(error.y));
    const range = `${formatNumber(Math.min(...norms), 3)} to ${formatNumber(Math.max(...norms), 3)}`;
    throw new ComputationError(
      `The integration stopped at t = ${formatNumber(error.time)}, with norms Q_ii from ${range}: the accuracy cannot be kept there, since the flow turns too abruptly or drifts by less than its rounding. Ask for an earlier end time.`,
    );
  }
}

/** Follows a site-symmetric start. */
export function followSymmetric(
  model: UniformModel,
  start: SymmetricOverlaps,
  journey: Journey<SymmetricOverlaps>,
): Report {
  // A single unit has no off-diagonal overlaps, which is the same as having them equal to the diagonal ones.
  const anchor = model.K === 1 ? { ...start, S: start.R, C: start.Q } : start;
  const chart = symmetricChart(model, anchor, floorsOf(anchor));
  const statistics = emptyStatistics();
  travel(
    model,
    chart,
    { system: chart.system, toOuter: (z) => z },
    { time: 0, z: chart.encode(anchor), statistics },
    journey,
  );
  return { statistics, notes: start.R === start.S && model.K > 1 ? [stuckNote("teacher")] : [] };
}

/** Follows any start. Its exact symmetries are kept, and a slight asymmetry is magnified until it has grown. */
export function followGeneral(model: Model, start: Overlaps, journey: Journey<Overlaps>): Report {
  const chart = generalChart(model, start.v);
  const y = chart.encode(start);
  const kinds = kindsOf(model, y.length);
  const exact = findSymmetry(model, chart.system, kinds, y, "exact");
  const reduced = reduceSystem(chart.system, exact);
  const progress = { time: 0, z: reduced.toInner(y), statistics: emptyStatistics() };

  const reducedKinds = kinds.filter((_, j) => exact.leader[j] === j);
  const near = findSymmetry(model, reduced.system, reducedKinds, progress.z, "near");
  // A student with a kink is not smooth where it meets a teacher, and by then it has left the plateaus.
  const hasArrived = (z: Float64Array): boolean =>
    hasKinks(model) && chart.error(chart.decode(reduced.toOuter(z))) < 1e-3 * chart.error(chart.centre(start));
  if (near.leader.some((head, j) => head !== j) && !hasArrived(progress.z)) {
    const { system, toInner, toOuter, deviation } = magnifySystem(reduced.system, near, progress.z);
    const z = toInner(progress.z);
    const magnified = { system, toOuter: (inner: Float64Array) => reduced.toOuter(toOuter(inner)) };
    const isDone = (inner: Float64Array): boolean => deviation(inner) > PLAIN || hasArrived(toOuter(inner));
    progress.time = travel(model, chart, magnified, { ...progress, z }, journey, isDone);
    progress.z = toOuter(z);
  }
  travel(model, chart, reduced, progress, journey);
  const note = symmetryNote(model, exact);
  return { statistics: progress.statistics, notes: note ? [note] : [] };
}
