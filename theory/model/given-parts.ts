import { maxAbs } from "../../lib/arrays.js";
import { InputError } from "../../lib/errors.js";
import type { Model } from "./model.js";
import { type Overlaps, overlapsOf, type Part, type SymmetricOverlaps } from "./overlaps.js";
import { combineParts, partStates } from "./parts.js";
import { roundingOf } from "./rounding.js";

const numbersOf = (part: Part): number[] => Object.values(overlapsOf(part)).flat(2);

/** Whether `value` has finite numbers wherever `like` has numbers. */
function hasShapeOf(value: unknown, like: unknown): boolean {
  if (typeof like === "number") return Number.isFinite(value);
  if (typeof value !== "object" || value === null) return false;
  if (Array.isArray(like) && !(Array.isArray(value) && value.length === like.length)) return false;
  return Object.entries(like as object).every(([name, inner]) => hasShapeOf(value[name as keyof object], inner));
}

/** The overlaps of `given`, which must have the form of those of `whole`. */
export function readPart<Kind extends Part>(key: string, given: unknown, whole: Kind): Kind {
  if (hasShapeOf(given, overlapsOf(whole))) return overlapsOf(given as Kind) as Part as Kind;
  const form = "S" in whole ? "the numbers R, S, Q and C" : "the matrices Q and R, in the shapes of the whole";
  throw new InputError(`${key}: must be ${form}.`);
}

/** The state with the `parts` that a user gave for it, if any. `isValid` says whether vectors can have a state's overlaps. */
export function withGivenParts<State extends Overlaps | SymmetricOverlaps>(
  key: string,
  model: Model,
  state: State,
  given: unknown,
  isValid: (state: State) => boolean,
): State {
  if (given === undefined) return state;
  const count = model.spectrum?.values.length ?? 1;
  if (!Array.isArray(given) || given.length !== count) {
    throw new InputError(`${key}: must list the overlaps for each distinct value of spectrum, which has ${count}.`);
  }
  const parts = given.map((part, j) => readPart<Part>(`${key}[${j + 1}]`, part, state));
  const [whole, total] = [
    state,
    combineParts(
      parts,
      parts.map(() => 1),
    ),
  ].map(numbersOf);
  if (maxAbs(whole.map((value, i) => value - total[i])) > roundingOf(maxAbs(whole))) {
    throw new InputError(`${key}: must add up to the overlaps Q and R of the whole.`);
  }
  if (count === 1) return state;
  const result = { ...state, parts } as State;
  const invalid = partStates(model, result).findIndex((part) => !isValid(part));
  if (invalid >= 0) {
    throw new InputError(`${key}[${invalid + 1}]: no vectors have these overlaps in that share of the directions.`);
  }
  return result;
}
