import { InputError } from "../../lib/errors.js";
import { resolveActivation } from "../activations/index.js";
import { DEFAULT_POINTS, valuesOf } from "../experiment/access.js";
import type { Experiment, ExperimentInput } from "../experiment/schema.js";
import { checkTeacher } from "../model/teacher.js";
import { type Diagram, type Label, statesAt } from "./branches.js";
import { type Kernel, kernelOf } from "./kernel.js";
import { automaticRange } from "./range.js";
import type { Transition } from "./transitions.js";

/** An output weight within this share of the scaling's differs from it only by rounding. */
export const SAME_WEIGHT = 1e-12;

/** The kernel of an experiment. Refuses the keys that would change the answer and that the theory does not have. */
export function equilibriumKernel(experiment: Experiment): Kernel {
  const { activation, teacherActivation = activation, T, a, noise } = experiment;
  const [K, M] = [valuesOf(experiment, "K"), valuesOf(experiment, "M")];
  const needs = (key: string, what: string): never => {
    throw new InputError(`${key}: the equilibrium theory needs ${what}.`);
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
  if (noise > 0) needs("noise", "noise-free labels");
  const student = resolveActivation(activation);
  if (teacherActivation !== activation && resolveActivation(teacherActivation, "teacherActivation") !== student) {
    needs("teacherActivation", "the same activation in teacher and student");
  }
  return kernelOf(student.averages);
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
