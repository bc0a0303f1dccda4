// The text of `replica` at a finite K, where each number is printed with its error.

import { distinct } from "../lib/arrays.js";
import { formatNumber } from "../lib/format.js";
import { paragraphs, thin } from "../lib/table.js";
import type {
  FiniteReplicaPhases,
  FiniteReplicaStates,
  FiniteReplicaTransition,
} from "../theory/replica/finite/replica.js";
import { table } from "./phases.js";

/** An overlap that is smaller than this, with its error, is the rounding of a zero. */
const ROUNDING = 1e-12;
/** Values of α that are all printed, and how many are of a longer list. */
const ALPHAS = { all: 20, few: 8 };

/** A number with its error in units of the last digit, rounded up: 0.00939(2). */
export function withError(value: number, error: number): string {
  if (Math.abs(value) + error < ROUNDING) return "0";
  if (!error) return formatNumber(value);
  // An error above 0.9 of a power of ten rounds up to that power.
  const places = Math.max(0, -Math.floor(Math.log10(error / 0.9)));
  const digits = value.toFixed(places);
  return `${Number(digits) === 0 ? digits.replace("-", "") : digits}(${Math.ceil(error * 10 ** places)})`;
}

/** A state or a transition with each error beside its number. */
function cells({ errors, ...row }: { errors: object }): object {
  const cell = (key: string, value: unknown): unknown =>
    typeof value === "number" && key in errors ? withError(value, errors[key as keyof typeof errors]) : value;
  return Object.fromEntries(Object.entries(row).map(([key, value]) => [key, cell(key, value)]));
}

function transitionText(transition: FiniteReplicaTransition): string {
  const { order, alphaS, alphaD, errors, replicaSymmetry } = transition;
  const printed = cells(transition) as Record<string, string | null>;
  const window = withError((alphaD ?? alphaS) - alphaS, errors.window);
  const where = {
    continuous: `continuous, at α_c = ${printed.alphaC}`,
    unresolved: `at α_c = ${printed.alphaC}; its order is unresolved, with α_d − α_s = ${window}`,
    first: `first order, α_s = ${printed.alphaS}, α_c = ${printed.alphaC}, α_d = ${printed.alphaD ?? "none"}`,
  };
  const isNarrow = order === "first" && alphaD !== null && alphaD < 1.01 * alphaS;
  return `${where[order]}${isNarrow ? ` (a window of ${window} in α)` : ""}; replica symmetry ${replicaSymmetry}`;
}

export function finiteReplicaText(heading: string, result: FiniteReplicaStates | FiniteReplicaPhases): string {
  const legend = "In brackets: the numerical error, in units of the last digit.";
  const states = result.states.map(cells);
  if ("transitions" in result) {
    const transitions = result.transitions.length ? table(result.transitions.map(cells)) : "Transition: none";
    return paragraphs(heading, transitions, states.length > 0 && table(states), legend);
  }
  const { transition, laterTransitions } = result;
  const alphas = distinct(result.states.map(({ alpha }) => alpha));
  const few = new Set(thin(alphas, alphas.length > ALPHAS.all ? ALPHAS.few : ALPHAS.all));
  const lines = [
    heading,
    `Transition: ${transition ? transitionText(transition) : "none"}`,
    ...laterTransitions.map((later) => `Then, between specialized states: ${transitionText(later)}`),
  ];
  const shown = states.filter((_, i) => few.has(result.states[i].alpha));
  return paragraphs(lines.join("\n"), table(states, shown), legend);
}
