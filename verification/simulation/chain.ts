import type { Learner, Setting } from "./learner.js";
import type { Machine } from "./machine.js";

/** On-line SGD as the exact Markov chain of the overlaps. kernel/chain.as.ts has the method. */
export function createChain({ model: { K, M }, costs }: Setting, machine: Machine): Learner {
  // A rotation costs K² for each axis, and each further axis costs K in every step.
  const period = 8 + K;
  const width = 2 * Math.ceil((K + M + period + 2) / 2);
  const [memory] = machine.allocate([(2 * K + 1) * width]);
  const weights = memory.subarray(0, K * width);
  return {
    *begin(seed, start) {
      machine.begin(seed, start, weights);
      machine.functions.startChain(weights.byteOffset, width, period);
      yield 0;
    },
    *enter(stage) {
      machine.enter(stage, machine.overlaps(weights).Q);
      yield 0;
    },
    *advance(steps) {
      machine.takeSteps(machine.functions.advanceChain, steps, M);
      yield steps * costs.chainStep;
    },
    *state() {
      yield costs.point;
      return machine.overlaps(weights);
    },
  };
}
