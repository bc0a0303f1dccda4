import { lastOf, sum } from "../../lib/arrays.js";
import type { Model } from "../../theory/model/model.js";
import { kernelsCover } from "./coverage.js";
import type { Part } from "./parts.js";
import type { RunStage } from "./protocol.js";

/** Rough seconds for each kind of work. They pace the progress and decide on threads, and never change a result. */
export interface Costs {
  chainStep: number;
  descentStep: number;
  drawExample: number;
  /** One example in a pass over the set. With the force it costs twice this. */
  visitExample: number;
  point: number;
}

/** The plain simulator takes about this many times as long as the kernels. */
const PLAIN_FACTOR = { online: 10, fixedSet: 35 };
/** In steps on one example: a further example of a batch, and the drift of one teacher. */
const EXTRA = { example: 0.5, drift: 0.7 };
/** Nanoseconds for the rates of one step. */
const SCHEDULE = 40;

const stepsIn = ({ batch, drift, M }: Model): number => 1 + EXTRA.example * (batch - 1) + (drift && EXTRA.drift * M);

/** The mean over a run's steps of something that depends on their stage. */
export function meanOverSteps(stages: readonly RunStage[], value: (model: Model) => number): number {
  const steps = lastOf(stages).end;
  if (!steps) return value(stages[0].model);
  return sum(stages.map(({ first, end, model }) => value(model) * (end - first))) / steps;
}

export function costsOf(stages: readonly RunStage[], parts: readonly Part[], N: number): Costs {
  const { K, M } = stages[0].model;
  const { online, fixedSet } = kernelsCover(stages) ? { online: 1, fixedSet: 1 } : PLAIN_FACTOR;
  // A pool keeps all of its axes, and another part about twice as many as there are vectors.
  const spaces = sum(parts.map(({ size, variance }) => (Array.isArray(variance) ? 1 + size / (4 * (K + M)) : 1)));
  const step = (nanoseconds: number): number =>
    1e-9 * meanOverSteps(stages, (model) => nanoseconds * stepsIn(model) + (model.schedules ? SCHEDULE : 0));
  return {
    chainStep: step(online * spaces * (25 + 8 * (K + M) + 0.3 * (K + M) ** 2)),
    descentStep: step(fixedSet * (20 + K * (10 * parts.length + 0.15 * N))),
    drawExample: 1e-9 * fixedSet * (20 + N),
    visitExample: 1e-9 * fixedSet * K * (4 * parts.length + 0.07 * N),
    point: 1e-9 * stages.length * (2000 + 40 * spaces * (K + M) ** 2),
  };
}
