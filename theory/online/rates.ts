import { linspace, type Matrix } from "../../lib/arrays.js";
import { eigenvalues } from "../../lib/eigenvalues.js";
import { ComputationError, InputError } from "../../lib/errors.js";
import { findMinimum, findRoot } from "../../lib/roots.js";
import { version } from "../../lib/version.js";
import { type Result, valuesOf } from "../experiment/access.js";
import { type ExperimentInput, parseExperiment } from "../experiment/schema.js";
import { buildModel, echoModel, type Model } from "../model/model.js";
import { hasUniformTeacher } from "../model/start.js";
import { meanBlock, spreadBlock } from "./final-modes.js";
import type { Block } from "./modes.js";
import { isScaleFree } from "./plateau-state.js";
import { residualError } from "./residual.js";

export interface RatePoint {
  eta: number;
  /** Without noise and weight decay, ε_g finally falls as exp(−decayRate·t). Negative above the critical rate. */
  decayRate: number;
  /** The ε_g at which a student that starts as the teacher settles under the noise and weight decay. Null where it does not. */
  residualError: number | null;
}

export interface RatesResult extends Result {
  /** The largest η at which the exact solution is stable. */
  criticalEta: number;
  /** The η of fastest final convergence, and its `decayRate`. */
  optimalEta: number;
  optimalDecayRate: number;
  /** At each given η, or on a grid up to the critical one. */
  points: RatePoint[];
}

const MOST_UNITS = { alike: 1000, unlike: 10 };
const GRID = 40;

/** Refuses a model whose student cannot equal its teacher. */
export function checkRealizable(model: Model): void {
  const { K, M, a, v, student, teacher, etaOutput } = model;
  const needs = "the rates are those at the exact solution, where the student equals the teacher";
  if (K !== M) throw new InputError(`M: must equal K, since ${needs}.`);
  if (student !== teacher) throw new InputError(`teacherActivation: must be the student's, since ${needs}.`);
  if (!etaOutput && a !== v)
    throw new InputError(
      `a: must be the scaling's output weight unless etaOutput trains the student's, since ${needs}.`,
    );
  const limit = hasUniformTeacher(model) ? MOST_UNITS.alike : MOST_UNITS.unlike;
  if (K > limit) throw new InputError(`K: ${K} is above the limit of ${limit} for the learning rates of this teacher.`);
}

const combine = (A: Matrix, x: number, B: Matrix, y: number): Matrix =>
  A.map((row, i) => row.map((value, j) => x * value + y * B[i][j]));

/** The slowest decay rate of a block that is η·A + weight(η)·B. Modes that ε_g does not see have the rate 0, and are left out. */
function slowestRate(A: Block, withB: Block, weight: (eta: number) => number, probe: Block): (eta: number) => number {
  const B = combine(withB.matrix, 1, A.matrix, -1);
  const idle = eigenvalues(probe.matrix, 100 * probe.error + 1e-12).filter(({ real }) => real === 0).length;
  return (eta) => {
    const rates = eigenvalues(combine(A.matrix, eta, B, weight(eta))).map(({ real }) => -real);
    return Math.min(...rates.sort((a, b) => Math.abs(a) - Math.abs(b)).slice(idle));
  };
}

/**
 * The critical and the best learning rate, from the Jacobian at the exact solution, and the residual error under noise.
 *
 * @example learningRates({ K: 2 }).criticalEta // 2.3068…
 */
export function learningRates(input: ExperimentInput): RatesResult {
  const experiment = parseExperiment(input);
  const model = buildModel({ ...experiment, eta: undefined, order: "full" }, 1);
  checkRealizable(model);
  const clean = { ...model, noise: 0, weightDecay: 0 };
  // The blocks are taken at an η where the two terms are comparable, and are polynomials in η.
  const unit = 1 / (model.K * Math.max(...[model.a].flat().map((a) => a * a)));
  if (!Number.isFinite(unit)) throw new InputError("a: must not be all zero.");
  const at = { ...clean, eta: unit };
  const drift = spreadBlock({ ...at, order: "small-eta" });
  const spread = slowestRate(drift, spreadBlock(at), (x) => x * x, drift);
  const trained = meanBlock(at);
  const firstLayer = model.etaOutput ? meanBlock({ ...at, eta: 2 * unit }) : trained;
  const perEta = model.etaOutput ? { ...trained, matrix: combine(firstLayer.matrix, 1, trained.matrix, -1) } : trained;
  const mean = slowestRate(perEta, trained, () => 1, trained);
  const decayRate = (eta: number): number => Math.min(2 * mean(eta / unit), spread(eta / unit));

  let above = 1;
  while (spread(above) > 0 && above < 1e12) above *= 4;
  if (!(spread(above) <= 0 && spread(1e-6 * above) > 0))
    throw new ComputationError("The exact solution does not lose its stability at any one η.");
  const criticalEta = unit * findRoot(spread, 1e-6 * above, above);
  const optimalEta = findMinimum((eta) => -decayRate(eta), 0, criticalEta, 1e-9 * criticalEta);
  const etas =
    experiment.eta === undefined ? linspace(0, criticalEta, GRID + 1).slice(1, -1) : valuesOf(experiment, "eta");
  const isPerturbed = model.noise > 0 || model.weightDecay > 0;
  const points = etas.map((eta) => ({
    eta,
    decayRate: decayRate(eta),
    residualError: isPerturbed ? residualError({ ...model, eta }) : eta < criticalEta ? 0 : null,
  }));
  const notes = [
    isPerturbed && "The critical, fastest and decay rates are those without noise and weight decay.",
    points.some((point) => point.residualError === null) &&
      "Where the residual error is missing, a student that starts at the teacher does not settle: it diverges, or its norms drift.",
    isScaleFree(clean) &&
      "With a trained second layer, this activation has exact solutions of every norm. These rates are for the teacher's norms, and a run that ends at others has other rates.",
    experiment.order !== "full" && "These rates come from the η² term, so order: small-eta is not used.",
  ].filter((note) => note !== false);
  return {
    experiment: { ...echoModel(experiment, model), eta: experiment.eta },
    version,
    criticalEta,
    optimalEta,
    optimalDecayRate: decayRate(optimalEta),
    points,
    notes,
  };
}
