import type { Overlaps } from "../../theory/model/overlaps.js";
import type { Learner, Setting, Work } from "./learner.js";
import type { Machine } from "./machine.js";
import { createTrainingSet } from "./training-set.js";

/** SGD with explicit weights on P stored examples, drawn with replacement. */
export function createDescent(plan: Setting, P: number, machine: Machine): Learner {
  const { K } = plan.model;
  const { functions } = machine;
  const set = createTrainingSet(plan, P, machine);
  const [work, students] = set.spare;
  const kept = new Float32Array(plan.snapshots.length * students.length);
  let used = 0;
  const read = (): Overlaps => {
    for (let i = 0; i < K; i++) functions.readStudent(i, students.byteOffset + 8 * i * set.width);
    return machine.overlaps(students);
  };
  function* trainingError(weights: Float64Array | Float32Array): Work<number> {
    return (yield* set.energy(weights)) / P;
  }
  return {
    *begin(seed, start) {
      used = 0;
      yield* set.begin(seed, start);
      work.fill(0);
      functions.startDescent(set.weights.byteOffset, work.byteOffset);
    },
    *advance(steps) {
      machine.drive(functions.advanceDescent, steps, K, 0);
      yield steps * plan.costs.descentStep;
    },
    *state() {
      yield plan.costs.point;
      return { ...read(), trainingError: yield* trainingError(students) };
    },
    snapshot() {
      const { Q, R, v } = read();
      const from = used;
      kept.set(students, from);
      used += students.length;
      return { Q, R, v, trainingErrorThen: () => trainingError(kept.subarray(from, from + students.length)) };
    },
  };
}
