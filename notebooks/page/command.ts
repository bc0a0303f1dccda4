import { toJson } from "../../lib/format.js";
import { dashed, jobOf } from "../worker/jobs.js";
import type { Input } from "../worker/protocol.js";

/** One word for a POSIX shell, in which nothing is expanded. */
export const quote = (word: string): string =>
  /^[\w.,:+/-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** The keys and values of a setting, with `init: {R}` as `init.R`. */
export function flatEntries(setting: object, prefix = ""): [key: string, value: unknown][] {
  return Object.entries(setting).flatMap(([key, value]): [string, unknown][] => {
    if (value && typeof value === "object" && !Array.isArray(value)) return flatEntries(value, `${prefix}${key}.`);
    return value === undefined ? [] : [[prefix + key, value]];
  });
}

/** A list of plain values has commas, and a matrix or a list of stages is written as JSON. */
export function valueText(value: unknown): string {
  const isNested = Array.isArray(value) && value.some((item) => typeof item === "object");
  return isNested ? toJson(value) : String(value);
}

function flags(input: Input): string[] {
  return flatEntries(input).flatMap(([key, value]) => {
    const flag = key.length > 1 ? `--${key.replace(/^[^.]+/, dashed)}` : `-${key}`;
    if (typeof value === "boolean") return value ? [flag] : [];
    return [flag, valueText(value)];
  });
}

/** The words, quoted for a shell, of the command that computes the same result and draws the same figure. */
export function commandWords(job: string, input: Input): string[] {
  const { command, flag } = jobOf(job);
  const plot = ["--plot", `${dashed(job)}.svg`];
  return ["committee", command, ...flags({ ...(flag && { [flag]: true }), ...input }), ...plot].map(quote);
}
