// A learning curve through all the stages of a run: its points at the output times, and its plateaus.

import { highest, lastOf } from "../../lib/arrays.js";
import { ComputationError } from "../../lib/errors.js";
import { emptyStatistics } from "../../lib/ode/integrate.js";
import type { OdeStatistics } from "../../lib/ode/system.js";
import { SCHEDULED_KEYS, type ScheduledKey } from "../experiment/rule-keys.js";
import type { Model } from "../model/model.js";
import { copyOverlaps } from "../model/overlaps.js";
import { withWeighted } from "../model/parts.js";
import { errorOf, stageErrors, withHead } from "../model/stage-errors.js";
import { rateOf, type Stage } from "../model/stages.js";
import { checkNorms } from "../model/start.js";
import { isStationary } from "../rule/rule.js";
import { flatNote, roundingNote, runawayNote, stuckNote, unresolvedNote } from "./curve-notes.js";
import { longestPlateau } from "./curve-plateaus.js";
import { distance } from "./distance.js";
import { largestOverlap } from "./faint-overlaps.js";
import { type CurvePoint, curvePoint, UNMOVED } from "./flat-stretches.js";
import { slackOf } from "./flow-error.js";
import { type CurveStep, follow } from "./follow.js";
import { phasesOf, plateausIn, type RunPlateau } from "./phases.js";
import type { State } from "./route.js";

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
  statistics: OdeStatistics;
  notes: string[];
}

/** The search for plateaus sees an odex step at this many times, unless ε_g changes by more than a factor of `STEEP` in it. */
const SAMPLES = 6;
const STEEP = 4;

/** Adds a step to the curve in which plateaus are sought, which does not depend on the output times. */
function sample(model: Model, samples: CurvePoint[], { from, to, isExplicit, isMeasured, at }: CurveStep): void {
  if (!samples.length) samples.push(at(from));
  if (!isMeasured) return;
  const change = at(to).epsilon / lastOf(samples).epsilon;
  const count = isExplicit && Math.max(change, 1 / change) < STEEP ? SAMPLES : 1;
  for (let left = count - 1; left >= 0; left--) {
    const last = lastOf(samples);
    const point = at(to - ((to - from) * left) / count);
    if (point.time <= last.time) continue;
    samples.push(distance(model, last, point).whole < UNMOVED ? curvePoint(point.time, last, point.epsilon) : point);
  }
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

function solveOnce(
  stages: readonly Stage[],
  start: State,
  { times, looseness, onProgress }: CurveRequest,
  statistics: OdeStatistics,
): Curve {
  const end = lastOf(times);
  let { model } = stages[0];
  const first = curvePoint(0, withWeighted(model, "S" in start ? start : copyOverlaps(start)), errorOf(model)(start));
  const withProtocol = protocolOf(stages);
  const finals: State["v"][] = [];
  const points = times[0] === 0 ? [withProtocol(first, finals)] : [];
  const phases = phasesOf(stages);
  const samples = phases.map((_, index) => (index === 0 && stages[0].to > 0 ? [first] : []));
  let phase = 0;
  let steps = 0;
  const observe = (step: CurveStep): void => {
    for (let time = times[points.length]; time <= step.to; time = times[points.length]) {
      points.push(withProtocol(step.at(time), finals));
      if (!Number.isFinite(lastOf(points).epsilon))
        throw new ComputationError(`ε_g has no finite value at t = ${time}.`);
    }
    while (step.to > phases[phase].to) phase++;
    if (phases[phase].model) sample(model, samples[phase], step);
    onProgress?.(shareOfWork(step.to, end, ++steps));
  };

  const changes = phases.slice(1, 2).map(({ from }) => ({ from, overlap: 1 }));
  const common = {
    looseness,
    slack: Math.min(...stages.map((stage) => slackOf(stage.model, start))),
    observe,
    statistics,
  };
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
    statistics,
    notes: [
      ...stuckNote(phases.at(-1)?.model ?? model, first, plateaus.at(-1), trajectory),
      ...(keepsDigits ? [] : unresolvedNote(plateaus, changes)),
      ...(plateaus.length ? [] : steady.flatMap((each) => flatNote(each.model, each.curve))),
      ...runawayNote(model, points, first),
      ...roundingNote(model, points),
    ],
  };
}

/**
 * A curve that leaves one saddle can by chance pass close by the next, whose escape then magnifies all earlier errors.
 * The tolerance allows for a `growth` of this many e-folds. Beyond it, it shrinks in proportion, from `first` down to `least`.
 */
const CLOSE_PASS = { growth: 3.5, first: 0.2, least: 0.02 };

/** The most e-folds of escape in any stay that follows another under the same settings. */
function laterGrowth(stages: readonly Stage[], plateaus: readonly RunPlateau[]): number {
  const later = phasesOf(stages).flatMap(({ from, to }) =>
    plateaus.filter(({ entry }) => from <= entry && entry < to).slice(1),
  );
  return highest(later.map(({ length, escapeRate }) => (length ? length * escapeRate : 0)));
}

export function solveCurve(stages: readonly Stage[], start: State, request: CurveRequest): Curve {
  const { times, looseness } = request;
  const curve = solveOnce(stages, start, request, emptyStatistics());
  const excess = laterGrowth(stages, curve.plateaus) - CLOSE_PASS.growth;
  // Site symmetry has its asymmetries as variables, and a sketch promises no accuracy.
  if (!(excess > 0) || "S" in start || looseness > 1) return curve;
  const tightening = Math.max(CLOSE_PASS.first * Math.exp(-excess), CLOSE_PASS.least);
  return solveOnce(stages, start, { times, looseness: looseness * tightening }, curve.statistics);
}
