import { InputError } from "../../lib/errors.js";
import { resolveActivation } from "../activations/index.js";
import { DEFAULT_POINTS, valuesOf } from "../experiment/access.js";
import { checkPlainModel } from "../experiment/coverage.js";
import type { Experiment, ExperimentInput } from "../experiment/schema.js";
import { checkTeacher } from "../model/teacher.js";
import { type Diagram, type Label, statesAt } from "./branches.js";
import { type Kernel, kernelOf } from "./kernel.js";
import { automaticRange } from "./range.js";
import { isSign } from "./sign.js";
import type { Transition } from "./transitions.js";

/** An output weight within this share of the scaling's differs from it only by rounding. */
export const SAME_WEIGHT = 1e-12;

/** Refuses a teacher other than the replica theory's: orthonormal, and of the student's own form. */
export function checkMatchedTeacher(experiment: Experiment): void {
  checkPlainModel(experiment, "the replica theory");
  const { activation, teacherActivation = activation, T, a } = experiment;
  const [K, M] = [valuesOf(experiment, "K"), valuesOf(experiment, "M")];
  const needs = (key: string, what: string): never => {
    throw new InputError(`${key}: the replica theory needs ${what}.`);
  };
  if (M.length && String(M) !== String(K)) needs("M", "as many teacher units as student units, K = M");
  for (const units of K.length ? K : [Array.isArray(T) ? T.length : Number.POSITIVE_INFINITY]) {
    const overlaps = checkTeacher(T, units);
    if (Array.isArray(overlaps) || overlaps.diagonal !== 1 || overlaps.offDiagonal !== 0) {
      needs("T", "an orthonormal teacher, with T the identity");
    }
    if ([a ?? []].flat().some((weight) => !(Math.abs(weight * Math.sqrt(units) - 1) < SAME_WEIGHT))) {
      needs("a", "the output weights 1/√K; leave a out");
    }
  }
  if (teacherActivation === activation || (isSign(activation) && isSign(teacherActivation))) return;
  if (
    isSign(activation) ||
    resolveActivation(teacherActivation, "teacherActivation") !== resolveActivation(activation)
  ) {
    needs("teacherActivation", "the same activation in teacher and student");
  }
}

/** The kernel of the replica theory at K → ∞. Refuses the keys that would change the answer and that it does not have. */
export function equilibriumKernel(experiment: Experiment): Kernel {
  const { activation, noise } = experiment;
  checkMatchedTeacher(experiment);
  if (noise > 0) throw new InputError("noise: the replica theory has label noise only at a finite K. Give K.");
  if (isSign(activation)) throw new InputError("activation: the replica theory has sign only at a finite K. Give K.");
  return kernelOf(resolveActivation(activation).averages);
}

/** What the two theories report at one K or β. */
export interface Solved<State> {
  /** The transition out of the unspecialized state; null for a linear activation. */
  transition: Transition | null;
  /** Transitions from one specialized state to another, at larger α. */
  laterTransitions: Transition[];
  states: (Label & State)[];
}

/** The transitions, and the states at the experiment's α or else on a range that shows the transitions. */
export function solveAt<State>(experiment: Experiment, diagram: Diagram<State>): Solved<State> {
  const { alpha, points = DEFAULT_POINTS } = experiment;
  const alphas = alpha === undefined ? automaticRange(diagram.transitions, points) : [alpha].flat();
  const [transition = null, ...laterTransitions] = diagram.transitions;
  const states: Solved<State>["states"] = [];
  for (const value of alphas) states.push(...statesAt(diagram, value));
  return { transition, laterTransitions, states };
}

/** The keys that repeat `solveAt`. */
export function echoAlpha({ alpha, points = DEFAULT_POINTS }: Experiment): ExperimentInput {
  return alpha === undefined ? { points } : { alpha };
}

export function linearNotes({ plateau }: Kernel): string[] {
  return plateau > 0 ? [] : ["A linear activation has no transition: its units gain nothing by specializing."];
}
