// A learning curve through all the stages of a run: its points at the output times, and its plateaus.

import { lastOf } from "../../lib/arrays.js";
import { ComputationError } from "../../lib/errors.js";
import { emptyStatistics } from "../../lib/ode/integrate.js";
import type { OdeStatistics } from "../../lib/ode/system.js";
import { SCHEDULED_KEYS, type ScheduledKey } from "../experiment/rule-keys.js";
import type { Model } from "../model/model.js";
import { copyOverlaps } from "../model/overlaps.js";
import { withWeighted } from "../model/parts.js";
import { errorOf, stageErrors, withHead } from "../model/stage-errors.js";
import { rateOf, type Stage, stageAt } from "../model/stages.js";
import { checkNorms } from "../model/start.js";
import { isStationary } from "../rule/rule.js";
import { confirm, type Uncertainty } from "./confirm.js";
import {
  type Change,
  flatNote,
  roundingNote,
  runawayNote,
  stuckNote,
  uncertainNote,
  unresolvedNote,
} from "./curve-notes.js";
import { longestPlateau } from "./curve-plateaus.js";
import { type CurvePoint, curvePoint } from "./curve-point.js";
import { Awakened } from "./dormant-units.js";
import { type Course, mayMagnifyErrors } from "./escapes.js";
import { largestOverlap } from "./faint-overlaps.js";
import { slackOf } from "./flow-error.js";
import { type CurveStep, follow } from "./follow.js";
import { type Phase, phasesOf, plateausIn, type RunPlateau } from "./phases.js";
import type { State } from "./route.js";
import { type Samples, sampler, type Track } from "./samples.js";

/** What a point has beside its state, in a run whose settings change. */
export interface Protocol {
  /** With `stages`: ε_g on the teacher of each stage, the first included, and with the output layer of that stage. */
  stageErrors?: number[];
  /** The present values of the rates that change. */
  rates?: Partial<Record<ScheduledKey, number>>;
}

export interface Curve<Point = CurvePoint & Protocol> {
  /** Numbers R, S, Q, C if `init` gave numbers and the problem keeps their symmetry; otherwise matrices. */
  points: Point[];
  /** The plateaus that this curve has, in the order of time, and the longest of them. */
  plateaus: RunPlateau[];
  plateau: RunPlateau | null;
  /** The times at which a rate is changing, if there are any. The flow has no fixed points then, and so no plateaus. */
  changing?: { from: number; to: number }[];
  /** Present if part of the curve does not have the stated accuracy, since an escape has magnified rounding errors. */
  uncertain?: Uncertainty;
  statistics: OdeStatistics;
  notes: string[];
}

/** One in this many samples is a probe. An e-fold of an escape takes more samples than that. */
const PROBE_SPACING = 4;

/** One solution of the ODEs through all the stages. */
interface Solution extends Course {
  /** At the output times. */
  points: (CurvePoint & Protocol)[];
  /** For each phase, the curve in which plateaus are sought. Like the course, it does not depend on the output times. */
  samples: Samples[];
  /** That of the last stage. */
  model: Model;
  changes: Change[];
}

/** A function that adds the `Protocol` to a point. `finals` has the output layer at the end of each earlier stage. */
function protocolOf(stages: readonly Stage[]): (point: CurvePoint, finals: State["v"][]) => CurvePoint & Protocol {
  const keys = SCHEDULED_KEYS.filter((key) =>
    stages.some(({ model }) => model.schedules?.[key] || model[key] !== stages[0].model[key]),
  );
  const errors = stages.length > 1 && stageErrors(stages);
  if (!errors && !keys.length) return (point) => point;
  return (point, finals) => {
    const rates = keys.map((key) => [key, rateOf(stages[finals.length].model, key)(point.time)]);
    return {
      ...point,
      ...(errors && { stageErrors: errors(point, finals.length, finals) }),
      ...(keys.length > 0 && { rates: Object.fromEntries(rates) }),
    };
  };
}

export interface CurveRequest {
  times: number[];
  looseness: number;
  onProgress?(fraction: number): void;
}

const TYPICAL_STEPS = 500;

/**
 * Steps lengthen as a curve goes on, so the share of the work lies between those of t and of its logarithm. The first
 * steps cover next to no time, and their count is the better guide.
 */
const shareOfWork = (time: number, end: number, steps: number): number =>
  Math.max((time / end + Math.log1p(time) / Math.log1p(end)) / 2, steps / (steps + TYPICAL_STEPS));

/** What all solutions of one curve share. */
interface Problem {
  stages: readonly Stage[];
  phases: Phase[];
  start: State;
  first: CurvePoint;
  slack: number;
  holdsFrom: number;
  statistics: OdeStatistics;
}

/** Without `probeTimes`, it chooses them. */
function solve(problem: Problem, { times, looseness, onProgress }: CurveRequest, probeTimes?: number[]): Solution {
  const { stages, phases, start, first, slack, holdsFrom, statistics } = problem;
  const end = lastOf(times);
  let { model } = stages[0];
  const withProtocol = protocolOf(stages);
  const finals: State["v"][] = [];
  const points = times[0] === 0 ? [withProtocol(first, finals)] : [];
  const samples = phases.map((_, index) => (index === 0 && stages[0].to > 0 ? [first] : []));
  const track: Track = [{ time: 0, path: 0, steps: 0 }];
  const probes: CurvePoint[] = [];
  let phase = 0;
  let steps = 0;
  const onSample = (point: CurvePoint, moved: number): void => {
    track.push({ time: point.time, path: lastOf(track).path + moved, steps });
    if (track.length % PROBE_SPACING === 0 && !probeTimes) probes.push(point);
  };
  const samplers = phases.map((each, index) =>
    sampler(each.model ?? stageAt(stages, each.to).model, samples[index], each.to, onSample),
  );
  const observe = (step: CurveStep): void => {
    for (let time = times[points.length]; time <= step.to; time = times[points.length]) {
      points.push(withProtocol(step.at(time), finals));
      if (!Number.isFinite(lastOf(points).epsilon))
        throw new ComputationError(`ε_g has no finite value at t = ${time}.`);
    }
    while (step.to > phases[phase].to) phase++;
    samplers[phase](step);
    while (probeTimes && probeTimes[probes.length] <= step.to) probes.push(step.at(probeTimes[probes.length]));
    if (step.to === end && probes.at(-1)?.time !== end) probes.push(step.at(end));
    steps++;
    onProgress?.(shareOfWork(step.to, end, steps));
  };

  const changes = phases.slice(1, 2).map(({ from }) => ({ from, overlap: 1 }));
  const common = { looseness, slack, holdsFrom, observe, statistics };
  let trajectory = follow(model, start, { end: stages[0].to, isLast: stages[0].to === end, ...common });
  for (const stage of stages.slice(1).filter(({ from }) => from < end)) {
    const { state, position } = trajectory;
    finals.push(state.v);
    model = stage.model;
    changes.push({ from: stage.from, overlap: largestOverlap(model, state) });
    checkNorms(model, position.frame.chart.norms(state));
    const options = { end: stage.to, isLast: stage.to === end, ...common, from: stage.from, position };
    trajectory = follow(model, withHead(state, stage.head ?? state.v), options);
  }
  return { points, samples, track, probes, model, trajectory, changes };
}

/** A solution, tested if an escape may have magnified its errors. */
function solveSurely(problem: Problem, request: CurveRequest): { solution: Solution; uncertain?: Uncertainty } {
  const { start, slack } = problem;
  const { times, looseness } = request;
  const solution = solve(problem, request);
  // Site symmetry has its asymmetries as variables, and a sketch promises no accuracy.
  if ("S" in start || looseness > 1 || !mayMagnifyErrors(solution.model, start, solution)) return { solution };
  const probeTimes = solution.probes.map(({ time }) => time);
  return confirm(solution, (share) => solve(problem, { times, looseness: share * looseness }, probeTimes), slack);
}

export function solveCurve(stages: readonly Stage[], start: State, request: CurveRequest): Curve {
  const end = lastOf(request.times);
  const [{ model: initial }] = stages;
  const first = curvePoint(
    0,
    withWeighted(initial, "S" in start ? start : copyOverlaps(start)),
    errorOf(initial)(start),
  );
  const phases = phasesOf(stages);
  const slack = Math.min(...stages.map((stage) => slackOf(stage.model, start)));
  const statistics = emptyStatistics();
  const solveHolding = (holdsFrom: number): ReturnType<typeof solveSurely> => {
    try {
      return solveSurely({ stages, phases, start, first, slack, holdsFrom, statistics }, request);
    } catch (error) {
      // Only its own equations time a unit's waking. Doubling keeps the tries few.
      if (error instanceof Awakened) return solveHolding(2 * error.time);
      throw error;
    }
  };
  const { solution, uncertain } = solveHolding(0);
  const { points, samples, model, trajectory, changes } = solution;

  const steady = phases.flatMap((each, index) =>
    each.model && isStationary(each.model) ? { phase: each, model: each.model, curve: samples[index] } : [],
  );
  const plateaus = steady.flatMap((each) => plateausIn(each.phase, each.curve, end));
  const keepsDigits = "S" in start && trajectory.position.frame.origin === start;
  const changing = phases.filter((each) => !each.model).map(({ from, to }) => ({ from, to }));
  return {
    points,
    plateau: longestPlateau(plateaus, end),
    plateaus,
    ...(changing.length > 0 && { changing }),
    ...(uncertain && { uncertain }),
    statistics,
    notes: [
      ...uncertainNote(uncertain),
      ...stuckNote(phases.at(-1)?.model ?? model, first, plateaus.at(-1), trajectory),
      ...(keepsDigits ? [] : unresolvedNote(plateaus, changes)),
      ...(plateaus.length ? [] : steady.flatMap((each) => flatNote(each.model, each.curve))),
      ...runawayNote(model, points, first),
      ...roundingNote(model, points),
    ],
  };
}
