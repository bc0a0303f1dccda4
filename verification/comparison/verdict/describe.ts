import { formatNumber } from "../../../lib/format.js";
import type { ComparisonVerdict } from "./verdict.js";

/** Smaller chances are beyond what the approximations can state. */
const LEAST_CHANCE = 1e-6;

/** A sentence or two. */
export function describeVerdict(verdict: ComparisonVerdict): string {
  if (verdict.outcome === "undecided") return `There is no verdict, since ${verdict.reason}.`;
  const { outcome, falseAlarmRate, pValue, largest, until } = verdict;
  const rate = `false alarms: at most ${100 * falseAlarmRate}%`;
  if (outcome === "agree")
    return `The runs agree with the theory, tested up to t = ${formatNumber(until, 4)} (${rate}).`;
  const [from, to] = [largest.from, largest.to].map((time) => formatNumber(time, 3));
  const when = from === to ? `At t = ${from}` : `From t = ${from} to ${to}`;
  const gap = `${formatNumber(Math.abs(largest.errors), 2)} standard errors too ${largest.errors > 0 ? "high" : "low"}`;
  const chance = pValue < LEAST_CHANCE ? `p < ${LEAST_CHANCE.toExponential()}` : `p ≤ ${formatNumber(pValue, 2)}`;
  return `The runs DISAGREE with the theory (${chance}; ${rate}). ${when}, ${largest.quantity} is ${gap}.`;
}
