import { maxAbs } from "../../lib/arrays.js";
import { withLazy } from "../../lib/cache.js";
import { ComputationError } from "../../lib/errors.js";
import { formatNumber } from "../../lib/format.js";
import { version } from "../../lib/version.js";
import { type Result, single } from "../experiment/access.js";
import { LIMITS } from "../experiment/limits.js";
import { changedOptions, type RuleKey } from "../experiment/rule-keys.js";
import { type ExperimentInput, parseExperiment, type UniformOverlaps } from "../experiment/schema.js";
import type { ExpectedStay, StayOf } from "../fluctuations/stay.js";
import type { Model } from "../model/model.js";
import type { Overlaps, SymmetricOverlaps } from "../model/overlaps.js";
import { effectiveEta } from "../model/parts.js";
import { hasUniformTeacher } from "../model/start.js";
import { holdsNorms } from "../rule/rule.js";
import { anchorOf, echoAnchor } from "./anchor.js";
import { type DynamicsResult, dynamics } from "./dynamics.js";
import { findPlateau, type PlateauState } from "./plateau-state.js";
import { noInputNote } from "./search-model.js";
import { echoStationary, stationaryModel } from "./stationary-model.js";

type Formulas = Omit<PlateauState<SymmetricOverlaps>, "v" | "parts" | "weighted">;

/** The fixed point has numbers if the teacher's units are alike, and otherwise matrices. */
export type PlateauResult<State = SymmetricOverlaps | Overlaps> = Result &
  PlateauState<State> &
  ExpectedStay & {
    /** The published formulas, where they apply, as a check on the solver. */
    closedForm: Formulas | null;
    /** With `N`: ln 10/(2·escapeRate), by which the stay grows for each factor of ten in a large N. */
    lengthPerDecade?: number;
    /** A sketch of a learning curve through the plateau, or false if that fails. It is computed when first read. */
    readonly curve: DynamicsResult | false;
  };

/** An experiment whose teacher's units are alike. */
export type UniformInput = ExperimentInput & { T?: Partial<UniformOverlaps>; a?: number };

/** The sketch starts with this asymmetry, and lasts this many e-folds of the escape, or times K/(η v²) if it has none. */
const SKETCH = { asymmetry: 1e-5, growth: 18, rest: 50, points: 201, looseness: 100 };

/** The options that the published formulas allow, as long as v stays within this share of a. */
const IN_CLOSED_FORM: RuleKey[] = ["order", "noise", "batch", "etaOutput"];
const SAME_WEIGHT = 1e-9;

function closedForm(model: Model, { v }: PlateauState): Formulas | null {
  if (!hasUniformTeacher(model) || model.hasBiases) return null;
  const { K, M, T, a, eta, student, teacher } = model;
  const isErf = student === teacher && ["erf", "shifted-erf"].includes(student.name);
  const isPlain =
    model.order === "small-eta" &&
    !model.spectrum &&
    changedOptions(model).every((key) => IN_CLOSED_FORM.includes(key));
  if (!isErf || !isPlain || K !== M || T.diagonal !== 1 || T.offDiagonal || Math.abs(Number(v) / a - 1) > SAME_WEIGHT)
    return null;
  const [R, Q] = [1 / Math.sqrt(K * (2 * K - 1)), 1 / (2 * K - 1)];
  const epsilon = ((a * a * K) / Math.PI) * (Math.PI / 6 - K * Math.asin(1 / (2 * K)));
  const escapeRate = (a * a * eta * 2 * K) / (Math.PI * Math.sqrt(2 * K - 1) * (2 * K + 1) ** 1.5);
  return { R, S: R, Q, C: Q, epsilon, escapeRate, specializationRate: escapeRate };
}

/** A start with a slight asymmetry, and the rate at which that grows. With K ≠ M site symmetry allows none. */
function sketchStart(model: Model, point: PlateauState): { init: ExperimentInput["init"]; rate: number } {
  const norm = (Q: number, teacherNorm: number): number => (holdsNorms(model) ? Q : teacherNorm / 2);
  if ("S" in point) {
    const { diagonal, offDiagonal } = model.T as UniformOverlaps;
    const [Q, rate] = [norm(point.Q, diagonal), model.K === model.M ? (point.specializationRate ?? 0) : 0];
    const S = (SKETCH.asymmetry * point.S * Math.sqrt(Q / point.Q)) / model.K;
    const room = Math.min(diagonal - offDiagonal, diagonal + (model.M - 1) * offDiagonal);
    return {
      init: {
        R: S + (rate > 0 ? SKETCH.asymmetry * Math.sqrt(Q * room) : 0),
        S,
        Q,
        C: 0,
        v: point.v,
        bias: point.bias,
      },
      rate,
    };
  }
  const Q = point.Q.map((row, i) => row.map((value, k) => (i === k ? norm(value, 2 * value) : 0)));
  const R = point.R.map((row, i) => row.map((value) => (SKETCH.asymmetry * value * (i + 1)) / model.K));
  return { init: { Q, R, v: point.v, bias: point.bias }, rate: point.escapeRate };
}

function sketch(model: Model, experiment: ExperimentInput, point: PlateauState): DynamicsResult | false {
  const { init, rate } = sketchStart(model, point);
  const time =
    rate > 0 ? SKETCH.growth / rate : (SKETCH.rest * model.K) / (effectiveEta(model) * maxAbs([point.v].flat()) ** 2);
  const input = { ...experiment, eta: model.eta, init, time: Math.min(time, LIMITS.time), points: SKETCH.points };
  try {
    return dynamics(input, { looseness: SKETCH.looseness });
  } catch (error) {
    if (error instanceof ComputationError) return false;
    throw error;
  }
}

function rateNotes({ escapeRate, specializationRate }: PlateauState): string[] {
  if (escapeRate <= 0)
    return ["The escape rate is not positive: no small asymmetry grows, so a start near this plateau stays on it."];
  if (specializationRate === null || specializationRate >= escapeRate) return [];
  return [
    `The fastest mode is not R − S, whose rate is ${formatNumber(specializationRate)}: the students first part in another way.`,
  ];
}

/**
 * The plateau of on-line learning at one setting, found from the flow. With `N`, `stayOf` gives the stay on it. That
 * takes the whole theory of fluctuations, which only callers that need it load.
 *
 * @example plateau({ K: 5 }).epsilon // 0.0362263…
 */
export function plateau(input: UniformInput, stayOf?: StayOf): PlateauResult<SymmetricOverlaps>;
export function plateau(input: ExperimentInput, stayOf?: StayOf): PlateauResult;
export function plateau(input: ExperimentInput, stayOf?: StayOf): PlateauResult {
  const experiment = parseExperiment(input);
  const model = stationaryModel(experiment);
  const anchor = anchorOf(experiment, model);
  const point = findPlateau(model, anchor);
  const echo = echoStationary(experiment, model);
  const N = experiment.N === undefined || point.escapeRate <= 0 ? undefined : single(experiment, "N");
  const stay = N ? stayOf?.(experiment, model, anchor, point, N) : undefined;
  const result = {
    experiment: { ...echo, ...echoAnchor(experiment), ...(N && { N }) },
    version,
    ...point,
    closedForm: closedForm(model, point),
    ...(N && { ...stay, lengthPerDecade: Math.LN10 / (2 * point.escapeRate) }),
    notes: [...rateNotes(point), ...noInputNote(model), ...(stay?.notes ?? [])],
  };
  return withLazy(result, "curve", () => sketch(model, echo, point));
}
