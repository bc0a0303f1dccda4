// Takes the place of commands/sweep/sweep.ts in a Web Worker, which has no threads and no folder to save in.

import { assess } from "../../../commands/sweep/needs.js";
import type { SweepInput } from "../../../commands/sweep/options.js";
import { type Outcome, received } from "../../../commands/sweep/outcome.js";
import { makePlan } from "../../../commands/sweep/plan.js";
import { computePoint } from "../../../commands/sweep/point.js";
import { assemble, type SweepResult } from "../../../commands/sweep/result.js";
import { tabulate } from "../../../lib/arrays.js";
import { gridSize } from "../../../theory/experiment/grid.js";
import type { RunOptions } from "../../../verification/run-options.js";

export async function sweep(command: string, input: SweepInput, { onProgress }: RunOptions): Promise<SweepResult> {
  const { plan, notes } = makePlan(command, input);
  const points = tabulate(gridSize(plan), (point) => point);
  await assess(plan, points);
  const outcomes = new Map<number, Outcome>();
  const report = (fraction: number): void => onProgress?.((outcomes.size + fraction) / points.length);
  for (const point of points) {
    outcomes.set(point, received(await computePoint(plan, point, { threads: 1, onProgress: report })));
    report(0);
  }
  return assemble(plan, outcomes, notes);
}
