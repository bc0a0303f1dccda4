import { distinct, lastOf, linspace, rising } from "../../lib/arrays.js";
import { InputError } from "../../lib/errors.js";
import { resolveActivation } from "../activations/index.js";
import { checkResultSize, DEFAULT_POINTS, valuesOf } from "../experiment/access.js";
import type { Experiment, ExperimentInput } from "../experiment/schema.js";
import { checkTeacher } from "../model/teacher.js";
import { type Diagram, type Label, statesAt } from "./branches.js";
import { type Kernel, kernelOf } from "./kernel.js";
import type { Transition } from "./transitions.js";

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
    if ([a ?? []].flat().some((weight) => !(Math.abs(weight * Math.sqrt(units) - 1) < 1e-12))) {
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

/** The α_s, α_c and α_d of some transitions, each once. */
export function criticalValues(transitions: readonly Transition[]): number[] {
  return distinct(transitions.flatMap(({ alphaS, alphaC, alphaD }) => [alphaS, alphaC, alphaD ?? alphaC]));
}

/** The end of a range of α that shows the transitions. It leaves out an α_d that lies far beyond them. */
export function rangeEnd(transitions: readonly Transition[]): number {
  if (!transitions.length) return 10;
  const last = lastOf(transitions).alphaC;
  const near = criticalValues(transitions).filter((alpha) => alpha < 4 * last);
  return Number(Math.max(2.5 * last, 1.25 * Math.max(...near)).toPrecision(2));
}

/** `count` values of α: even steps, and among them the critical values themselves. */
function automaticRange(transitions: readonly Transition[], count: number): number[] {
  const end = rangeEnd(transitions);
  const critical = criticalValues(transitions).filter((alpha) => alpha < end);
  const extra = count > 3 * critical.length ? critical : [];
  const steps = linspace(0, end, count - extra.length + 1).map((alpha) => Number(alpha.toPrecision(12)));
  return rising([...steps.slice(1), ...extra]);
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
  return { transition, laterTransitions, states: alphas.flatMap((value) => statesAt(diagram, value)) };
}

/** The keys that repeat `solveAt`. */
export function echoAlpha({ alpha, points = DEFAULT_POINTS }: Experiment): ExperimentInput {
  return alpha === undefined ? { points } : { alpha };
}

/** Transitions and states against K or β. */
export interface PhaseTable<Key, State> {
  /** One entry for each transition at each value, in order of α. */
  transitions: (Key & Transition)[];
  /** The states at each value, if α was given. */
  states: (Key & Label & State)[];
  notes: string[];
}

/** Solves the diagram at each value of `key`. */
export function phaseTable<Key extends object, State>(
  experiment: Experiment,
  key: "K" | "beta",
  solve: (value: number) => [Key, Diagram<State>],
): PhaseTable<Key, State> {
  const [values, alphas] = [valuesOf(experiment, key), valuesOf(experiment, "alpha")];
  if (!values.length) throw new InputError(`${key}: is required, and has no default.`);
  checkResultSize(40 * values.length * alphas.length, [key, "alpha"]);
  const table: PhaseTable<Key, State> = { transitions: [], states: [], notes: [] };
  for (const value of values) {
    const [label, diagram] = solve(value);
    if (alphas.length) table.notes = distinct([...table.notes, ...diagram.notes]);
    for (const transition of diagram.transitions) table.transitions.push({ ...label, ...transition });
    for (const state of alphas.flatMap((alpha) => statesAt(diagram, alpha))) table.states.push({ ...label, ...state });
  }
  return table;
}

export function linearNotes({ plateau }: Kernel): string[] {
  return plateau > 0 ? [] : ["A linear activation has no transition: its units gain nothing by specializing."];
}
