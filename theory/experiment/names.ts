import { distance } from "fastest-levenshtein";
import { leastBy } from "../../lib/arrays.js";
import { InputError } from "../../lib/errors.js";
import { fold, show } from "./values.js";

const ALIASES: Record<string, string> = { η: "eta", α: "alpha", β: "beta", γ: "weightDecay" };
const HINTS: Record<string, string> = {
  learningrate: "eta",
  lr: "eta",
  gamma: "weightDecay",
  tmax: "time",
  steps: "time",
};

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The one of `names` that `typed` spells, in any letter case. An unknown key is an error that suggests the nearest. */
export function canonicalName(typed: string, names: readonly string[], prefix = ""): string {
  if (names.includes(typed)) return typed;
  const folded = fold(typed.slice(0, 80));
  const found = names.find((name) => fold(name) === folded || name === ALIASES[folded]);
  if (found) return found;
  const key = prefix + typed.slice(0, 80);
  if (/^\d+$/.test(folded)) throw new InputError(`Unknown key ${key}. Is a decimal comma before it? Use a point.`);
  const gap = (name: string): number =>
    name === HINTS[folded] ? 0 : distance(fold(name), folded) - (fold(name)[0] === folded[0] ? 0.5 : 0);
  const nearest = leastBy(names, gap);
  throw new InputError(`Unknown key ${key}. Did you mean ${prefix}${nearest}?`);
}

/** A copy of `mapping` with each key spelled as in `names`. */
export function canonicalKeys(mapping: unknown, names: readonly string[], prefix = ""): Record<string, unknown> {
  if (!isMapping(mapping)) {
    const subject = prefix ? `${prefix.slice(0, -1)}:` : "An experiment";
    throw new InputError(
      `${subject} must be a mapping of keys (${names.slice(0, 4).join(", ")}, …) to values, not ${show(mapping)}.`,
    );
  }
  const result: Record<string, unknown> = {};
  for (const [typed, value] of Object.entries(mapping)) {
    const name = canonicalName(typed, names, prefix);
    if (name in result) throw new InputError(`${prefix}${name}: is a duplicate key, given again as ${typed}.`);
    if (value !== undefined) result[name] = value;
  }
  return result;
}
