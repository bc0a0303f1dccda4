import type { Overlaps } from "../../theory/model/overlaps.js";

/** Long work, which yields the seconds that each piece of it was expected to take. */
export type Work<Value = void> = Generator<number, Value>;

/** One way to move the students. It serves one run after another. */
export interface Learner {
  begin(seed: number, start: Overlaps): Work;
  /** Takes a piece of the run: SGD steps, or Monte Carlo moves. */
  advance(steps: number): Work;
  state(): Work<Overlaps & { trainingError?: number }>;
  /** On a fixed set: the overlaps now, with the weights kept so that the training error can be found later. */
  snapshot?(): Overlaps & { trainingErrorThen(): Work<number> };
  /** The share of Monte Carlo moves that were accepted after the warm-up. */
  acceptance?(): number;
}

/** Pieces of about 2 ms keep the progress moving, and let the engine swap in its optimized code early. */
export function pieceSize(secondsEach: number): number {
  return Math.ceil(2e-3 / secondsEach);
}
