// Where fixed points are sought under an input spectrum. Their stability is always that against all parts.
import { dot, lowest } from "../../lib/arrays.js";
import { cached } from "../../lib/cache.js";
import type { Model } from "../model/model.js";
import type { Overlaps, SymmetricOverlaps } from "../model/overlaps.js";
import { combineParts, evenState, hasParts, meanEigenvalue } from "../model/parts.js";
import { holdsNorms, restsEvenly } from "../rule/rule.js";

/**
 * Directions without input could rest anywhere, so no eigenvalue counts as less than this share of the mean. On the
 * sphere they take up the norm that is left over, which rounding hides at the first share.
 */
const NEARLY_NONE = { free: 1e-9, held: 1e-6 };

/** Eigenvalues that differ too little to show in this share of a mean are alike. */
const ROUNDING = 1e-10;

const leastEigenvalue = (model: Model): number =>
  NEARLY_NONE[holdsNorms(model) ? "held" : "free"] * meanEigenvalue(model);

const withInputEverywhere = cached(4, (model: Model): Model => {
  const least = leastEigenvalue(model);
  if (!model.spectrum?.values.some((value) => value < least)) return model;
  // The smallest stays so, since it takes up all the norm that is left over. Equals could share that in any way.
  const smallest = lowest(model.spectrum.values);
  const values = model.spectrum.values.map((value) => (value === smallest ? least : Math.max(value, 2 * least)));
  return { ...model, spectrum: { ...model.spectrum, values } };
});

/** The model in which stability is taken. On the sphere, that must be the one in which the point was found. */
export const stabilityModel = (model: Model): Model =>
  hasParts(model) && holdsNorms(model) ? withInputEverywhere(model) : model;

/** Says what the overlaps of a fixed point assume about directions without input, if there are any. */
export function noInputNote(model: Model): string[] {
  if (!model.spectrum?.values.some((value) => value <= 2 * leastEigenvalue(model))) return [];
  return [
    "Some directions have next to no input, so a run keeps there much of what it started with. The overlaps given are those at which a very small eigenvalue finally rests.",
  ];
}

/** The model with the mean eigenvalue in all directions. */
export const meanModel = <Kind extends Model>(model: Kind): Kind =>
  hasParts(model) ? { ...model, spectrum: { values: [meanEigenvalue(model)], fractions: [1] } } : model;

const simplified = cached(4, (model: Model) => (restsEvenly(model) ? meanModel(model) : withInputEverywhere(model)));

/** A model with the same fixed points. Without decay, drift or the sphere, all parts rest where one of the mean eigenvalue does. */
export const searchModel = <Kind extends Model>(model: Kind): Kind =>
  hasParts(model) ? (simplified(model) as Kind) : model;

/**
 * A state with the fields of `state`, from which to seek the fixed point near it. It is spread evenly, but on the sphere it
 * must also have the plain overlaps, and the difference then goes mostly to the small eigenvalues.
 */
export function searchStart<State extends Overlaps | SymmetricOverlaps>(model: Model, state: State): State {
  const even = evenState(model, state);
  if (even === state || !hasParts(model) || !holdsNorms(model)) return even;
  if (state.parts) return state;
  const { values, fractions } = model.spectrum;
  const mean = meanEigenvalue(model);
  const slowness = values.map((value) => 1 / (value + mean));
  // Shares with the mean 0 in the fields, and 1 in the whole.
  const inFields =
    dot(
      fractions,
      slowness.map((each, j) => each * values[j]),
    ) / mean;
  const inWhole = dot(fractions, slowness) - inFields;
  const shares = slowness.map((each) => (inWhole > ROUNDING / mean ? (each - inFields) / inWhole : 1));
  return {
    ...state,
    parts: fractions.map((p, j) => combineParts([even, state], [p * (1 - shares[j]), p * shares[j]])),
  };
}
