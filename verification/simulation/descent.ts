import type { Overlaps } from "../../theory/model/overlaps.js";
import { type Learner, RUN_STREAM, type Setting, type Work } from "./learner.js";
import type { Machine } from "./machine.js";
import { relabels } from "./protocol.js";
import { createTrainingSet } from "./training-set.js";

/** After a set is relabelled, the order of its examples comes from a stream of that stage's own, beyond those in use. */
const FIRST_STAGE_STREAM = 1000;

/** SGD with explicit weights on P stored examples, drawn with replacement. */
export function createDescent(plan: Setting, P: number, machine: Machine): Learner {
  const { K } = plan.model;
  const { functions } = machine;
  const set = createTrainingSet(plan, P, machine);
  const [work, students] = set.spare;
  const kept = new Float32Array(plan.snapshots.length * students.length);
  let [used, runSeed, stage] = [0, 0, plan.stages[0]];
  const read = (): Overlaps => {
    for (let i = 0; i < K; i++) functions.readStudent(i, students.byteOffset + 8 * i * set.width);
    return machine.overlaps(students);
  };
  function* trainingError(weights: Float64Array | Float32Array): Work<number> {
    return (yield* set.energy(weights)) / P;
  }
  return {
    *begin(seed, start) {
      [used, runSeed, stage] = [0, seed, plan.stages[0]];
      yield* set.begin(seed, start);
      work.fill(0);
      functions.startDescent(set.weights.byteOffset, work.byteOffset);
    },
    *enter(next) {
      const hasNewLabels = relabels(stage, next);
      machine.enter(next, read().Q);
      stage = next;
      if (!hasNewLabels) return;
      // The same seed draws the same inputs and noise again.
      functions.seed(runSeed, RUN_STREAM);
      yield* set.draw();
      functions.seed(runSeed, FIRST_STAGE_STREAM + plan.stages.indexOf(next));
    },
    *advance(steps) {
      machine.takeSteps(functions.advanceDescent, steps, 0);
      yield steps * plan.costs.descentStep;
    },
    *state() {
      yield plan.costs.point;
      return { ...read(), trainingError: yield* trainingError(students) };
    },
    snapshot() {
      const state = read();
      const from = used;
      kept.set(students, from);
      used += students.length;
      return {
        ...state,
        trainingErrorThen() {
          machine.setUnits(state);
          return trainingError(kept.subarray(from, from + students.length));
        },
      };
    },
  };
}
