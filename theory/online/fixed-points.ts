import { leastBy } from "../../lib/arrays.js";
import { withLazy } from "../../lib/cache.js";
import { ComputationError, InputError } from "../../lib/errors.js";
import { version } from "../../lib/version.js";
import type { Result } from "../experiment/access.js";
import { type ExperimentInput, parseExperiment } from "../experiment/schema.js";
import { errorFunction, symmetricError } from "../model/error.js";
import type { Model } from "../model/model.js";
import { type Overlaps, type SymmetricOverlaps, withBias } from "../model/overlaps.js";
import { hasParts } from "../model/parts.js";
import {
  hasUniformTeacher,
  initialOverlaps,
  isRandomStart,
  symmetricStart,
  type UniformModel,
} from "../model/start.js";
import { type Anchor, anchorOf } from "./anchor.js";
import { MOST_LISTED } from "./block.js";
import { type Label, labelOf } from "./labels.js";
import { nearestZero } from "./nearest-zero.js";
import { isScaleFree, type PlateauState, plateauIfAny } from "./plateau-state.js";
import { noInputNote } from "./search-model.js";
import { matrixStability, type Stability, symmetricStability } from "./stability.js";
import { echoStationary, stationaryModel } from "./stationary-model.js";
import { type Place, streamlines } from "./streamlines.js";
import { symmetricDistance, symmetricZeros } from "./symmetric-zeros.js";

export type FixedPoint<State> = { label: Label; epsilon: number } & State & Stability;

export interface FixedPointsResult extends Result {
  /** The site-symmetric fixed points by falling ε_g. Their eigenvalues are those within that symmetry. Empty if `init` has matrices. */
  points: FixedPoint<SymmetricOverlaps>[];
  /** The fixed point nearest to `init`, if that gives overlaps. For matrices, its eigenvalues are those of all modes. */
  nearest: FixedPoint<SymmetricOverlaps> | FixedPoint<Overlaps> | null;
  /** Trajectories that show the flow between the `points`, if K = M > 1. They are computed when first read. */
  readonly streamlines: Place[][];
}

function symmetricPoints(model: UniformModel, anchor: Anchor, plateau?: PlateauState): FixedPoint<SymmetricOverlaps>[] {
  const zeros = isScaleFree(model, anchor)
    ? []
    : symmetricZeros(model, anchor, plateau && "S" in plateau ? [plateau] : []);
  if (zeros.length === 0) {
    throw new ComputationError(
      "The site-symmetric flow has no isolated fixed point: it diverges, or its fixed points form a family.",
    );
  }
  const points = zeros.map(({ R, S, Q, C, v, bias, weighted, parts }) => {
    const state = { R, S, Q, C, v, ...withBias(bias), ...(parts && { weighted, parts }) };
    const point = { epsilon: symmetricError(model, state), ...state, ...symmetricStability(model, state) };
    return { label: labelOf(model, point, plateau), ...point };
  });
  return points.sort((a, b) => b.epsilon - a.epsilon);
}

function nearestOf<Point extends SymmetricOverlaps>(
  model: UniformModel,
  points: Point[],
  start: SymmetricOverlaps,
): Point {
  const swapped = model.K === 2 ? { ...start, R: start.S, S: start.R } : start;
  return leastBy(points, (point) =>
    Math.min(symmetricDistance(model, point, start), symmetricDistance(model, point, swapped)),
  );
}

function nearestWithMatrices(model: Model, start: Overlaps, plateau?: PlateauState): FixedPoint<Overlaps> {
  const state = nearestZero(model, start);
  const point = { epsilon: errorFunction(model)(state), ...state, ...matrixStability(model, state) };
  return { label: labelOf(model, point, plateau), ...point };
}

function spectrumNotes(model: Model, points: Stability[]): string[] {
  if (!hasParts(model)) return [];
  const isCut = points.some(
    ({ eigenvalues }) => eigenvalues && eigenvalues.length < model.spectrum.values.filter(Boolean).length,
  );
  return [
    ...(isCut ? [`With more than ${MOST_LISTED} variables, only the largest eigenvalue is listed.`] : []),
    ...noInputNote(model),
  ];
}

/**
 * The fixed points of the site-symmetric on-line ODEs, and the fixed point nearest to `init`, with their eigenvalues.
 *
 * @example fixedPoints({ K: 2, eta: 2 }).points.map(({ label }) => label)
 */
export function fixedPoints(input: ExperimentInput): FixedPointsResult {
  const experiment = parseExperiment(input);
  const model = stationaryModel(experiment);
  const { init } = experiment;
  const symmetric = symmetricStart(experiment, model);
  const header = { experiment: { ...echoStationary(experiment, model), ...(init && { init }) }, version };
  if (!isRandomStart(init) && !symmetric) {
    const nearest = nearestWithMatrices(model, initialOverlaps(experiment, model), plateauIfAny(experiment, model));
    return { ...header, points: [], nearest, streamlines: [], notes: spectrumNotes(model, [nearest]) };
  }
  if (!hasUniformTeacher(model)) {
    throw new InputError(
      "init: is required, with Q and R, when the teacher units differ in T, a or teacherBias, since no state is then site-symmetric. The nearest fixed point is returned.",
    );
  }
  const anchor = anchorOf(experiment, model);
  const points = symmetricPoints(model, anchor, plateauIfAny(experiment, model));
  const nearest = symmetric ? nearestOf(model, points, symmetric) : null;
  const notes =
    model.K === model.M
      ? []
      : ["With K ≠ M only states with R = S are site-symmetric. Give matrices in init for other fixed points."];
  const lines = (): Place[][] => (model.K === model.M && model.K > 1 ? streamlines(model, anchor) : []);
  return withLazy(
    { ...header, points, nearest, notes: [...notes, ...spectrumNotes(model, points)] },
    "streamlines",
    lines,
  );
}
