import { type Row, thin, toText } from "../../lib/table.js";
import { describeValues } from "../../theory/experiment/grid.js";
import { describeFixed } from "./figure.js";
import { type SweepResult, sweepRows, withStatus } from "./result.js";

const ROWS = 60;
const FAILURES = 10;
const UNSHOWN = ["reason", "trainingErrorStd"];

/** A short table for a terminal, and under it the reasons for the points that failed. */
export function sweepText(result: SweepResult): string {
  const { command, points } = result;
  const rows = sweepRows(result, { summary: true });
  const shown = thin(rows, ROWS);
  // A column is left out if it is empty or only repeats the heading.
  const tells = (column: string): boolean =>
    shown.some((row) => (row[column] ?? null) !== null && row[column] !== (result.experiment as Row)[column]);
  const columns = Object.keys(rows[0]).filter((column) => !UNSHOWN.includes(column) && tells(column));
  const table = shown.map((row) => Object.fromEntries(columns.map((column) => [column, row[column]])));
  const failed = withStatus(points, "failed");
  const heading = [`Sweep of ${command} at ${points.length} points`, describeFixed(result)].filter(Boolean).join(": ");
  const reasons = thin(failed, FAILURES).map(({ values, reason }) => `Failed at ${describeValues(values)}: ${reason}`);
  return [
    heading,
    withStatus(points, "pending").length < points.length && toText(table, columns.length > 10 ? 4 : 6),
    rows.length > ROWS && `${ROWS} of ${rows.length} rows; --csv prints them all.`,
    reasons.join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
}
