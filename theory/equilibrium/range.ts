import { distinct, lastOf, linspace, rising } from "../../lib/arrays.js";
import type { Transition } from "./transitions.js";

/** The range ends at 2.5 α_c, or a little past an α_d below 4 α_c. Without a transition it ends at 10. */
const END = { pastAlphaC: 2.5, pastAlphaD: 1.25, farthest: 4, linear: 10 };

/** The α_s, α_c and α_d of some transitions, each once. */
function criticalValues(transitions: readonly Transition[]): number[] {
  return distinct(transitions.flatMap(({ alphaS, alphaC, alphaD }) => [alphaS, alphaC, alphaD ?? alphaC]));
}

/** The end of a range of α that shows the transitions. It leaves out an α_d that lies far beyond them. */
export function rangeEnd(transitions: readonly Transition[]): number {
  if (!transitions.length) return END.linear;
  const last = lastOf(transitions).alphaC;
  const near = criticalValues(transitions).filter((alpha) => alpha < END.farthest * last);
  return Number(Math.max(END.pastAlphaC * last, END.pastAlphaD * Math.max(...near)).toPrecision(2));
}

/** Transitions that lie farther apart than this factor are shown on ln α, from a tenth of the first. */
const SPREAD = { ratio: 5, before: 10 };

/** The start of a logarithmic range, if the transitions need one. */
export function logarithmicStart(transitions: readonly Transition[]): number | undefined {
  if (!transitions.length || lastOf(transitions).alphaC < SPREAD.ratio * transitions[0].alphaC) return undefined;
  return Number((transitions[0].alphaC / SPREAD.before).toPrecision(1));
}

/** `count` values of α: even steps, and among them the critical values themselves. */
export function automaticRange(transitions: readonly Transition[], count: number): number[] {
  const end = rangeEnd(transitions);
  const critical = criticalValues(transitions).filter((alpha) => alpha < end);
  const extra = count > 3 * critical.length ? critical : [];
  const start = logarithmicStart(transitions);
  const steps = start
    ? linspace(0, 1, count - extra.length).map((share) => start * (end / start) ** share)
    : linspace(0, end, count - extra.length + 1).slice(1);
  return rising([...steps.map((alpha) => Number(alpha.toPrecision(12))), ...extra]);
}
