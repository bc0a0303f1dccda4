import { distinct } from "../../lib/arrays.js";
import { InputError } from "../../lib/errors.js";
import { type Diagram, statesAt } from "../equilibrium/branches.js";
import type { Transition } from "../equilibrium/transitions.js";
import { checkResultSize, valuesOf } from "../experiment/access.js";
import type { Experiment } from "../experiment/schema.js";
import { markTransitions, type Replicon } from "./replicon.js";

/** The numbers in the states at one α, roughly. */
const NUMBERS = 40;

/** The transitions at each β of an experiment, and the states too if it has α. */
export function betaTable<State extends Replicon, Each extends Transition>(
  experiment: Experiment,
  solve: (beta: number, index: number) => Omit<Diagram<State>, "transitions"> & { transitions: Each[] },
) {
  const [betas, alphas] = [valuesOf(experiment, "beta"), valuesOf(experiment, "alpha")];
  if (!betas.length) throw new InputError("beta: is required, and has no default.");
  checkResultSize(NUMBERS * betas.length * alphas.length, ["beta", "alpha"]);
  const rows = betas.map((beta, index) => {
    const diagram = solve(beta, index);
    const transitions = markTransitions(diagram).map((transition) => ({ beta, ...transition }));
    const states = alphas.flatMap((alpha) => statesAt<State>(diagram, alpha)).map((state) => ({ beta, ...state }));
    return { transitions, states, notes: diagram.notes };
  });
  return {
    transitions: rows.flatMap(({ transitions }) => transitions),
    states: rows.flatMap(({ states }) => states),
    notes: distinct(rows.flatMap(({ notes }) => notes)),
  };
}
