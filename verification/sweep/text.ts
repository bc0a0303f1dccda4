import { thin, toText } from "../../lib/table.js";
import { describeFixed } from "./figure.js";
import { describeValues } from "./grid.js";
import { type SweepResult, sweepRows, withStatus } from "./result.js";

const ROWS = 60;
const FAILURES = 10;

/** A short table for a terminal, and under it the reasons for the points that failed. */
export function sweepText(result: SweepResult): string {
  const { command, points } = result;
  const rows = sweepRows(result, { summary: true }).map(({ reason, trainingErrorStd, ...row }) => row);
  const failed = withStatus(points, "failed");
  const heading = [`Sweep of ${command} at ${points.length} points`, describeFixed(result)].filter(Boolean).join(": ");
  const reasons = thin(failed, FAILURES).map(({ values, reason }) => `Failed at ${describeValues(values)}: ${reason}`);
  return [
    heading,
    withStatus(points, "pending").length < points.length && toText(thin(rows, ROWS), "epsilonStd" in rows[0] ? 4 : 6),
    rows.length > ROWS && `${ROWS} of ${rows.length} rows; --csv prints them all.`,
    reasons.join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
}
