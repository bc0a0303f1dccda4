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
import { placedSpaces } from "./placement.js";
import { overlapsIn } from "./state.js";
import { type Example, forward, type Networks, normOf, type Student, step, teacherOutput } from "./step.js";

function stateOf(model: Model, { spaces, v, bias }: Networks): RunState {
  return { ...overlapsIn(model, spaces), v: [...v], ...(model.hasBiases && { bias: [...bias] }) };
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
      const spaces = placedSpaces(setting, start, random, keepsWeights);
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
