import { linspace, maxAbs } from "../../lib/arrays.js";
import { cached } from "../../lib/cache.js";
import { ComputationError, InputError } from "../../lib/errors.js";
import { formatNumber } from "../../lib/format.js";
import { findMinimum, findRoot } from "../../lib/roots.js";
import { version } from "../../lib/version.js";
import { type Result, valuesOf } from "../experiment/access.js";
import { type Experiment, type ExperimentInput, parseExperiment } from "../experiment/schema.js";
import { buildModel, echoModel, type Model, teacherBiases, teacherOverlaps, teacherWeights } from "../model/model.js";
import { meanEigenvalue } from "../model/parts.js";
import { hasUniformTeacher } from "../model/start.js";
import { holdsNorms, moves, restsAtTeacher } from "../rule/rule.js";
import { echoAnchor, startingUnits } from "./anchor.js";
import { decayRates } from "./final-rates.js";
import { isScaleFree, plateauIfAny } from "./plateau-state.js";
import { residualErrors } from "./residual.js";
import { bestTracking, type Tracking } from "./tracking.js";

export interface RatePoint {
  eta: number;
  /** Without noise, weight decay and drift, ε_g finally falls as exp(−decayRate·t). Negative above the critical rate. */
  decayRate: number;
  /** The ε_g at which a student that starts as the teacher settles under those three. Null where it does not. */
  residualError: number | null;
}

export interface RatesResult extends Result {
  /** The largest η at which the exact solution is stable. */
  criticalEta: number;
  /** The η from which the plateau is stable and traps a start that has not specialized. Null if none up to `criticalEta` does. */
  trappingEta: number | null;
  /** The η of fastest final convergence, and its `decayRate`. */
  optimalEta: number;
  optimalDecayRate: number;
  /** With `drift`: the η that tracks the teacher best. Null if the student comes to rest at none. */
  tracking?: Tracking | null;
  /** At each given η, or on a grid up to the critical one. */
  points: RatePoint[];
}

const MOST_UNITS = { alike: 1000, unlike: 10 };
const GRID = 40;
/** The plateau is examined at these shares of the critical η. The first tells whether it traps at any η. */
const TRAP_GRID = [1e-3, 0.125, 0.25, 0.375, 0.5, 0.625, 0.75, 0.875, 1];
/** The relative accuracy of the special rates, and the range of η, in its natural unit, in which the critical one is sought. */
const ACCURACY = 1e-9;
const [LEAST_SHARE, MOST_ETA] = [1e-6, 1e12];

/** The model at η = 1. Refuses one whose student cannot equal its teacher. */
export function realizableModel(experiment: Experiment): Model {
  const model = buildModel({ ...experiment, eta: undefined, order: "full" }, 1);
  const { K, M, T, student, teacher } = model;
  const refuse = (fault: string): InputError =>
    new InputError(`${fault}, since the rates are those at the exact solution, where the student equals the teacher.`);
  if (K !== M) throw refuse("M: must equal K");
  if (student !== teacher) throw refuse("teacherActivation: must be the student's");
  const limit = hasUniformTeacher(model) ? MOST_UNITS.alike : MOST_UNITS.unlike;
  if (K > limit) throw new InputError(`K: ${K} is above the limit of ${limit} for the learning rates of this teacher.`);
  const { Q: norms, v: weights, bias } = startingUnits(experiment, model);
  const differ = (ours: number[], theirs: number[]): boolean =>
    maxAbs(theirs.map((value, i) => value - (ours[i] ?? ours[0]))) > ACCURACY * maxAbs(theirs);
  if (!moves(model, "v") && differ(weights, teacherWeights(model))) {
    throw refuse("a: must be the student's output weights, from the scaling or init.v, unless etaOutput trains those");
  }
  if (!moves(model, "bias") && differ(bias, teacherBiases(model))) {
    throw refuse("teacherBias: must be the student's biases, from init.bias, unless etaBias trains those");
  }
  const teacherNorms = Array.isArray(T) ? teacherOverlaps(model).map((row, n) => row[n]) : norms.map(() => T.diagonal);
  if (holdsNorms(model) && differ(norms, teacherNorms)) {
    throw refuse("spherical: holds the norms at those of init, or at 1, and they must be the diagonal of T");
  }
  if (holdsNorms(model) && model.spectrum?.values.includes(0)) {
    throw new InputError(
      "spectrum: with spherical, a value of 0 makes the rates depend on the weights in those directions, which are never learnt.",
    );
  }
  return model;
}

function criticalRate(spread: (eta: number) => number, unit: number): number {
  let above = unit;
  while (spread(above) > 0 && above < MOST_ETA * unit) above *= 4;
  if (spread(above) <= 0 && spread(LEAST_SHARE * above) > 0) return findRoot(spread, LEAST_SHARE * above, above);
  throw new ComputationError("The exact solution does not lose its stability at any one η.");
}

/** The least η up to the critical one at which no mode of the plateau grows, or 0 if that holds for the smallest too. */
function trappingRate(experiment: Experiment, model: Model, criticalEta: number): number | null {
  // Only the sign matters where there is no plateau to trap a start.
  const escapeRate = cached(TRAP_GRID.length, (eta: number) =>
    Math.min(plateauIfAny(experiment, { ...model, eta })?.escapeRate ?? 1, 1),
  );
  const etas = TRAP_GRID.map((share) => share * criticalEta);
  const traps = (eta: number): boolean => escapeRate(eta) <= 0;
  // Weight decay or drift makes the plateau stable at the smallest rates, which is not the trap that a large η sets.
  const free = etas.findIndex((eta) => !traps(eta));
  if (free < 0) return 0;
  const first = etas.findIndex((eta, j) => j > free && traps(eta));
  return first < 0 ? null : findRoot(escapeRate, etas[first - 1], etas[first], ACCURACY * criticalEta);
}

/**
 * The critical and the best learning rate, from the Jacobian at the exact solution, and the residual error under noise.
 *
 * @example learningRates({ K: 2 }).criticalEta // 2.3068…
 */
export function learningRates(input: ExperimentInput): RatesResult {
  const experiment = parseExperiment(input);
  const model = realizableModel(experiment);
  const clean = { ...model, noise: 0, weightDecay: 0, drift: 0 };
  if (!restsAtTeacher(clean))
    throw new InputError("This learning rule has no exact solution, so it has no such rates.");
  // The η at which the gradient and its noise are comparable.
  const unit = model.batch / (meanEigenvalue(model) * model.K * maxAbs([model.a].flat()) ** 2);
  if (!Number.isFinite(unit)) throw new InputError("a: must not be all zero.");
  const { rate: decayRate, margin } = decayRates(clean, unit);
  const criticalEta = criticalRate(margin, unit);
  const optimalEta = findMinimum((eta) => -decayRate(eta), 0, criticalEta, ACCURACY * criticalEta);
  const trappingEta = trappingRate(experiment, model, criticalEta);
  const etas =
    experiment.eta === undefined ? linspace(0, criticalEta, GRID + 1).slice(1, -1) : valuesOf(experiment, "eta");
  const isPerturbed = !restsAtTeacher(model);
  const residuals = isPerturbed ? residualErrors(model, etas) : etas.map((eta) => (eta < criticalEta ? 0 : null));
  const points = etas.map((eta, j) => ({
    eta,
    decayRate: decayRate(eta),
    residualError: residuals[j],
  }));
  const notes = [
    trappingEta !== null &&
      trappingEta < optimalEta &&
      `The η of fastest convergence only serves students that have already specialized. From η = ${formatNumber(trappingEta)} the plateau is stable, and a start that comes near it never leaves.`,
    isPerturbed && "The critical, fastest and decay rates are those without noise, weight decay and drift.",
    points.some((point) => point.residualError === null) &&
      "Where the residual error is missing, a student that starts near the teacher does not settle at a stable point with its symmetry.",
    isScaleFree(clean, { bias: model.teacherBias }) &&
      "With a trained second layer, this activation has exact solutions of every norm. These rates are for the teacher's norms, and a run that ends at others has other rates.",
  ].filter((note) => note !== false);
  return {
    experiment: { ...echoModel(experiment, model), eta: experiment.eta, ...echoAnchor(experiment) },
    version,
    criticalEta,
    trappingEta,
    optimalEta,
    optimalDecayRate: decayRate(optimalEta),
    ...(model.drift > 0 && { tracking: bestTracking(model, criticalEta) }),
    points,
    notes,
  };
}
