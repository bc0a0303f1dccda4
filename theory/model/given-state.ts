import { type Matrix, tabulate } from "../../lib/arrays.js";
import { cholesky } from "../../lib/cholesky.js";
import { InputError } from "../../lib/errors.js";
import { RULE_DEFAULTS } from "../experiment/rule-keys.js";
import { type Experiment, type ExperimentInput, parseExperiment } from "../experiment/schema.js";
import { errorFunction, symmetricError } from "./error.js";
import { readPart, withGivenParts } from "./given-parts.js";
import { checkShape, symmetrized } from "./matrices.js";
import { buildModel, checkMatrixSize, type Model, withBiases } from "./model.js";
import {
  expandOverlaps,
  type Overlaps,
  type SymmetricOverlaps,
  teacherFirstCovariance,
  withOverlaps,
} from "./overlaps.js";
import { fieldModel, fieldState } from "./parts.js";
import { hasUniformTeacher, isRandomStart, isRealizable } from "./start.js";

/** A state as users give it, such as a point of a result. Without `v` it has the scaling's output weights, and without `bias` no biases. */
export type GivenState =
  | (Pick<Overlaps, "Q" | "R" | "weighted" | "parts"> & { v?: number | number[]; bias?: number | number[] })
  | (Omit<SymmetricOverlaps, "v"> & { v?: number });

/** A point of a computed curve may miss the valid covariances by its integration error, which is below this. */
const SLACK = 1e-6;
const IMPOSSIBLE = "no vectors have these overlaps, since the covariance is not positive semidefinite.";

/** Whether a symmetric matrix is positive semidefinite, to within `looseness` times an integration error. */
export function isCovariance(sigma: Matrix, looseness = 1): boolean {
  const widened = sigma.map((row, a) => row.with(a, row[a] + looseness * SLACK * Math.max(row[a], 1)));
  return cholesky(widened) !== undefined;
}

/** Refuses anything but a `size` × `size` covariance, to within an integration error. */
export function checkCovariance(key: string, sigma: Matrix, size: number): void {
  if (!Array.isArray(sigma) || !sigma.every((row) => Array.isArray(row) && row.every(Number.isFinite))) {
    throw new InputError(`${key}: must be a matrix of finite numbers.`);
  }
  checkShape(key, sigma, size, size);
  if (!isCovariance(symmetrized(key, sigma))) throw new InputError(`${key}: ${IMPOSSIBLE}`);
}

const isNumbers = (state: GivenState): state is Omit<SymmetricOverlaps, "v"> & { v?: number } =>
  [
    state.R,
    (state as SymmetricOverlaps).S,
    state.Q,
    (state as SymmetricOverlaps).C,
    state.v ?? 0,
    state.bias ?? 0,
  ].every(Number.isFinite);

/** The model in which a state lives. A state may have biases where its experiment has none. */
export const modelFor = (model: Model, state: GivenState): Model =>
  !model.hasBiases && [state?.bias].flat().some(Boolean) ? withBiases(model) : model;

function readList(key: string, given: number | number[], K: number): number[] {
  const list = Array.isArray(given) ? given : tabulate(K, () => given);
  if (list.length === K && list.every(Number.isFinite)) return list;
  throw new InputError(`state.${key}: must be one number, or a list of ${K}.`);
}

type State = Overlaps | SymmetricOverlaps;

const isValidIn =
  (model: Model) =>
  (state: State): boolean =>
    "S" in state && hasUniformTeacher(model) && (model.K === model.M || state.R === state.S)
      ? isRealizable(model, state, SLACK)
      : isCovariance(teacherFirstCovariance(model, "S" in state ? expandOverlaps(model, state) : state));

/** A start with the parts that `init` lists, if it does. */
export function startWithParts<Start extends State>(model: Model, start: Start, init: Experiment["init"]): Start {
  if (isRandomStart(init)) return start;
  if (init.weighted && !init.parts) {
    throw new InputError(
      "init.parts: is needed beside init.weighted, which is not the whole state. The last point of a result has them.",
    );
  }
  if (!init.parts || "S" in start === (typeof init.R === "number"))
    return withGivenParts("init.parts", model, start, init.parts, isValidIn(model));
  const { parts } = expandOverlaps(
    model,
    withGivenParts("init.parts", model, init as SymmetricOverlaps, init.parts, isValidIn(model)),
  );
  return parts ? { ...start, parts } : start;
}

/** The validated matrices of a state. */
export function readState(model: Model, given: GivenState): Overlaps {
  const { K, M } = model;
  checkMatrixSize(model);
  const {
    Q,
    R,
    v = model.v,
    bias = 0,
  } = given && isNumbers(given) ? expandOverlaps(model, { v: model.v, ...given }) : { ...given };
  if (![Q, R].every((block) => Array.isArray(block) && block.every(Array.isArray))) {
    throw new InputError("state: must be the matrices { Q, R }, or the numbers { R, S, Q, C }.");
  }
  checkShape("state.Q", Q, K, K);
  checkShape("state.R", R, K, M);
  const biases = readList("bias", bias, K);
  const state = { Q, R, v: readList("v", v, K), ...(model.hasBiases && { bias: biases }) };
  checkCovariance("state", teacherFirstCovariance(model, state), K + M);
  return state;
}

/**
 * ε_g of a student with these overlaps. A site-symmetric state with K = M may have any size. Under a spectrum
 * it takes the state's `parts` or `weighted`, and spreads a state with neither evenly, as it would a start.
 *
 * @example generalizationError({ K: 1 }, { Q: [[0]], R: [[0]] }) // 1/6
 */
export function generalizationError(input: ExperimentInput, given: GivenState): number {
  const model = modelFor(buildModel({ ...parseExperiment(input), ...RULE_DEFAULTS, eta: undefined }, 0), given);
  const { weighted, parts, ...whole } = { ...given };
  if (!model.spectrum || !(weighted || parts)) return errorAt(model, whole as GivenState);
  const state = (isNumbers(given) ? { v: model.v, ...whole } : readState(model, whole as GivenState)) as State;
  const fields = parts
    ? fieldState(model, withGivenParts("state.parts", model, state, parts, isValidIn(model)))
    : withOverlaps(state, readPart("state.weighted", weighted, state));
  return errorAt(fieldModel(model), fields);
}

function errorAt(model: Model, state: GivenState): number {
  if (!(isNumbers(state) && hasUniformTeacher(model) && model.K === model.M)) {
    return errorFunction(model)(readState(model, state));
  }
  if (!isRealizable(model, state, SLACK)) throw new InputError(`state: ${IMPOSSIBLE}`);
  return symmetricError(model, { ...state, v: state.v ?? model.v });
}
