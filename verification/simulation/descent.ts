import type { Learner } from "./learner.js";
import type { Machine } from "./machine.js";
import type { Plan } from "./plan.js";
import { createTrainingSet } from "./training-set.js";

/** SGD with explicit weights on P stored examples, drawn with replacement. */
export function createDescent(plan: Plan, P: number, machine: Machine): Learner {
  const { K } = plan.model;
  const { functions } = machine;
  const set = createTrainingSet(plan, P, machine);
  const [work, students] = set.spare;
  return {
    *begin(seed) {
      yield* set.begin(seed);
      work.fill(0);
      functions.startDescent(set.weights.byteOffset, work.byteOffset);
    },
    *advance(steps) {
      machine.drive(functions.advanceDescent, steps, K, 0);
      yield steps * plan.costs.descentStep;
    },
    *state() {
      for (let i = 0; i < K; i++) functions.readStudent(i, students.byteOffset + 8 * i * set.width);
      yield plan.costs.point;
      return { ...machine.overlaps(students), trainingError: (yield* set.energy(students)) / P };
    },
  };
}
