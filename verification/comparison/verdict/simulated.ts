import { blocksOf, entriesOf, entryName, valueAt } from "../../../theory/model/blocks.js";
import type { Plan } from "../../simulation/plan.js";
import type { RunPoint } from "../../simulation/run.js";
import { type BandPoint, bandOf, type Expectation } from "./expectation.js";
import { type ComparisonVerdict, judgeOf, type RunColumns } from "./verdict.js";

/** Both are null on a fixed set, and until all runs have finished. */
export interface Judgement {
  verdict: ComparisonVerdict | null;
  band: BandPoint[] | null;
}

/** The points of a run as columns. */
export function columnsOf(points: readonly RunPoint[]): RunColumns {
  const [first] = points;
  const entries = blocksOf(first).flatMap((block) => entriesOf(block, first.R.length, first.R[0].length));
  const overlaps = entries.map((entry) => [entryName(entry), points.map((point) => valueAt(point, entry))]);
  return { epsilon: points.map(({ epsilon }) => epsilon), ...Object.fromEntries(overlaps) };
}

/** The verdict on the runs of a simulation, and their predicted band. */
export function judgeSimulation(
  { jobs, times }: Plan,
  expect: (() => Expectation | string) | undefined,
  runs: readonly { points: readonly RunPoint[] }[],
): Judgement {
  const isFinished = runs.length >= jobs.length && runs.every(({ points }) => points.length === times.length);
  if (!expect || !isFinished) return { verdict: null, band: null };
  const columns = runs.map(({ points }) => columnsOf(points));
  return { verdict: judgeOf(expect(), { names: Object.keys(columns[0]) })(columns), band: bandOf(expect()) };
}
