import type { Matrix } from "../../lib/arrays.js";
import { cholesky } from "../../lib/cholesky.js";
import { ComputationError } from "../../lib/errors.js";
import { formatNumber } from "../../lib/format.js";
import type { Activation } from "../../theory/activations/activation.js";
import type { Model } from "../../theory/model/model.js";
import { type Overlaps, teacherFirstCovariance } from "../../theory/model/overlaps.js";
import type { Costs } from "./cost.js";
import type { Part } from "./parts.js";
import type { RunStage } from "./protocol.js";

/** What a learner takes from the plan of a simulation. */
export interface Setting {
  /** The networks. With several stages, the model by which units are matched. */
  model: Model;
  stages: RunStage[];
  parts: Part[];
  /** The first run's start. All runs have its output weights and, on the sphere, its norms. */
  start: Overlaps;
  /** Whether each run draws its own. */
  isRandom: boolean;
  N: number;
  /** The memory of the largest training set. */
  bytes: number;
  /** Given for Gibbs sampling alone. */
  beta?: number;
  /** The steps at which a run reports its state, and those at which it takes a snapshot. */
  steps: number[];
  snapshots: number[];
  costs: Costs;
}

/** Long work, which yields the seconds that each piece of it was expected to take. */
export type Work<Value = void> = Generator<number, Value>;

/** What a learner shows of itself. */
export interface RunState extends Overlaps {
  trainingError?: number;
  /** Under a spectrum, the covariance of the teachers' fields. In a pool of eigenvalues it differs from run to run. */
  teacherFields?: Matrix;
}

/** One way to move the students. It serves one run after another. */
export interface Learner {
  begin(seed: number, start: Overlaps): Work;
  /** Goes on to the next stage. Gibbs sampling has only one. */
  enter?(stage: RunStage): Work;
  /** Takes a piece of the run: SGD steps, or Monte Carlo moves. */
  advance(steps: number): Work;
  state(): Work<RunState>;
  /** On a fixed set: the overlaps now, with the weights kept so that the training error can be found later. */
  snapshot?(): RunState & { trainingErrorThen?(): Work<number> };
  /** The share of Monte Carlo moves that were accepted after the warm-up. */
  acceptance?(): number;
}

/** Pieces of about 2 ms keep the progress moving, and let the engine swap in its optimized code early. */
export function pieceSize(secondsEach: number): number {
  return Math.ceil(2e-3 / secondsEach);
}

/** Does `total` items of work, a piece at a time. `work` gets the `count` items before number `end`. */
export function* inPieces(total: number, secondsEach: number, work: (count: number, end: number) => void): Work {
  const size = pieceSize(secondsEach);
  for (let done = 0; done < total; done += size) {
    const count = Math.min(size, total - done);
    work(count, done + count);
    yield count * secondsEach;
  }
}

/** The message names what grew without bound. `left` is the work that was still to do. */
export class Divergence extends Error {
  constructor(
    message: string,
    readonly left = 0,
  ) {
    super(message);
  }
}

/** A field or an output weight of this size means divergence. The limits on the input keep a start far below it. */
export const DIVERGED = 1e12;
/** The random stream of a run, apart from that of its start. */
export const RUN_STREAM = 1;
/** The stream that turns a start against the parts of the input. */
export const PLACEMENT_STREAM = 3;

/** g(x) and g'(x), at a field that a run has reached with `left` of its work still to do. */
export function activate(activation: Activation, x: number, left = 0): { value: number; slope: number } {
  if (!(Math.abs(x) < DIVERGED)) throw new Divergence("weights", left);
  const unit = { value: activation.value(x), slope: activation.slope(x) };
  if (Number.isFinite(unit.value + unit.slope)) return unit;
  throw new ComputationError(
    `The activation ${activation.name} or its slope is not finite at x = ${formatNumber(x)}, which a run reached.`,
  );
}

/** Coordinates of the teachers and then the students, as a lower triangle. Equal students get equal rows. */
export function coordinates(model: Model, start: Overlaps): Matrix {
  const covariance = teacherFirstCovariance(model, start);
  const rows = cholesky(covariance) as Matrix;
  return covariance.map((own) => rows[covariance.findIndex((other) => other.every((value, j) => value === own[j]))]);
}
