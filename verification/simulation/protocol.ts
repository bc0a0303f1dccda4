// The stages of a run, in whole steps.
import { clamp, highest, lastOf } from "../../lib/arrays.js";
import { InputError } from "../../lib/errors.js";
import type { ScheduledKey } from "../../theory/experiment/rule-keys.js";
import { type Model, teacherWeights } from "../../theory/model/model.js";
import { rateOf, type Stage } from "../../theory/model/stages.js";
import { hasUniformTeacher, perStudent } from "../../theory/model/start.js";

export type Rates = Record<ScheduledKey, number>;

export interface RunStage extends Stage {
  head?: number[];
  /** It takes the steps from number `first` up to `end`, counted from 0. */
  first: number;
  end: number;
  /** The rates at the middle of a step. */
  ratesAt(step: number): Rates;
}

function ratesOf({ model, from, to }: Stage, N: number): RunStage["ratesAt"] {
  if (!model.schedules) return () => model;
  const [eta, etaOutput] = [rateOf(model, "eta"), rateOf(model, "etaOutput")];
  const [etaBias, weightDecay] = [rateOf(model, "etaBias"), rateOf(model, "weightDecay")];
  return (step) => {
    const t = clamp((step + 0.5) / N, from, to);
    return { eta: eta(t), etaOutput: etaOutput(t), etaBias: etaBias(t), weightDecay: weightDecay(t) };
  };
}

/** A step belongs to the stage in which it ends, as the time after it does. */
export function inSteps(stages: readonly Stage[], N: number, steps: number): RunStage[] {
  const firsts = stages.map(({ from }) => {
    const nearest = Math.round(from * N);
    return Math.min(steps, nearest / N > from ? nearest - 1 : nearest);
  });
  return stages.map((stage, index) => ({
    ...stage,
    head: stage.head === undefined ? undefined : perStudent("v", stage.head, stage.model),
    ...{ first: firsts[index], end: firsts[index + 1] ?? steps, ratesAt: ratesOf(stage, N) },
  }));
}

/** The stages that a run enters. */
export const reachedStages = (stages: readonly RunStage[]): RunStage[] =>
  stages.filter(({ first }, index) => index === 0 || first < lastOf(stages).end);

/** Whether stored examples get other labels in the next stage. */
export function relabels({ model: last }: Stage, { model: next }: Stage): boolean {
  const labelling = ({ a, teacherBias, noise }: Model): string => JSON.stringify([a, teacherBias, noise]);
  return last.teacher !== next.teacher || labelling(last) !== labelling(next);
}

/**
 * The model by which a run's units are matched and averaged. It is that of the last stage reached, but its teachers are
 * alike only if they always were, and it trains whatever any stage trains.
 */
export function overallModel(stages: readonly RunStage[]): Model {
  const models = reachedStages(stages).map(({ model }) => model);
  const last = lastOf(models);
  if (models.length === 1) return last;
  return {
    ...last,
    ...(!models.every(hasUniformTeacher) && { a: teacherWeights(last) }),
    etaOutput: highest(models.map(({ etaOutput }) => etaOutput)),
    etaBias: highest(models.map(({ etaBias }) => etaBias)),
  };
}

/** Refuses a stage that N dimensions, or a stored set, cannot follow. */
export function checkStage({ model }: Stage, N: number, isStored: boolean): void {
  const { M, weightDecay, drift } = model;
  if (weightDecay >= N) {
    throw new InputError(`weightDecay: must be below N = ${N}, since a step multiplies the weights by 1 − γ/N.`);
  }
  if (!drift) return;
  if (isStored) throw new InputError("drift: has no meaning on a fixed set, whose labels are stored. Leave alpha out.");
  if (drift > N)
    throw new InputError(`drift: must not exceed N = ${N}, since a step multiplies the teacher by 1 − δ/N.`);
  if (N < 2 * M) throw new InputError(`N: must be at least 2M = ${2 * M}, to leave the teachers room to drift.`);
}
