import { lastOf, sum } from "../../lib/arrays.js";
import type { Model } from "../../theory/model/model.js";
import { simulatorFor } from "./coverage.js";
import { isPool, type Part } from "./parts.js";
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

/** How many times as long as the basic kernels each simulator takes. */
const SLOWNESS = {
  basic: { online: 1, fixedSet: 1 },
  general: { online: 4, fixedSet: 1 },
  plain: { online: 25, fixedSet: 35 },
};
/** In steps on one example: a further example of a batch, and the drift of one teacher. */
const EXTRA = { example: 0.6, drift: 0.6 };
/** Nanoseconds for the rates of one step. */
const SCHEDULE = 40;

const stepsIn = ({ batch, drift, M }: Model): number => 1 + EXTRA.example * (batch - 1) + (drift && EXTRA.drift * M);

/** The mean over a run's steps of something that depends on their stage. */
export function meanOverSteps(stages: readonly RunStage[], value: (model: Model) => number): number {
  const steps = lastOf(stages).end;
  if (!steps) return value(stages[0].model);
  return sum(stages.map(({ first, end, model }) => value(model) * (end - first))) / steps;
}

export function costsOf(stages: readonly RunStage[], parts: readonly Part[], N: number, isOnline: boolean): Costs {
  const { K, M } = stages[0].model;
  const { online, fixedSet } = SLOWNESS[simulatorFor(stages, isOnline)];
  // A pool keeps all of its axes, and another part about twice as many as there are vectors.
  const spaces = sum(parts.map((part) => (isPool(part) ? 1 + part.size / (4 * (K + M)) : 1)));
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
