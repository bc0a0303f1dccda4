import { eachRow, rowsWithAllColumns, withRows } from "../../lib/packed-rows.js";
import type { Output } from "../cli/output.js";
import { type SweepAxes, sweepFigure } from "./figure.js";
import { rowsByPoint, type SweepResult, sweepRows } from "./result.js";
import { sweepText } from "./text.js";

interface Flags extends SweepAxes {
  summary?: boolean;
  color?: string;
  plot?: string;
}

/** A grid's result, and the ways to print it. */
export function sweepOutput(result: SweepResult, flags: Flags): Output {
  const { summary, x, y, colour = flags.color } = flags;
  if (flags.plot !== undefined && !result.points.some((point) => rowsWithAllColumns(point).length)) {
    console.error(`Note: ${flags.plot} is not written, since no point has a result to draw.`);
    flags.plot = undefined;
  }
  return {
    result,
    streamed: () => ({ ...result, points: result.points.map((point) => withRows(point, eachRow(point))) }),
    hasFailures: result.points.some(({ status }) => status === "failed"),
    text: () => sweepText(result),
    rows: () => sweepRows(result, { summary }),
    batches: rowsByPoint(result, { summary }),
    figure: () => sweepFigure(result, { x, y, colour }),
  };
}
