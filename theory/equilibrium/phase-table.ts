import { distinct } from "../../lib/arrays.js";
import { InputError } from "../../lib/errors.js";
import { checkResultSize, valuesOf } from "../experiment/access.js";
import type { Experiment } from "../experiment/schema.js";
import { diagramOf, type Label, phasesOf, type Solutions, statesAt, type Thermodynamics } from "./branches.js";
import type { Transition } from "./transitions.js";

/** Transitions and states against K or β. */
export interface PhaseTable<Key, State> {
  /** One entry for each transition at each value, in order of α. */
  transitions: (Key & Transition)[];
  /** The states at each value, if α was given. */
  states: (Key & Label & State)[];
  notes: string[];
}

/** Solves the diagram at each value of `key`. */
export function phaseTable<Key extends object, State extends Thermodynamics>(
  experiment: Experiment,
  key: "K" | "beta",
  solve: (value: number) => [Key, Solutions<State>],
): PhaseTable<Key, State> {
  const [values, alphas] = [valuesOf(experiment, key), valuesOf(experiment, "alpha")];
  if (!values.length) throw new InputError(`${key}: is required, and has no default.`);
  checkResultSize(40 * values.length * alphas.length, [key, "alpha"]);
  const table: PhaseTable<Key, State> = { transitions: [], states: [], notes: [] };
  for (const value of values) {
    const [label, solutions] = solve(value);
    const diagram = alphas.length ? diagramOf(solutions) : undefined;
    const { transitions } = diagram ?? phasesOf(solutions);
    for (const transition of transitions) table.transitions.push({ ...label, ...transition });
    if (!diagram) continue;
    table.notes = distinct([...table.notes, ...diagram.notes]);
    for (const state of alphas.flatMap((alpha) => statesAt(diagram, alpha))) table.states.push({ ...label, ...state });
  }
  return table;
}
