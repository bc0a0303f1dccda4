// The tables that `equilibrium` and `replica` share.

import { distinct } from "../lib/arrays.js";
import { formatNumber } from "../lib/format.js";
import { type Row, thin, toText } from "../lib/table.js";
import type { Landscape, Transition } from "../theory/equilibrium/index.js";
import type { Solved } from "../theory/equilibrium/setting.js";
import type { ExperimentInput } from "../theory/experiment/schema.js";
import type { Tables } from "./command.js";

const DIGITS = 9;
const SYMBOLS: Record<string, string> = {
  ...{ alpha: "α", beta: "β", alphaS: "α_s", alphaC: "α_c", alphaD: "α_d", epsilon: "ε_g", freeEnergy: "free energy" },
  ...{
    Delta: "Δ",
    delta: "δ",
    SHat: "Ŝ",
    pHat: "p̂",
    CTilde: "C̃",
    RMax: "largest R",
    replicaSymmetry: "replica symmetry",
    bayesError: "Bayes error",
    trainingError: "ε_t",
    unstableModes: "unstable modes",
  },
};

/** A table with symbols for headings. `shown` is what is printed of `rows`. */
export function table(rows: readonly object[], shown = thin(rows, 60), digits = 6): string {
  const named = shown.map((row) => Object.fromEntries(Object.entries(row).map(([key, x]) => [SYMBOLS[key] ?? key, x])));
  const more = shown.length < rows.length ? `\n${shown.length} of ${rows.length} rows; --csv prints them all.` : "";
  return toText(named as Row[], digits) + more;
}

function transitionText({ into, ...transition }: Transition): string {
  if (into) return `${transitionText(transition)}; into ${into}`;
  const { order, alphaS, alphaC, alphaD } = transition;
  const [s, c, d] = [alphaS, alphaC, alphaD].map((alpha) => (alpha ? formatNumber(alpha, DIGITS) : "none"));
  if (order === "continuous") return `continuous, at α_c = ${c}`;
  const window = alphaD && alphaD < 1.01 * alphaS ? ` (a window of ${formatNumber(alphaD - alphaS, 2)} in α)` : "";
  return `first order, α_s = ${s}, α_c = ${c}, α_d = ${d}${window}`;
}

/** The transitions, and every state at a few values of α. */
export function solvedText(heading: string, { transition, laterTransitions, states }: Solved<object>): string {
  const alphas = distinct(states.map(({ alpha }) => alpha));
  const few = new Set(thin(alphas, alphas.length > 20 ? 8 : 20));
  return [
    heading,
    `Transition: ${transition ? transitionText(transition) : "none"}`,
    ...laterTransitions.map(
      (later) => `Then${later.into ? "" : ", between specialized states"}: ${transitionText(later)}`,
    ),
    "",
    table(
      states,
      states.filter(({ alpha, branch, stability }) => {
        // Over a range of α the many saddles of this branch would bury the rest.
        return few.has(alpha) && !(alphas.length > 20 && branch === "partly-specialized" && stability === "unstable");
      }),
    ),
  ].join("\n");
}

export function phasesText(
  heading: string,
  { transitions, states }: { transitions: object[]; states: object[] },
): string {
  const first = transitions.length ? table(transitions, undefined, DIGITS) : "Transition: none";
  return [heading, first, ...(states.length ? [table(states)] : [])].join("\n\n");
}

export function landscapeText(heading: string, result: Landscape): string {
  return `${solvedText(heading, result)}\n\n${table(result.points, thin(result.points, 15))}`;
}

/** A state without its matrices and blocks, which no cell can hold, and with a column for each of its errors. */
export function cellsOf(state: object): Row {
  if ("errors" in state) {
    const { errors, ...values } = state;
    const columns = Object.entries(errors as Row).map(([key, error]) => [`${key}Error`, error]);
    return { ...values, ...Object.fromEntries(columns) };
  }
  if (!("blocks" in state)) return { ...state };
  return Object.fromEntries(Object.entries(state).filter(([, value]) => typeof value !== "object")) as Row;
}

/** One row for each state if α was given, and otherwise for each transition. */
export function phaseRows({ states, transitions }: Record<"states" | "transitions", object[]>): Row[] {
  return (states.length ? states : transitions).map(cellsOf);
}

/** For a grid: the states at each α if α is given, and otherwise the transitions. */
export function phaseTables(result: Solved<object> & { alphaDefinition: string }, input: ExperimentInput): Tables {
  const transitions = result.transition ? [result.transition, ...result.laterTransitions] : [];
  const rows = ("alpha" in input ? result.states : transitions).map(cellsOf);
  return { rows, notes: [`Here ${result.alphaDefinition}.`] };
}

export const PHASE_COLUMNS = { keys: ["alpha"], kind: "stability", apart: ["branch"] };

export const PHASE_REASONS = {
  scaling: "the equilibrium theories have the sqrt scaling",
  points: "it spaces the values of α only for one diagram without alpha",
};
