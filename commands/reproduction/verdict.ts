import { formatNumber, withMinus } from "../../lib/format.js";
import { mean, standardDeviation } from "../../lib/statistics.js";

/** A number of the report, beside ours. */
export interface ReproducedNumber {
  /** The report's figure or chapter. */
  where: string;
  quantity: string;
  /** As the report prints it. */
  printed: string;
  /** The printed number in our conventions. */
  report: number;
  /** The mean over runs, with their standard deviation, or a value of the theory. */
  ours: number;
  std: number | null;
  /** The fixed-set theory's value, where it was solved at this α. */
  theory: number | null;
  verdict: "agrees" | "both converged" | "differs";
  reason: string;
}

export type Judgement = Pick<ReproducedNumber, "ours" | "std" | "verdict" | "reason">;

export const brief = (value: number, digits = 3): string => withMinus(formatNumber(value, digits));

/**
 * Our runs agree with the report's mean over `reportRuns` runs if the difference is within its `rounding` plus two
 * standard errors. The report gives no spread, so ours stands in for it. Otherwise `explain` judges the difference.
 */
export function judge(
  values: readonly number[],
  { report, rounding, reportRuns }: { report: number; rounding: number; reportRuns: number },
  explain: () => Pick<Judgement, "verdict" | "reason">,
): Judgement {
  const [ours, std] = [mean(values), standardDeviation(values)];
  const allowed = rounding + 2 * std * Math.sqrt(1 / values.length + 1 / reportRuns);
  const measured = { ours, std: values.length > 1 ? std : null };
  if (Math.abs(ours - report) > allowed) return { ...measured, ...explain() };
  const causes = values.length > 1 ? "the report's rounding and the scatter of the runs" : "the report's rounding";
  return { ...measured, verdict: "agrees", reason: `Within ${causes} (±${brief(allowed, 2)}).` };
}

/** How many numbers have each verdict, as a sentence. */
export function tally(numbers: readonly ReproducedNumber[]): string {
  const count = (name: ReproducedNumber["verdict"]): number => numbers.filter(({ verdict }) => verdict === name).length;
  return `Of ${numbers.length} numbers, ${count("agrees")} agree, ${count("both converged")} are converged on both sides, and ${count("differs")} differ.`;
}
