// Where fixed points are sought under an input spectrum. Their stability is always that in the full model.
import { cached } from "../../lib/cache.js";
import type { Model } from "../model/model.js";
import type { Overlaps, SymmetricOverlaps } from "../model/overlaps.js";
import { evenState, hasParts, meanEigenvalue } from "../model/parts.js";
import { holdsNorms, restsEvenly } from "../rule/rule.js";

/** Directions without input could rest anywhere, so they are placed as those of an eigenvalue this share of the mean. */
const NEARLY_NONE = 1e-14;

/** The model with the mean eigenvalue in all directions. */
export const meanModel = <Kind extends Model>(model: Kind): Kind =>
  hasParts(model) ? { ...model, spectrum: { values: [meanEigenvalue(model)], fractions: [1] } } : model;

const simplified = cached(4, (model: Model): Model => {
  if (!hasParts(model) || restsEvenly(model)) return meanModel(model);
  const { values, fractions } = model.spectrum;
  return {
    ...model,
    spectrum: { values: values.map((value) => value || NEARLY_NONE * meanEigenvalue(model)), fractions },
  };
});

/** A model with the same fixed points. Without decay, drift or the sphere, all parts rest where one of the mean eigenvalue does. */
export const searchModel = <Kind extends Model>(model: Kind): Kind =>
  hasParts(model) ? (simplified(model) as Kind) : model;

/** An evenly spread state from which to seek the fixed point near `state`: with its fields, and on the sphere its norms. */
export function searchStart<State extends Overlaps | SymmetricOverlaps>(model: Model, state: State): State {
  const even = evenState(model, state);
  if (even === state || !holdsNorms(model)) return even;
  if ("S" in even) {
    const share = Number(state.Q) / even.Q;
    return {
      ...even,
      R: Math.sqrt(share) * even.R,
      S: Math.sqrt(share) * even.S,
      Q: state.Q,
      C: even.C === even.Q ? state.Q : share * even.C,
    };
  }
  const { Q } = state as Overlaps;
  const stretch = even.Q.map((row, i) => Math.sqrt(Q[i][i] / row[i]));
  return {
    ...even,
    R: even.R.map((row, i) => row.map((overlap) => stretch[i] * overlap)),
    Q: even.Q.map((row, i) =>
      row.map((overlap, k) => (overlap === row[i] ? Q[i][i] : stretch[i] * stretch[k] * overlap)),
    ),
  };
}
