import { lastOf } from "../../lib/arrays.js";
import { ComputationError } from "../../lib/errors.js";
import type { OdeStatistics } from "../../lib/ode/system.js";
import { version } from "../../lib/version.js";
import { checkResultSize, echoTimes, outputTimes, type Result, single } from "../experiment/access.js";
import { type ExperimentInput, type MatrixInit, parseExperiment } from "../experiment/schema.js";
import { errorFunction, symmetricError } from "../model/error.js";
import { buildModel, checkMatrixSize, echoModel } from "../model/model.js";
import type { Overlaps, SymmetricOverlaps } from "../model/overlaps.js";
import { DEFAULT_N, initialOverlaps, symmetricStart, type UniformModel } from "../model/start.js";
import { roundingNote, runawayNote } from "./curve-notes.js";
import { followGeneral, followSymmetric, type Journey, type Report } from "./follow.js";
import { type PlateauState, plateauIfAny } from "./plateau-state.js";
import { createStayTimer, type Stay } from "./stay.js";

type State = Overlaps | SymmetricOverlaps;
type Timed = { time: number; epsilon: number };
export type MatrixPoint = Timed & Overlaps;
export type SymmetricPoint = Timed & SymmetricOverlaps;

export interface DynamicsResult<Point = MatrixPoint | SymmetricPoint> extends Result {
  /** Numbers R, S, Q, C if `init` gave numbers and the problem keeps their symmetry; otherwise matrices. */
  points: Point[];
  /** The symmetric plateau and this curve's stay on it, or null if the model has none. */
  plateau: (PlateauState & Stay) | null;
  statistics: OdeStatistics;
}

export interface DynamicsOptions {
  /** Multiplies the solver's tolerance: 0.01 checks a result, and 1000 is enough for a quick sketch. */
  looseness?: number;
}

function record(
  times: number[],
  start: State & { epsilon: number },
  level: PlateauState | undefined,
  follow: (journey: Omit<Journey<State>, "looseness">) => Report,
): Omit<DynamicsResult, "experiment" | "version"> {
  const points = times[0] === 0 ? [{ time: 0, ...start }] : [];
  const timer = level && createStayTimer(level.epsilon, start.epsilon);
  const { statistics, notes } = follow({
    end: lastOf(times),
    watch({ from, to, at }) {
      for (let time = times[points.length]; time <= to; time = times[points.length]) {
        const point = { time, ...at(time) };
        if (!Number.isFinite(point.epsilon)) throw new ComputationError(`ε_g has no finite value at t = ${time}.`);
        points.push(point);
      }
      timer?.see(from, to, (time) => at(time).epsilon);
    },
  });
  const plateau = level && timer ? { ...level, ...timer.stay } : null;
  return { points, plateau, statistics, notes: [...notes, ...runawayNote(points, start)] };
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
export function dynamics(input: ExperimentInput, { looseness = 1 }: DynamicsOptions = {}): DynamicsResult {
  const experiment = parseExperiment(input);
  const model = buildModel(experiment);
  const times = outputTimes(experiment);
  const symmetric = symmetricStart(experiment, model);
  const echo = { ...echoModel(experiment, model), ...echoTimes(experiment) };
  let result: DynamicsResult;
  if (symmetric) {
    const uniform = model as UniformModel;
    const start = { ...symmetric, epsilon: symmetricError(uniform, symmetric) };
    const curve = record(times, start, plateauIfAny(experiment, model), (journey) =>
      followSymmetric(uniform, symmetric, { ...journey, looseness }),
    );
    if (model.K === 1) for (const point of curve.points) Object.assign(point, { S: 0, C: 0 });
    curve.notes.push(...roundingNote(uniform, curve.points));
    result = { experiment: { ...echo, init: symmetric }, version, ...curve };
  } else {
    checkMatrixSize(model);
    checkResultSize(times.length * model.K * (model.K + model.M), ["K", experiment.times ? "times" : "points"]);
    const init = initialOverlaps(experiment, model);
    const start = { ...structuredClone(init), epsilon: errorFunction(model)(init) };
    const curve = record(times, start, plateauIfAny(experiment, model), (journey) =>
      followGeneral(model, init, { ...journey, looseness }),
    );
    const drawn = !experiment.init && { N: single(experiment, "N", DEFAULT_N), seed: experiment.seed };
    result = { experiment: { ...echo, init, ...drawn }, version, ...curve };
  }
  if (experiment.alpha !== undefined) {
    result.notes.push("The ODEs describe on-line learning, in which no example is seen twice, so alpha is not used.");
  }
  return result;
}
