import { lastOf } from "../../lib/arrays.js";
import { version } from "../../lib/version.js";
import { checkResultSize, echoTimes, endTime, outputTimes, type Result, single } from "../experiment/access.js";
import { type Experiment, type ExperimentInput, type MatrixInit, parseExperiment } from "../experiment/schema.js";
import { startWithParts } from "../model/given-state.js";
import { checkMatrixSize, echoModel } from "../model/model.js";
import { expandOverlaps, mapParts, type Overlaps, type SymmetricOverlaps, withBias } from "../model/overlaps.js";
import { buildStages, type Stage } from "../model/stages.js";
import { DEFAULT_N, hasUniformTeacher, initialOverlaps, isRandomStart, symmetricStart } from "../model/start.js";
import { checkOwnCurve, type OwnTerm, ownTermsNote, refuseOptions, withOwnTerms } from "../rule/own-term.js";
import { hasSymmetricForm } from "../rule/rule.js";
import { type Curve, type CurveRequest, type Protocol, solveCurve } from "./curve.js";
import { longestPlateau } from "./curve-plateaus.js";
import type { State } from "./route.js";

type Timed = { time: number; epsilon: number } & Protocol;
export type MatrixPoint = Timed & Overlaps;
export type SymmetricPoint = Timed & SymmetricOverlaps;

export interface DynamicsResult<Point = MatrixPoint | SymmetricPoint> extends Result, Curve<Point> {}

export interface DynamicsOptions {
  /** Multiplies the solver's tolerance: 0.01 checks a result, and 1000 is enough for a quick sketch. */
  looseness?: number;
  /** Terms of your own, added to the ODEs. */
  terms?: readonly OwnTerm[];
  /** Called with about the fraction of the curve that is done. */
  onProgress?(fraction: number): void;
}

/** A single unit has no off-diagonal overlaps, so its numbers are matrices of one entry. */
function solveOneUnit(stages: Stage[], start: SymmetricOverlaps, request: CurveRequest): Curve {
  const curve = solveCurve(stages, expandOverlaps(stages[0].model, start), request);
  const asNumbers = <Point extends State>(point: Point): Point =>
    mapParts(point, (each) => {
      const { R, Q, v, bias } = each as Overlaps;
      return { ...each, R: R[0][0], S: 0, Q: Q[0][0], C: 0, v: v[0], ...withBias(bias?.[0]) };
    });
  const plateaus = curve.plateaus.map(asNumbers);
  return {
    ...curve,
    points: curve.points.map(asNumbers),
    plateaus,
    plateau: longestPlateau(plateaus, lastOf(request.times)),
  };
}

/** Whether a stage treats all students alike, and all teachers. */
const keepsSymmetry = ({ model, head }: Stage): boolean =>
  hasSymmetricForm(model) && hasUniformTeacher(model) && !Array.isArray(head);

/** The start as numbers, if it is site-symmetric and every stage keeps that. */
export const symmetricRun = (experiment: Experiment, stages: Stage[]): SymmetricOverlaps | undefined =>
  stages.every(keepsSymmetry) ? symmetricStart(experiment, stages[0].model) : undefined;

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
  { looseness = 1, terms, onProgress, ...others }: DynamicsOptions = {},
): DynamicsResult {
  refuseOptions(others, "terms, looseness and onProgress");
  const given = parseExperiment(input);
  const experiment = { ...given, init: given.init && { ...given.init, parts: undefined, weighted: undefined } };
  const stages = buildStages(experiment, endTime(experiment)).map((stage) => ({
    ...stage,
    model: withOwnTerms(stage.model, terms),
  }));
  const [{ model }] = stages;
  const times = outputTimes(experiment);
  if (stages.length > 1)
    checkResultSize(times.length * stages.length, ["stages", experiment.times ? "times" : "points"]);
  const echo = { ...echoModel(experiment, model), ...echoTimes(experiment) };
  const request = { times, looseness, onProgress };
  const symmetric = symmetricRun(experiment, stages);
  if (symmetric) {
    const init = startWithParts(model, symmetric, given.init);
    const curve = (model.K === 1 ? solveOneUnit : solveCurve)(stages, init, request);
    return { experiment: { ...echo, init }, version, ...curve };
  }
  checkMatrixSize(model);
  checkResultSize(times.length * model.K * (model.K + model.M), ["K", experiment.times ? "times" : "points"]);
  const init = startWithParts(model, initialOverlaps(experiment, model), given.init);
  const curve = solveCurve(stages, init, request);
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
