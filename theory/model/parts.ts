// Under an input spectrum, each eigenvalue λ_j has its share p_j of the directions, and the vectors have the overlaps Σ^j
// within those. The fields have the covariance Σ_j λ_j Σ^j, and the teacher has T^j = p_j T.
import { dot, type Matrix, vector } from "../../lib/arrays.js";
import { cached } from "../../lib/cache.js";
import type { Spectrum } from "./input-spectrum.js";
import type { Model } from "./model.js";
import {
  type MatrixPart,
  type Overlaps,
  overlapsOf,
  type Part,
  type PartOf,
  type SymmetricOverlaps,
  type SymmetricPart,
  withOverlaps,
} from "./overlaps.js";

type State = Overlaps | SymmetricOverlaps;

/** A mean this close to 1 is that of a normalized spectrum. Scaling by it would only round the overlaps. */
const ROUNDING = 1e-14;

const meanOf = cached(4, ({ values, fractions }: Spectrum): number => {
  const mean = dot(values, fractions);
  return Math.abs(mean - 1) < ROUNDING ? 1 : mean;
});

export const meanEigenvalue = ({ spectrum }: Model): number => (spectrum ? meanOf(spectrum) : 1);

/** Whether the input has several eigenvalues. */
export const hasParts = (model: Model): model is Model & { spectrum: Spectrum } =>
  model.spectrum !== undefined && model.spectrum.values.length > 1;

/** ηλ̄, which sets the pace of learning. */
export const effectiveEta = (model: Model): number => model.eta * meanEigenvalue(model);

/** Σ_j weights_j parts_j. */
export function combineParts<Kind extends Part>(parts: readonly Kind[], weights: readonly number[]): PartOf<Kind> {
  const total = (entry: (part: Kind) => number): number =>
    parts.reduce((sum, part, j) => sum + weights[j] * entry(part), 0);
  const [first] = parts;
  if ("S" in first) {
    const [R, S, Q, C] = (["R", "S", "Q", "C"] as const).map((name) => total((part) => (part as SymmetricPart)[name]));
    return { R, S, Q, C } as PartOf<Kind>;
  }
  const block = (name: "Q" | "R"): Matrix =>
    first[name].map((row, i) => vector(row.length, (k) => total((part) => (part as MatrixPart)[name][i][k])));
  return { Q: block("Q"), R: block("R") } as PartOf<Kind>;
}

/** Each Σ^j. A state that does not list them is spread evenly, as p_j Σ. */
export function partsOf<Kind extends State>({ spectrum }: Model, state: Kind): PartOf<Kind>[] {
  return (state.parts ?? (spectrum?.fractions ?? [1]).map((p) => combineParts([state], [p]))) as PartOf<Kind>[];
}

/** Each Σ^j/p_j, which is valid against the teacher's T, as a state of its own. */
export function partStates<Kind extends State>({ spectrum }: Model, state: Kind): Kind[] {
  if (!spectrum || !state.parts) return [state];
  return state.parts.map((part, j) => withOverlaps(state, combineParts([part], [1 / spectrum.fractions[j]])));
}

/**
 * The isotropic model with the same fields: T and η are multiplied by λ̄. If the input has one eigenvalue, its flow is
 * that of λ̄ times the overlaps.
 */
export const fieldModel = <Kind extends Model>(model: Kind): Kind =>
  model.spectrum ? (rescaled(model) as Kind) : model;

const rescaled = cached(16, (model: Model): Model => {
  const { spectrum: _spectrum, T, schedules, ...rest } = model;
  const mean = meanEigenvalue(model);
  const eta = schedules?.eta;
  return {
    ...rest,
    T: Array.isArray(T)
      ? T.map((row) => row.map((overlap) => mean * overlap))
      : { diagonal: mean * T.diagonal, offDiagonal: mean * T.offDiagonal },
    eta: mean * model.eta,
    ...(schedules && {
      schedules: {
        ...schedules,
        ...(eta && { eta: { ...eta, at: (time) => mean * eta.at(time), peak: mean * eta.peak } }),
      },
    }),
  };
});

/** The state of `fieldModel`, whose overlaps are the fields' covariance. */
export function fieldState<Kind extends State>(model: Model, state: Kind): Kind {
  if (!model.spectrum) return state;
  const { weighted, parts } = state;
  return withOverlaps(
    state,
    weighted ??
      (parts ? combineParts<Part>(parts, model.spectrum.values) : combineParts([state], [meanEigenvalue(model)])),
  );
}

/** The evenly spread state with the same fields. */
export function evenState<Kind extends State>(model: Model, state: Kind): Kind {
  if (!state.weighted && !state.parts) return state;
  return withOverlaps(state, combineParts([fieldState(model, state)], [1 / meanEigenvalue(model)]));
}

/** The state with its fields' covariance, if that is not a multiple of its overlaps at all times. */
export const withWeighted = <Kind extends State>(model: Model, state: Kind): Kind =>
  hasParts(model) ? { ...state, weighted: overlapsOf(fieldState(model, state)) } : state;
