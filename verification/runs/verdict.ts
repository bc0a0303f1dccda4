// What is said about one run: where its plateau is, and whether it has converged.
import { dot, lastOf, leastBy } from "../../lib/arrays.js";
import { mean } from "../../lib/statistics.js";
import { combineOverlaps, matchUnits } from "../../theory/model/matching.js";
import { teacherWeights } from "../../theory/model/model.js";
import { fixedPointBy } from "../../theory/online/curve-plateaus.js";
import { distance } from "../../theory/online/distance.js";
import { isStationary, restsAtTeacher } from "../../theory/rule/rule.js";
import type { Plan } from "../simulation/plan.js";
import { type RunStage, reachedStages } from "../simulation/protocol.js";
import type { RunPoint, RunRecord, Snapshot } from "../simulation/run.js";
import { flowOf } from "./flow.js";
import { pointAt, type RunPlateau, type RunStay, stayOf } from "./plateau.js";
import { onlyFluctuates, secondHalf } from "./stationary.js";

export interface Verdict {
  plateau: RunPlateau | null;
  settled: boolean;
}

/** A record with the verdict of the thread that did the run, which may have seen more of it than its points. */
export type JudgedRecord = RunRecord & { verdict?: Verdict };

/** An error below this share of Σa² leaves SGD nothing to learn from. A fixed set's floats resolve a hundredth of it. */
const EXACT = 1e-12;
/** The most by which the mean ε_g of the last two quarters of a run at rest differ. */
const FLAT = 0.1;
/** A run is at a fixed point if its mean ε_g and overlaps are this near. */
const AT = 0.05;
/** The e-folds by which the slowest mode of a stable point decays in a run that has converged to it. */
const LEAST_DECAY = 2;

function fitsExactly({ model }: Plan, { epsilon, trainingError = epsilon }: RunPoint): boolean {
  const weights = teacherWeights(model);
  // A rate that is zero for now may yet drive the student away.
  return trainingError <= EXACT * dot(weights, weights) && (isStationary(model) || restsAtTeacher(model));
}

/** The mean of a run's last quarter, unless ε_g has changed since the quarter before. */
function restingState(curve: readonly RunPoint[]): RunPoint | undefined {
  const half = secondHalf(curve);
  if (half.length < 2) return undefined;
  const [earlier, later] = [half.slice(0, half.length >> 1), half.slice(half.length >> 1)];
  const [before, epsilon] = [earlier, later].map((part) => mean(part.map((point) => point.epsilon)));
  return Math.abs(epsilon - before) <= FLAT * epsilon
    ? { time: lastOf(later).time, epsilon, ...combineOverlaps(later) }
    : undefined;
}

/** Whether a run of SGD with matched units stays as it is. */
function hasSettled(plan: Plan, curve: readonly RunPoint[], stay?: RunStay): boolean {
  const state = restingState(curve);
  if (!state || !isStationary(plan.model)) return false;
  const flow = flowOf(plan);
  const point = flow && fixedPointBy(flow.model, state, flow);
  if (!point) return stay?.exit !== null && onlyFluctuates(curve);
  // A saddle is left in the end, and so may be a point whose slowest mode has not had the time to show that it decays.
  if (point.escapeRate * state.time > -LEAST_DECAY) return false;
  const isThere = Math.abs(state.epsilon / point.epsilon - 1) <= AT && distance(plan.model, state, point).whole <= AT;
  return isThere || onlyFluctuates(curve);
}

function plateauOf({ entry: from, exit: to, fixedPoint }: RunStay, curve: readonly Snapshot[]): RunPlateau {
  const { measureTrainingError, ...middle } = pointAt(curve, (from + (to ?? lastOf(curve).time)) / 2);
  return {
    ...middle,
    ...(measureTrainingError && { trainingError: measureTrainingError() }),
    ...{ from, to, ...(fixedPoint && { fixedPoint }) },
  };
}

/** Judges the part of a run in one stage as a run of its own, which starts with the stage. */
function stageVerdict(whole: Plan, { model, first, end }: RunStage, curve: readonly Snapshot[]): Verdict {
  const plan = { ...whole, model };
  const [from, to] = [first / plan.N, end / plan.N];
  const stepOf = ({ time }: RunPoint): number => Math.round(time * plan.N);
  const own = curve.filter((point) => (!first || stepOf(point) > first) && stepOf(point) <= end);
  if (!own.length) return { plateau: null, settled: false };
  const matched = matchUnits(model, from ? own.map((point) => ({ ...point, time: point.time - from })) : own);
  const stay = stayOf(plan, matched);
  const settled = fitsExactly(plan, lastOf(own)) || hasSettled(plan, matched, stay);
  if (!stay) return { plateau: null, settled };
  // A plateau ends with its stage.
  const open = lastOf(own) === lastOf(curve) ? null : to;
  const exit = stay.exit === null ? open : from + stay.exit;
  return { plateau: plateauOf({ ...stay, entry: from + stay.entry, exit }, own), settled };
}

/** Judges a run by its points, and by any snapshots between them. */
export function verdictOf(plan: Plan, points: readonly RunPoint[], snapshots: readonly Snapshot[] = []): Verdict {
  const { mode, model } = plan;
  if (mode === "gibbs") {
    return {
      plateau: null,
      settled: onlyFluctuates(secondHalf(points).flatMap((point) => matchUnits(model, [point]))),
    };
  }
  const curve = [...points, ...snapshots].sort((a, b) => a.time - b.time);
  const verdicts = reachedStages(plan.stages).map((stage) => stageVerdict(plan, stage, curve));
  const plateaus = verdicts.flatMap(({ plateau }) => plateau ?? []);
  return {
    plateau: plateaus.length ? leastBy(plateaus, ({ from, to }) => from - (to ?? lastOf(curve).time)) : null,
    // A stage that is still to come will move the run again.
    settled: verdicts.length === plan.stages.length && lastOf(verdicts).settled,
  };
}
