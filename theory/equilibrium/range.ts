import { distinct, lastOf, linspace, rising } from "../../lib/arrays.js";
import type { Transition } from "./transitions.js";

/** The α_s, α_c and α_d of some transitions, each once. */
function criticalValues(transitions: readonly Transition[]): number[] {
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
export function automaticRange(transitions: readonly Transition[], count: number): number[] {
  const end = rangeEnd(transitions);
  const critical = criticalValues(transitions).filter((alpha) => alpha < end);
  const extra = count > 3 * critical.length ? critical : [];
  const steps = linspace(0, end, count - extra.length + 1).map((alpha) => Number(alpha.toPrecision(12)));
  return rising([...steps.slice(1), ...extra]);
}
