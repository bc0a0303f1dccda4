import { dot } from "../../../lib/arrays.js";
import { createRandom, type Random } from "../../../lib/random.js";
import { teacherWeights } from "../../../theory/model/model.js";
import type { Overlaps } from "../../../theory/model/overlaps.js";
import { coordinates, Divergence, inPieces, type Learner, RUN_STREAM, type Setting, type Work } from "../learner.js";
import { fullSpace, type Space, spannedSpace } from "./space.js";
import { type Example, forward, type Networks, type Source, step, teacherOutput } from "./step.js";

function overlapsOf({ students, teachers, v }: Networks): Overlaps {
  return {
    Q: students.map((u) => students.map((other) => dot(u, other))),
    R: students.map((u) => teachers.map((teacher) => dot(u, teacher))),
    v: [...v],
  };
}

/** SGD in plain TypeScript, for any rule: on P stored examples drawn with replacement, or on-line if P is 0. */
export function createPlain({ model, N, costs }: Setting, P: number, spaceOf = P ? fullSpace : spannedSpace): Learner {
  const [inputs, labels] = [new Float32Array(P * N), new Float64Array(P)];
  let networks: Networks;
  let space: Space;
  let random: Random;
  let taken = 0;

  const labelled = (input: Example["input"]): Example => ({
    input,
    label: teacherOutput(model, networks, input) + model.noise * random.normal(),
  });
  const stored = (mu: number): Example => ({ input: inputs.subarray(mu * N, (mu + 1) * N), label: labels[mu] });
  const source: Source = {
    example: () => (P ? stored(Math.floor(random.uniform() * P)) : labelled(space.normalVector())),
    normalVector: () => space.normalVector(),
  };

  function* trainingError(student: Pick<Networks, "students" | "v">): Work<number> {
    let total = 0;
    yield* inPieces(P, costs.visitExample, (count, end) => {
      for (let mu = end - count; mu < end; mu++) total += forward(model, student, stored(mu)).error ** 2 / 2;
    });
    return total / P;
  }

  return {
    *begin(seed, start) {
      const vectors = coordinates(model, start).map((row) => [...row]);
      const [teachers, students] = [vectors.slice(0, model.M), vectors.slice(model.M)];
      networks = {
        students,
        teachers,
        v: [...start.v],
        a: teacherWeights(model),
        norms: start.Q.map((row, i) => row[i]),
      };
      random = createRandom(seed, RUN_STREAM);
      space = spaceOf(vectors, N, random);
      taken = 0;
      yield* inPieces(P, costs.drawExample, (count, end) => {
        for (let mu = end - count; mu < end; mu++) {
          inputs.set(space.normalVector(), mu * N);
          labels[mu] = labelled(stored(mu).input).label;
        }
      });
    },
    *advance(steps) {
      const end = taken + steps;
      try {
        for (; taken < end; taken++) {
          step(model, N, networks, source, taken / N);
          space.compact();
        }
      } catch (error) {
        throw error instanceof Divergence ? new Divergence(error.message, end - taken) : error;
      }
      yield steps * (P ? costs.descentStep : costs.chainStep);
    },
    *state() {
      yield costs.point;
      return P ? { ...overlapsOf(networks), trainingError: yield* trainingError(networks) } : overlapsOf(networks);
    },
    snapshot() {
      const kept = structuredClone(networks);
      return { ...overlapsOf(kept), trainingErrorThen: () => trainingError(kept) };
    },
  };
}
