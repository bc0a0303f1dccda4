import type { Output } from "../cli/output.js";
import { type SweepAxes, sweepFigure } from "./figure.js";
import { type SweepResult, sweepRows } from "./result.js";
import { sweepText } from "./text.js";

interface Flags extends SweepAxes {
  summary?: boolean;
  color?: string;
  plot?: string;
}

/** A grid's result for the command line. A failed point sets the exit status. */
export function sweepOutput(result: SweepResult, flags: Flags): Output {
  const { summary, x, y, colour = flags.color } = flags;
  if (result.points.some(({ status }) => status === "failed")) process.exitCode = 1;
  if (flags.plot !== undefined && !result.points.some(({ rows }) => rows.length)) {
    console.error(`Note: ${flags.plot} is not written, since no point has a result to draw.`);
    flags.plot = undefined;
  }
  return {
    result,
    text: () => sweepText(result),
    rows: () => sweepRows(result, { summary }),
    figure: () => sweepFigure(result, { x, y, colour }),
  };
}
