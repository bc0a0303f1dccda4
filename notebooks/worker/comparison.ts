import { compareCommand } from "../../commands/compare.js";
import type { Request } from "../../commands/request.js";
import { noteUnused } from "../../commands/unused.js";
import { sum } from "../../lib/arrays.js";
import { type CurveComparison, planComparison, summarizeComparison } from "../../verification/comparison/browser.js";
import type { VerdictOptions } from "../../verification/comparison/verdict/expectation.js";
import { type RunPoint, runPoints } from "../../verification/runs/browser.js";

interface Stage {
  result: CurveComparison;
  progress: number;
}

const FRAME_MILLISECONDS = 120;

/** The stages of `compare`: first the theory alone, and then all runs advancing in turn. The last is its result. */
export function* comparisonStages({ input, given }: Request, options: VerdictOptions): Generator<Stage> {
  const plan = planComparison(input, options);
  const groups = plan.simulations.map((simulation) =>
    simulation.jobs.map((_, run) => ({ source: runPoints(simulation, run), points: [] as RunPoint[] })),
  );
  const total = sum(plan.simulations.map(({ jobs, times }) => jobs.length * times.length));
  let done = 0;
  const frame = (): Stage => ({
    result: noteUnused(compareCommand, given, summarizeComparison(plan, groups)),
    progress: done / total,
  });
  let drawn = Number.NEGATIVE_INFINITY;
  while (done < total) {
    for (const { source, points } of groups.flat()) {
      if (done < total && performance.now() - drawn > FRAME_MILLISECONDS) {
        yield frame();
        drawn = performance.now();
      }
      const next = source.next();
      if (next.done) continue;
      points.push(next.value);
      done++;
    }
  }
  yield frame();
}
