import { sum } from "../../lib/arrays.js";
import { ComputationError } from "../../lib/errors.js";
import type { Experiment } from "../experiment/schema.js";
import { errorFunction, symmetricError } from "../model/error.js";
import { checkMatrixSize, type Model, teacherOverlaps, teacherWeights } from "../model/model.js";
import { type Overlaps, type SymmetricOverlaps, withBias } from "../model/overlaps.js";
import { withWeighted } from "../model/parts.js";
import { hasUniformTeacher, type UniformModel } from "../model/start.js";
import { holdsNorms, moves } from "../rule/rule.js";
import { alikeAttractor, hasVanished } from "./alike-attractor.js";
import { type Alike, expandGraded, gradedSpace, type SpaceOf, uniformSpace } from "./alike-space.js";
import { type Anchor, anchorOf } from "./anchor.js";
import { hasSaturatedUnit } from "./saturation.js";
import { noInputNote, searchModel } from "./search-model.js";
import { alikeEscapeRate, growthRates } from "./stability.js";

/** What is reported of the fixed point by which a curve rests. */
export interface PlateauValues {
  epsilon: number;
  /** The growth rate of the fastest mode. */
  escapeRate: number;
  /** The growth rate of R − S. Null unless the point has R = S and several teachers. */
  specializationRate: number | null;
}

/** The fixed point has numbers if it is site-symmetric, and otherwise matrices. */
export type PlateauState<State = SymmetricOverlaps | Overlaps> = State & PlateauValues;

/** The start's correlation with the teachers. With none, an even activation would never gain any. */
const ALIGNMENT = 0.01;
/** An ε_g below this share of that of a student that knows nothing is zero. */
const PERFECT = 1e-11;

const noPlateau = (reason: string): ComputationError => new ComputationError(`There is no plateau: ${reason}.`);

const noFixedPlateau = (reason: string): ComputationError =>
  new ComputationError(
    `There is no plateau of alike students to give: ${reason}. committee dynamics finds the plateaus of a curve.`,
  );

type Biased = { bias?: number | number[] };

/** Whether a unit's norm can be traded against its output weight at no cost in ε_g, as for ReLU. */
export function tradesNorms(model: Model, { bias = 0 }: Biased = {}): boolean {
  // The bias must scale with the weights.
  const isHomogeneous = model.student.homogeneous && (moves(model, "bias") || [bias].flat().includes(0));
  return moves(model, "v") && !holdsNorms(model) && isHomogeneous;
}

/** The same, with nothing to restore the norm. Weight decay can balance the η² term. */
export const isScaleFree = (model: Model, state?: Biased): boolean =>
  tradesNorms(model, state) && !(model.weightDecay > 0 && model.order === "full");

/** Whether alike students leave something unlearnt that they could share out. If so, even a stable point of theirs is a plateau. */
export function canSpecialize({ K, M, T, a, teacherBias, student }: Model): boolean {
  const areTeachersDistinct =
    M > 1 && a !== 0 && (Array.isArray(T) || Array.isArray(teacherBias) || T.diagonal !== T.offDiagonal);
  return K > 1 && areTeachersDistinct && !student.linear;
}

/** Whether an error is zero, to the rounding of the teacher's output. */
export function isPerfect(model: Model, epsilon: number): boolean {
  const size = Array.isArray(model.a) ? sum(model.a.map((a) => a * a)) : model.M * model.a ** 2;
  return epsilon <= PERFECT * size;
}

export function symmetricPlateau(model: UniformModel, state: SymmetricOverlaps): PlateauState<SymmetricOverlaps> {
  return {
    ...state,
    epsilon: symmetricError(model, state),
    ...growthRates(model, state),
  };
}

function attractor<Kind extends Model, State extends Alike>(
  model: Kind,
  spaceOf: SpaceOf<Kind, State>,
  start: State,
): State {
  const outcome = alikeAttractor(searchModel(model), spaceOf, start);
  if (outcome === "restless" && holdsNorms(model) && noInputNote(model).length) {
    throw new ComputationError(
      "The search for the plateau did not settle, since on the sphere it cannot place the directions in which spectrum has next to no input. Leave out its smallest values.",
    );
  }
  if (outcome === "restless")
    throw new ComputationError("No plateau was found: alike students do not settle at an isolated fixed point.");
  if (outcome === "trading") {
    throw noFixedPlateau(
      "with a trained second layer, their norms grow a hundredfold and on while the output weights shrink. spherical or weightDecay holds them",
    );
  }
  if (outcome === "runaway") {
    const where = model.order === "full" ? `η = ${model.eta}. Lower eta` : "this setting";
    throw noPlateau(`the norms grow without bound at ${where}`);
  }
  if (hasSaturatedUnit(model, outcome))
    throw noPlateau("the biases carry the students to where the activation is flat");
  if (hasVanished(outcome, start)) throw noPlateau("the students shrink to zero");
  return outcome;
}

function uniformPlateau(model: UniformModel, anchor: Anchor): PlateauState {
  const { K, M, T } = model;
  const Q = holdsNorms(model) ? anchor.Q : T.diagonal / 2;
  const R = ALIGNMENT * Math.sqrt((Q * (T.diagonal + (M - 1) * T.offDiagonal)) / (K * M));
  return symmetricPlateau(
    model,
    attractor(model, uniformSpace, { R, S: R, Q, C: 0, v: anchor.v, ...withBias(anchor.bias) }),
  );
}

function gradedPlateau(model: Model, anchor: Anchor): PlateauState {
  checkMatrixSize(model);
  const T = teacherOverlaps(model);
  const Q = holdsNorms(model) ? anchor.Q : sum(T.map((row, n) => row[n])) / (2 * model.M);
  // Each student starts with a little of the sum of the teachers, each taken with the sign of its weight.
  const signs = teacherWeights(model).map(Math.sign);
  const R = T.map((row) => (ALIGNMENT * sum(row.map((overlap, m) => overlap * signs[m]))) / (model.K * model.M));
  const state = expandGraded(
    model,
    attractor(model, gradedSpace, { R, Q, C: 0, v: anchor.v, ...withBias(anchor.bias) }),
  );
  return {
    ...(state.parts ? withWeighted(model, state) : state),
    epsilon: errorFunction(model)(state),
    escapeRate: alikeEscapeRate(model, state),
    specializationRate: null,
  };
}

/** The fixed point that attracts a start with alike students. Throws a `ComputationError` that says why if that is no plateau. */
export function findPlateau(model: Model, anchor: Anchor): PlateauState {
  if (model.K === 1) throw noFixedPlateau("with K = 1 there are no students to share out the work");
  if (model.student.linear)
    throw noPlateau("a linear student learns only the sum of its units, so it gains nothing by specializing");
  if (anchor.v === 0 && !moves(model, "v")) throw noPlateau("with v = 0 the student does not learn");
  if (isScaleFree(model, anchor)) {
    throw noFixedPlateau(
      "with a trained second layer, this activation lets each norm drift against its output weight, unless spherical fixes it",
    );
  }
  const point = hasUniformTeacher(model) ? uniformPlateau(model, anchor) : gradedPlateau(model, anchor);
  if (isPerfect(model, point.epsilon)) throw noPlateau("alike students already reach ε_g = 0");
  if (point.escapeRate <= 0 && !canSpecialize(model)) {
    throw noPlateau(
      "the teacher has no distinct units to specialize on, and learning ends at a stable point with alike students",
    );
  }
  return point;
}

/** The plateau of an experiment, or undefined if there is none. */
export function plateauIfAny(experiment: Experiment, model: Model): PlateauState | undefined {
  try {
    return findPlateau(model, anchorOf(experiment, model));
  } catch (error) {
    if (error instanceof ComputationError) return undefined;
    throw error;
  }
}
