import { leastBy } from "../../lib/arrays.js";
import { ComputationError, InputError } from "../../lib/errors.js";
import { version } from "../../lib/version.js";
import type { Result } from "../experiment/access.js";
import { type Experiment, type ExperimentInput, parseExperiment } from "../experiment/schema.js";
import type { Model } from "../model/model.js";
import type { Overlaps, SymmetricOverlaps } from "../model/overlaps.js";
import { hasUniformTeacher, initialOverlaps, symmetricStart, type UniformModel } from "../model/start.js";
import { type Anchor, anchorOf } from "./anchor.js";
import { generalChart } from "./general-chart.js";
import { type Label, matrixLabel, symmetricLabel } from "./labels.js";
import { nearestZero } from "./nearest-zero.js";
import { isScaleFree, plateauIfAny } from "./plateau-state.js";
import { type Spectrum, spectrumAt } from "./stability.js";
import { echoStationary, stationaryModel } from "./stationary-model.js";
import { symmetricChart } from "./symmetric-chart.js";
import { symmetricDistance, symmetricZeros } from "./symmetric-zeros.js";

export type FixedPoint<State> = { label: Label; epsilon: number } & State & Spectrum;

export interface FixedPointsResult extends Result {
  /** The site-symmetric fixed points by falling ε_g, with their stability within that symmetry. Empty if `init` has matrices. */
  points: FixedPoint<SymmetricOverlaps>[];
  /** The fixed point nearest to `init`, if that was given. For matrices, its eigenvalues are those of all modes. */
  nearest: FixedPoint<SymmetricOverlaps> | FixedPoint<Overlaps> | null;
}

function symmetricPoints(
  model: UniformModel,
  anchor: Anchor,
  plateau?: SymmetricOverlaps,
): FixedPoint<SymmetricOverlaps>[] {
  const { K, M, T } = model;
  const isPlateau = (state: SymmetricOverlaps): boolean =>
    plateau !== undefined && symmetricDistance(model, state, plateau) < 1e-6 * Math.max(1, state.Q);
  const zeros = [...(plateau ? [plateau] : []), ...symmetricZeros(model, anchor).filter((state) => !isPlateau(state))];
  const points = zeros.map(({ R, S, Q, C, v }) => {
    const state = { R, S, Q, C, v };
    const chart = symmetricChart(model, state, { Delta: R === S ? 0 : Math.sqrt(Q * T.diagonal), E: K > 1 ? Q : 0 });
    const y = chart.encode(state);
    // At R = S the mode R − S stands alone, and its rate is known to more digits than differences give at large K.
    const known = R === S && Math.min(K, M) > 1 ? [chart.growth(y)] : [];
    const epsilon = chart.error(state);
    const label = M === 1 && R * v * model.a > 0 ? "specialized" : symmetricLabel(state, isPlateau(state));
    return { label, epsilon, ...state, ...spectrumAt(model, chart, y, known) };
  });
  return points.sort((a, b) => b.epsilon - a.epsilon);
}

function nearestWithMatrices(experiment: Experiment, model: Model, plateau?: SymmetricOverlaps): FixedPoint<Overlaps> {
  const start = initialOverlaps(experiment, model);
  const chart = generalChart(model, start.v);
  const y = nearestZero(model, chart, start);
  const state = chart.decode(y);
  return { label: matrixLabel(state, plateau), epsilon: chart.error(state), ...state, ...spectrumAt(model, chart, y) };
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
  const plateau = plateauIfAny(experiment, model);
  const header = { experiment: { ...echoStationary(experiment, model), ...(init && { init }) }, version };
  if (init && !symmetric)
    return { ...header, points: [], nearest: nearestWithMatrices(experiment, model, plateau), notes: [] };
  if (!hasUniformTeacher(model)) {
    throw new InputError(
      "init: is required when the teacher units differ in T or a, since no state is then site-symmetric. The nearest fixed point is returned.",
    );
  }
  const points = isScaleFree(model) ? [] : symmetricPoints(model, anchorOf(experiment, model), plateau);
  if (points.length === 0) {
    throw new ComputationError(
      "The site-symmetric flow has no isolated fixed point: it diverges, or its fixed points form a family.",
    );
  }
  const away = (point: SymmetricOverlaps): number => {
    const swapped = model.K === 2 ? { ...point, R: point.S, S: point.R } : point;
    return symmetric
      ? Math.min(symmetricDistance(model, point, symmetric), symmetricDistance(model, swapped, symmetric))
      : 0;
  };
  const nearest = symmetric ? leastBy(points, away) : null;
  const notes =
    model.K === model.M
      ? []
      : [
          "With K ≠ M only states with R = S are site-symmetric. Give matrices in init for other fixed points, and for all modes.",
        ];
  return { ...header, points, nearest, notes };
}
