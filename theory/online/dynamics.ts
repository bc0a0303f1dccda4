import { lastOf } from "../../lib/arrays.js";
import { ComputationError } from "../../lib/errors.js";
import type { OdeStatistics } from "../../lib/ode/system.js";
import { version } from "../../lib/version.js";
import { checkResultSize, echoTimes, outputTimes, type Result, single } from "../experiment/access.js";
import { type ExperimentInput, type MatrixInit, parseExperiment } from "../experiment/schema.js";
import { errorFunction, symmetricError } from "../model/error.js";
import { buildModel, checkMatrixSize, echoModel, type Model } from "../model/model.js";
import { copyOverlaps, expandOverlaps, type Overlaps, type SymmetricOverlaps } from "../model/overlaps.js";
import { DEFAULT_N, initialOverlaps, isRandomStart, symmetricStart, type UniformModel } from "../model/start.js";
import { checkOwnCurve, type OwnTerm, ownTermsNote, refuseOptions, withOwnTerms } from "../rule/own-term.js";
import { hasSymmetricForm, isStationary } from "../rule/rule.js";
import { roundingNote, runawayNote, stuckNote } from "./curve-notes.js";
import { type CurvePlateau, findPlateaus, longestPlateau } from "./curve-plateaus.js";
import { distance } from "./distance.js";
import { type CurvePoint, curvePoint } from "./flat-stretches.js";
import { type CurveStep, follow } from "./follow.js";
import type { State } from "./route.js";

type Timed = { time: number; epsilon: number };
export type MatrixPoint = Timed & Overlaps;
export type SymmetricPoint = Timed & SymmetricOverlaps;

export interface DynamicsResult<Point = MatrixPoint | SymmetricPoint> extends Result {
  /** Numbers R, S, Q, C if `init` gave numbers and the problem keeps their symmetry; otherwise matrices. */
  points: Point[];
  /** The plateaus that this curve has, in the order of time, and the longest of them. */
  plateaus: CurvePlateau[];
  plateau: CurvePlateau | null;
  statistics: OdeStatistics;
}

export interface DynamicsOptions {
  /** Multiplies the solver's tolerance: 0.01 checks a result, and 1000 is enough for a quick sketch. */
  looseness?: number;
  /** Terms of your own, added to the ODEs. */
  terms?: readonly OwnTerm[];
}

type Curve = Omit<DynamicsResult, "experiment" | "version">;

/** The search for plateaus sees an odex step at this many times, unless ε_g changes by more than a factor of `STEEP` in it. */
const SAMPLES = 6;
const STEEP = 4;
/** A state that has moved less than this is not stored again, so that memory does not grow with the steps. */
const UNMOVED = 0.003;

/** Adds a step to the curve in which plateaus are sought, which does not depend on the output times. */
function sample(model: Model, samples: CurvePoint[], { from, to, isExplicit, at }: CurveStep): void {
  const change = at(to).epsilon / lastOf(samples).epsilon;
  const count = isExplicit && Math.max(change, 1 / change) < STEEP ? SAMPLES : 1;
  for (let left = count - 1; left >= 0; left--) {
    const last = lastOf(samples);
    const point = at(to - ((to - from) * left) / count);
    if (point.time <= last.time) continue;
    samples.push(distance(model, last, point).whole < UNMOVED ? curvePoint(point.time, last, point.epsilon) : point);
  }
}

function solve(model: Model, start: State, times: number[], looseness: number): Curve {
  const epsilon = "S" in start ? symmetricError(model as UniformModel, start) : errorFunction(model)(start);
  const first = curvePoint(0, "S" in start ? start : copyOverlaps(start), epsilon);
  const [points, samples] = [times[0] === 0 ? [first] : [], [first]];
  const observe = (step: CurveStep): void => {
    for (let time = times[points.length]; time <= step.to; time = times[points.length]) {
      points.push(step.at(time));
      if (!Number.isFinite(lastOf(points).epsilon))
        throw new ComputationError(`ε_g has no finite value at t = ${time}.`);
    }
    sample(model, samples, step);
  };
  const trajectory = follow(model, start, { end: lastOf(times), looseness, observe });
  const plateaus = isStationary(model) ? findPlateaus(model, samples) : [];
  return {
    points,
    plateau: longestPlateau(plateaus, lastOf(times)),
    plateaus,
    statistics: trajectory.statistics,
    notes: [
      ...stuckNote(model, first, plateaus.at(-1), trajectory),
      ...runawayNote(model, points, first),
      ...roundingNote(model, points),
    ],
  };
}

/** A single unit has no off-diagonal overlaps, so its numbers are matrices of one entry. */
function solveOneUnit(model: Model, start: SymmetricOverlaps, times: number[], looseness: number): Curve {
  const curve = solve(model, expandOverlaps(model, start), times, looseness);
  const asNumbers = <Point extends State>(point: Point): Point => {
    const { R, Q, v } = point as Overlaps;
    return { ...point, R: R[0][0], S: 0, Q: Q[0][0], C: 0, v: v[0] };
  };
  const plateaus = curve.plateaus.map(asNumbers);
  return { ...curve, points: curve.points.map(asNumbers), plateaus, plateau: longestPlateau(plateaus, lastOf(times)) };
}

/**
 * Integrates the on-line ODEs.
 *
 * @example dynamics({ K: 3, eta: 0.5, time: 600 }).points.at(-1).epsilon
 */
export function dynamics(
  input: ExperimentInput & { init?: MatrixInit },
  options?: DynamicsOptions,
): DynamicsResult<MatrixPoint>;
export function dynamics(input: ExperimentInput, options?: DynamicsOptions): DynamicsResult;
export function dynamics(
  input: ExperimentInput,
  { looseness = 1, terms, ...others }: DynamicsOptions = {},
): DynamicsResult {
  refuseOptions(others, "terms and looseness");
  const experiment = parseExperiment(input);
  const model = withOwnTerms(buildModel(experiment), terms);
  const times = outputTimes(experiment);
  const echo = { ...echoModel(experiment, model), ...echoTimes(experiment) };
  const symmetric = hasSymmetricForm(model) && symmetricStart(experiment, model);
  if (symmetric) {
    const curve = (model.K === 1 ? solveOneUnit : solve)(model, symmetric, times, looseness);
    return { experiment: { ...echo, init: symmetric }, version, ...curve };
  }
  checkMatrixSize(model);
  checkResultSize(times.length * model.K * (model.K + model.M), ["K", experiment.times ? "times" : "points"]);
  const init = initialOverlaps(experiment, model);
  const curve = solve(model, init, times, looseness);
  if (terms?.length) checkOwnCurve(model, curve.points as MatrixPoint[], looseness);
  curve.notes.push(...ownTermsNote(terms));
  const drawn = isRandomStart(experiment.init) && { N: single(experiment, "N", DEFAULT_N), seed: experiment.seed };
  if (drawn) {
    curve.notes.unshift(
      `The start is random, drawn at N = ${drawn.N} from seed ${drawn.seed}. Another seed or N gives another curve.`,
    );
  }
  return { experiment: { ...echo, init, ...drawn }, version, ...curve };
}
