import { sum } from "../../lib/arrays.js";
import type { Overlaps } from "../../theory/model/overlaps.js";
import { inPieces, type Setting, type Work } from "./learner.js";
import type { Machine } from "./machine.js";

/** P stored examples, and the arrays of K rows of `width` numbers that go with them. */
export interface TrainingSet {
  width: number;
  weights: Float64Array;
  /** Two more arrays of that size, for the learner's own use. */
  spare: [Float64Array, Float64Array];
  /** −∂E/∂u, from the last pass that was asked for it. */
  force: Float32Array;
  /** Starts a run: the students at their start, and a new set. */
  begin(seed: number, start: Overlaps): Work;
  /** Draws the examples, and labels them as the stage does. */
  draw(): Work;
  /** E = Σ e²/2 of these students. */
  energy(students: Float64Array | Float32Array, withForce?: boolean): Work<number>;
}

const padded = (count: number, multiple: number): number => multiple * Math.ceil(count / multiple);

/** The doubles that each array takes: examples, probe, force, weights and the two spares. */
function lengths(K: number, N: number, P: number): number[] {
  const width = padded(N, 8);
  return [padded(P, 4) * (2 + width / 2), ...[0.5, 0.5, 1, 1, 1].map((share) => share * K * width)];
}

/** The memory of one run on a set of P examples: about 4·P·N. */
export function setBytes(K: number, N: number, P: number): number {
  return 8 * sum(lengths(K, N, P));
}

export function createTrainingSet({ model, N, costs }: Setting, P: number, machine: Machine): TrainingSet {
  const { K, M } = model;
  const { functions } = machine;
  const [examples, probeMemory, forceMemory, weights, first, second] = machine.allocate(lengths(K, N, P));
  const [probe, force] = [probeMemory, forceMemory].map(
    ({ buffer, byteOffset }) => new Float32Array(buffer, byteOffset, weights.length),
  );
  const width = weights.length / K;
  functions.placeSet(P, width, examples.byteOffset, probe.byteOffset, force.byteOffset);
  const draw = (): Work =>
    inPieces(P, costs.drawExample, (count, end) =>
      machine.drive((left, resumed) => functions.drawExamples(left, resumed, end), count, 1, M),
    );

  return {
    ...{ width, weights, force, draw },
    spare: [first, second],
    *begin(seed, start) {
      machine.begin(seed, start, weights);
      yield* draw();
    },
    *energy(students, withForce = false) {
      probe.set(students);
      if (withForce) force.fill(0);
      functions.takeEnergy();
      yield* inPieces(Math.ceil(P / 4), (withForce ? 8 : 4) * costs.visitExample, (count, end) =>
        machine.drive((left, resumed) => functions.passOver(left, resumed, end, withForce), count, 4, 0),
      );
      return functions.takeEnergy();
    },
  };
}
