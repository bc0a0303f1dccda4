import { type Matrix, matrix } from "../../../lib/arrays.js";
import { createRandom, type Random } from "../../../lib/random.js";
import { type Model, teacherBiases, teacherWeights } from "../../../theory/model/model.js";
import {
  coordinates,
  Divergence,
  inPieces,
  type Learner,
  RUN_STREAM,
  type RunState,
  type Setting,
  type Work,
} from "../learner.js";
import { type RunStage, relabels } from "../protocol.js";
import { place } from "./placement.js";
import { Space } from "./space.js";
import { type Example, forward, type Networks, normOf, type Student, step, teacherOutput } from "./step.js";

/** The overlaps of all K + M vectors, teachers first, with each axis weighted. */
function overlapsOf(spaces: readonly Space[], weight: (space: Space, axis: number) => number): Matrix {
  const vectors = spaces.map(({ teachers, students }) => [...teachers, ...students]);
  const count = vectors[0].length;
  return matrix(count, count, (a, b) =>
    spaces.reduce((total, space, j) => {
      const [u, other] = [vectors[j][a], vectors[j][b]];
      return u.reduce((sum, coordinate, axis) => sum + weight(space, axis) * (coordinate * other[axis]), total);
    }, 0),
  );
}

function stateOf({ M, spectrum, hasBiases }: Model, { spaces, v, bias }: Networks): RunState {
  const blocks = (all: Matrix): { Q: Matrix; R: Matrix } => ({
    Q: all.slice(M).map((row) => row.slice(M)),
    R: all.slice(M).map((row) => row.slice(0, M)),
  });
  const state = { ...blocks(overlapsOf(spaces, () => 1)), v: [...v], ...(hasBiases && { bias: [...bias] }) };
  if (!spectrum) return state;
  const fields = overlapsOf(spaces, (space, axis) => space.deviation(axis) ** 2);
  return { ...state, weighted: blocks(fields), teacherFields: fields.slice(0, M).map((row) => row.slice(0, M)) };
}

/**
 * SGD in plain TypeScript, for any rule: on P stored examples drawn with replacement, or on-line if P is 0. With
 * `keepsWeights` it holds all N weights, which on-line only the tests ask for.
 */
export function createPlain(setting: Setting, P: number, keepsWeights = P > 0): Learner {
  const { N, parts, costs } = setting;
  const inputs = parts.map(({ size }) => new Float32Array(P * size));
  const [noises, labels] = [new Float32Array(P), new Float64Array(P)];
  let stage: RunStage;
  let networks: Networks;
  let random: Random;
  let taken = 0;

  const labelOf = (input: Example["input"], noise: number): number =>
    teacherOutput(stage.model, networks, input) + stage.model.noise * noise;
  const stored = (mu: number): Example => ({
    input: parts.map(({ size }, j) => inputs[j].subarray(mu * size, (mu + 1) * size)),
    label: labels[mu],
  });
  const nextExample = (): Example => {
    if (P) return stored(Math.floor(random.uniform() * P));
    const input = networks.spaces.map((space) => space.input());
    return { input, label: labelOf(input, random.normal()) };
  };
  const eachExample = (secondsEach: number, work: (mu: number) => void): Work =>
    inPieces(P, secondsEach, (count, end) => {
      for (let mu = end - count; mu < end; mu++) work(mu);
    });

  function* trainingError(student: Student): Work<number> {
    let total = 0;
    yield* eachExample(costs.visitExample, (mu) => {
      total += forward(stage.model, student, stored(mu)).error ** 2 / 2;
    });
    return total / P;
  }

  function* enter(next: RunStage, last?: RunStage): Work {
    stage = next;
    const { model, head } = next;
    Object.assign(networks, { a: teacherWeights(model), teacherBias: teacherBiases(model) }, head && { v: [...head] });
    if (!last?.model.spherical) networks.norms = networks.v.map((_, i) => normOf(networks, i));
    if (last && !relabels(last, next)) return;
    yield* eachExample(costs.visitExample, (mu) => {
      labels[mu] = labelOf(stored(mu).input, noises[mu]);
    });
  }

  return {
    *begin(seed, start) {
      const [first] = setting.stages;
      const { model } = first;
      random = createRandom(seed, RUN_STREAM);
      const spaces = parts.map((part) => new Space(part, model, random, keepsWeights || Array.isArray(part.variance)));
      place(model, spaces, start, setting.isRandom);
      networks = {
        ...{ spaces, v: [...start.v], bias: start.v.map((_, i) => start.bias?.[i] ?? 0) },
        ...{ a: [], teacherBias: [], norms: [], teacherRows: coordinates(model, start).slice(0, model.M) },
      };
      taken = 0;
      yield* eachExample(costs.drawExample, (mu) => {
        for (const [j, space] of spaces.entries()) inputs[j].set(space.input(), mu * space.axes);
        noises[mu] = random.normal();
      });
      yield* enter(first);
    },
    enter: (next) => enter(next, stage),
    *advance(steps) {
      const end = taken + steps;
      try {
        for (; taken < end; taken++) step(stage.model, stage.ratesAt(taken), N, networks, nextExample);
      } catch (error) {
        throw error instanceof Divergence ? new Divergence(error.message, end - taken) : error;
      }
      yield steps * (P ? costs.descentStep : costs.chainStep);
    },
    *state() {
      yield costs.point;
      return { ...stateOf(stage.model, networks), ...(P > 0 && { trainingError: yield* trainingError(networks) }) };
    },
    snapshot() {
      const { spaces, v, bias } = networks;
      const kept = structuredClone({ spaces: P ? spaces.map(({ students }) => ({ students })) : [], v, bias });
      return { ...stateOf(stage.model, networks), ...(P > 0 && { trainingErrorThen: () => trainingError(kept) }) };
    },
  };
}
