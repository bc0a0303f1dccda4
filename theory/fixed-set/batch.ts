// Independent solutions, asked for in batches. Each depends only on its stream of the seed, so any thread can find it.
import { ComputationError } from "../../lib/errors.js";
import type { ExperimentInput } from "../experiment/schema.js";
import type { Cost } from "./cost.js";
import { type Problem, type Resolution, type Solution, solve } from "./solve.js";
import type { Workspace } from "./workspace.js";

export interface Batch {
  /** The resolution that is wanted, and that of its check. */
  resolutions: [fine: Resolution, coarse: Resolution];
  seed: number;
  streams: number[];
  /** The bytes of a workspace. */
  room: number;
}

/** A stream's solution at each resolution, up to one that fails. */
export interface Outcome {
  solutions: Solution[];
  failure?: string;
}

/** A batch that a computation waits for. */
export interface Order {
  batch: Batch;
  /** Of one stream. */
  cost: Cost;
  /** What another thread needs to set up the problem. */
  input: ExperimentInput;
  /** To be told the share of the batch that is done, by whoever solves it elsewhere. */
  onProgress(share: number): void;
  solveHere(): Outcome[];
}

/** A computation that leaves to its caller where the batches are solved. */
export type Work<Value> = Generator<Order, Value, Outcome[]>;

export function doHere<Value>(work: Work<Value>): Value {
  let step = work.next();
  while (!step.done) step = work.next(step.value.solveHere());
  return step.value;
}

/** The outcomes of a batch, up to the first failure. */
export function solveBatch(
  space: Workspace,
  problem: Problem,
  { resolutions, seed, streams }: Batch,
  onProgress: (share: number) => void,
): Outcome[] {
  const outcomes: Outcome[] = [];
  for (const [done, stream] of streams.entries()) {
    const solutions: Solution[] = [];
    try {
      for (const [kind, resolution] of resolutions.entries()) {
        // The seed's own stream 0 draws a random start.
        space.seed(seed, 2 * stream + kind + 1);
        solutions.push(
          solve(space, problem, resolution, (share) => onProgress((done + (kind || share)) / streams.length)),
        );
      }
    } catch (error) {
      if (error instanceof ComputationError) return [...outcomes, { solutions, failure: error.message }];
      throw error;
    }
    outcomes.push({ solutions });
  }
  return outcomes;
}
