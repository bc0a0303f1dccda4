import { lastOf, maxAbs } from "../../lib/arrays.js";
import { ComputationError } from "../../lib/errors.js";
import { formatNumber } from "../../lib/format.js";
import { modelAt, stageAt } from "../../theory/model/stages.js";
import { describeRates } from "../../theory/rule/rule.js";
import { type ErrorMeasure, errorMeasure, type StateErrors } from "./errors.js";
import { leapfrogSteps } from "./gibbs.js";
import { DIVERGED, Divergence, type Learner, pieceSize, type RunState, type Work } from "./learner.js";
import { createLearners } from "./learners.js";
import type { Job, Plan } from "./plan.js";

/** One run at one time. */
export interface RunPoint extends Omit<RunState, "teacherFields">, StateErrors {
  time: number;
  /** The mean of e²/2 over a fixed set. */
  trainingError?: number;
}

/** What a run records. */
export interface RunRecord {
  seed: number;
  alpha?: number;
  points: RunPoint[];
  /** In Gibbs sampling, the share of moves that were accepted in the second half. */
  acceptance?: number;
}

/** A state between the output points. Its training error can be measured until the next run begins. */
export interface Snapshot extends RunPoint {
  measureTrainingError?(): number;
}

/** Runs as they go: the expected seconds of a piece of work that is done, a new point, or a finished run. */
export type RunEvent = number | RunPoint | (RunRecord & { snapshots: Snapshot[] });

function stepSeconds({ mode, model, costs }: Plan, P: number): number {
  if (mode === "online") return costs.chainStep;
  return mode === "gibbs" ? 2 * leapfrogSteps(model.K) * P * costs.visitExample : costs.descentStep;
}

/** The sum of the seconds that a job will yield. */
export function jobSeconds(plan: Plan, { P }: Job): number {
  const { mode, costs, steps } = plan;
  const point = costs.point + (mode === "fixed-set" ? P * costs.visitExample : 0);
  return (
    P * costs.drawExample +
    lastOf(steps) * stepSeconds(plan, P) +
    steps.length * point +
    plan.snapshots.length * costs.point
  );
}

function divergenceMessage({ stages, N }: Plan, { seed, alpha }: Job, step: number, what: string): string {
  const run = `The run with seed ${seed}${alpha ? ` at α = ${alpha}` : ""}`;
  const model = modelAt(stageAt(stages, step / N).model, step / N);
  return `${run} diverged by t = ${formatNumber(step / N)} (step ${step}): its ${what} grew without bound, since the learning rate ${describeRates(model)} is too large.`;
}

function finish<Value>(work: Work<Value>): Value {
  let next = work.next();
  while (!next.done) next = work.next();
  return next.value;
}

function* snapshotOf(learner: Learner): Work<RunState & Pick<Snapshot, "measureTrainingError">> {
  if (!learner.snapshot) return yield* learner.state();
  const { trainingErrorThen, ...state } = learner.snapshot();
  return { ...state, ...(trainingErrorThen && { measureTrainingError: () => finish(trainingErrorThen()) }) };
}

function* oneRun(plan: Plan, job: Job, learner: Learner, errorsOf: ErrorMeasure): Generator<RunEvent> {
  const piece = pieceSize(stepSeconds(plan, job.P));
  const points: RunPoint[] = [];
  const snapshots: Snapshot[] = [];
  let reached = 0;
  /** The output weights at the end of each stage that is over. */
  const finals: number[][] = [];
  const measured = (time: number, state: RunState): RunPoint => {
    if (!(maxAbs(state.v) < DIVERGED)) throw new Divergence("output weights");
    if (!(maxAbs(state.bias ?? []) < DIVERGED)) throw new Divergence("biases");
    const errors = state.Q.every((row, i) => row[i] < DIVERGED ** 2) ? errorsOf(state, finals) : undefined;
    if (!errors || !Number.isFinite(errors.epsilon)) throw new Divergence("weights");
    const { teacherFields, ...shown } = state;
    return { time, ...errors, ...shown };
  };
  try {
    yield* learner.begin(job.seed, plan.startOf(job.seed));
    while (points.length < plan.steps.length) {
      const [nextPoint, nextSnapshot = nextPoint] = [plan.steps[points.length], plan.snapshots[snapshots.length]];
      const target = Math.min(nextPoint, nextSnapshot);
      while (reached < target && reached === plan.stages[finals.length].end) {
        finals.push((yield* learner.state()).v);
        yield* learner.enter?.(plan.stages[finals.length]) ?? [];
      }
      const steps = Math.min(piece, target - reached, plan.stages[finals.length].end - reached);
      reached += steps;
      if (steps) yield* learner.advance(steps);
      if (reached === plan.snapshots[snapshots.length]) {
        snapshots.push(measured(reached / plan.N, yield* snapshotOf(learner)));
      }
      if (reached < nextPoint) continue;
      const point = measured(plan.times[points.length], yield* learner.state());
      points.push(point);
      yield point;
    }
  } catch (error) {
    if (!(error instanceof Divergence)) throw error;
    throw new ComputationError(divergenceMessage(plan, job, Math.max(0, reached - error.left), error.message));
  }
  const { seed, alpha } = job;
  yield {
    seed,
    ...(alpha && { alpha }),
    ...(learner.acceptance && { acceptance: learner.acceptance() }),
    points,
    snapshots,
  };
}

/** Does the jobs one after another, in one block of memory. */
export function* runJobs(plan: Plan, jobs: readonly Job[], learners = createLearners(plan)): Generator<RunEvent> {
  const errorsOf = errorMeasure(plan.stages);
  try {
    let learner: Learner | undefined;
    for (const [index, job] of jobs.entries()) {
      if (!learner || job.P !== jobs[index - 1].P) learner = learners.create(job.P);
      yield* oneRun(plan, job, learner, errorsOf);
    }
  } finally {
    learners.release();
  }
}

/**
 * The points of one run, each as soon as it is reached. It is the run that `simulate` gives in that place.
 * @example for (const point of runPoints(planSimulation({ K: 2, eta: 1, time: 100 }), 0)) draw(point);
 */
export function* runPoints(plan: Plan, run = 0): Generator<RunPoint> {
  for (const event of runJobs(plan, [plan.jobs[run]])) if (typeof event === "object" && "time" in event) yield event;
}
