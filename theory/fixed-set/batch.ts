// Independent solutions, asked for in batches. Each depends only on its stream of the seed, so any thread can find it.
import { ComputationError } from "../../lib/errors.js";
import type { ExperimentInput } from "../experiment/schema.js";
import type { Cost } from "./cost.js";
import type { Resolution } from "./resolution.js";
import { type Problem, type Solution, solve, UnstableSample } from "./solve.js";
import type { Workspace } from "./workspace.js";

export interface Batch {
  /** The resolution that is wanted, and that of its check. */
  resolutions: [fine: Resolution, coarse: Resolution];
  seed: number;
  /** It is of `count` streams, from this one on. */
  firstStream: number;
  count: number;
  /** The bytes of a workspace. */
  room: number;
}

/** A stream's solution at each resolution, up to one that fails. */
export interface Outcome {
  /** Its place in the batch. */
  index: number;
  solutions: Solution[];
  /** It `mayPass` with more examples and shorter steps if the sample was unstable, or if only the check failed. */
  failure?: { message: string; mayPass: boolean };
}

/** A batch that a computation waits for. */
export interface Order {
  batch: Batch;
  /** Of one stream. */
  cost: Cost;
  /** What another thread needs to set up the problem. */
  input: ExperimentInput;
  /** Solves the whole batch, or the places in it that `take` hands out. */
  solveHere(take?: () => number): Outcome[];
}

/** A computation that leaves to its caller where the batches are solved. */
export type Work<Value> = Generator<Order, Value, Outcome[]>;

export function doHere<Value>(work: Work<Value>): Value {
  let step = work.next();
  while (!step.done) step = work.next(step.value.solveHere());
  return step.value;
}

/** The outcomes of a batch, up to the first failure. Threads that share it `take` its places in order. */
export function solveBatch(
  space: Workspace,
  problem: Problem,
  { resolutions, seed, firstStream, count }: Batch,
  onProgress: (share: number) => void,
  take?: () => number,
): Outcome[] {
  const outcomes: Outcome[] = [];
  for (;;) {
    const index = take?.() ?? outcomes.length;
    if (index >= count) return outcomes;
    const solutions: Solution[] = [];
    try {
      for (const [kind, resolution] of resolutions.entries()) {
        // The seed's own stream 0 draws a random start.
        space.seed(seed, 2 * (firstStream + index) + kind + 1);
        solutions.push(solve(space, problem, resolution, (share) => onProgress((index + (kind || share)) / count)));
      }
    } catch (error) {
      if (!(error instanceof ComputationError)) throw error;
      const mayPass = solutions.length > 0 || error instanceof UnstableSample;
      return [...outcomes, { index, solutions, failure: { message: error.message, mayPass } }];
    }
    outcomes.push({ index, solutions });
  }
}
