// A key takes effect, or a note says why not. What a result echoes as its `experiment` is what was used.

import type { Result } from "../theory/experiment/access.js";
import { RULE_KEYS } from "../theory/experiment/rule-keys.js";
import { type ExperimentInput, type ExperimentKey, keyOf } from "../theory/experiment/schema.js";
import type { Command, Reasons } from "./command.js";

const each = (keys: readonly string[], reason: string): Reasons => Object.fromEntries(keys.map((key) => [key, reason]));

const USUAL_REASONS: Reasons = {
  ...each(["time", "times", "points"], "the result is not a curve over time"),
  ...each(["runs", "seed"], "nothing is simulated or drawn at random"),
  ...each(["alpha", "beta"], "on-line learning has no training set to store or to sample"),
  ...each(["eta", ...RULE_KEYS], "a state of thermal equilibrium does not depend on a learning rule"),
  taskOverlap: "no stage has a second task",
  accuracy: "it is that of the fixed-set theory, which dynamics and compare solve when alpha is given",
  N: "the theory is the limit N → ∞",
  init: "the result does not depend on the start",
};

/** The reason for a key that a command does not read, or that its result does not echo. */
export function reasonFor({ name, reasons }: Command, key: string): string {
  return reasons?.[key] || USUAL_REASONS[key] || `it is not a key of ${name}`;
}

/** A note for each reason, naming its keys. */
export function notesOf(reasons: readonly [key: string, reason: string][]): string[] {
  const keys = new Map<string, string[]>();
  for (const [key, reason] of reasons) keys.set(reason, [...(keys.get(reason) ?? []), key]);
  return [...keys].map(([reason, names]) => {
    const subject = names.length > 1 ? `${names.slice(0, -1).join(", ")} and ${names.at(-1)} are` : `${names[0]} is`;
    return `${subject} not used, since ${reason}.`;
  });
}

/** Whether a value asks for nothing, as the defaults in a saved result do. */
export function isDefault(key: string, value: unknown): boolean {
  const schema = keyOf(key).value;
  const fallback = schema.safeParse(undefined).data;
  return fallback !== undefined && schema.safeParse(value).data === fallback;
}

/** Whether the theory put a name or a switch of its own in place of the given one. */
function isReplaced(key: string, value: unknown, used: unknown): boolean {
  const { form, value: schema } = keyOf(key);
  if (value === used || (form !== "word" && form !== "switch")) return false;
  return (schema.safeParse(value).data ?? used) !== used;
}

/** The result, with a note on each of the `keys` of `given`, in their own spelling, that had no effect on it. */
export function noteUnused<R extends Result>(
  command: Command,
  given: ExperimentInput,
  result: R,
  keys = Object.keys(given),
): R {
  const used = result.experiment;
  const idle = command.unused?.(used, given) ?? {};
  const reasons = keys.flatMap((key): [string, string][] => {
    const [value, echo] = [given, used].map((keyed) => keyed[key as ExperimentKey]);
    if (command.fixes?.includes(key as ExperimentKey)) return [];
    if (echo !== undefined && !Array.isArray(echo) && isReplaced(key, value, echo))
      return [[key, reasonFor(command, key)]];
    const reason = idle[key] ?? (echo === undefined && reasonFor(command, key));
    if (reason) return isDefault(key, value) ? [] : [[key, reason]];
    const parts = Object.entries(idle).filter(([part, why]) => why && part.startsWith(`${key}.`));
    return parts as [string, string][];
  });
  // A copy of the result would compute the members that wait until they are read.
  result.notes = [...result.notes, ...notesOf(reasons)];
  return result;
}
