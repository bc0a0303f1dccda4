import { z } from "zod";
import { InputError } from "../../lib/errors.js";
import type { Form } from "./key.js";
import { isMapping } from "./names.js";
import { hasFormula, isTable, splitFormulas } from "./schedule-input.js";
import { keyOf } from "./schema.js";
import { series, splitWords } from "./values.js";

// An item is kept as typed, since the experiment's schema reads it next, with the bounds of its key.
const AS_TYPED = z.any();

const depth = (value: unknown): number => (Array.isArray(value) ? 1 + depth(value[0]) : 0);

const several = (words: string[]): string[] | undefined => (words.length > 1 ? words : undefined);

/** The form of a key such as `K` or `init.R` in `input`. */
function formOf(key: string, input: Record<string, unknown>): Form {
  const [outer, inner] = key.split(".");
  const { form, parts = {} } = keyOf(outer);
  if (parts[inner] !== "perUnit") return parts[inner] ?? form;
  const { R } = (input[outer] ?? {}) as { R?: unknown };
  return R === undefined || depth(R) > 1 ? "list" : "real";
}

/**
 * The values that `value` lists for a key such as `K` or `init.R`, or nothing if it is one value of that key.
 * @example alternatives("K", "2:4", {}) // ["2", "3", "4"], but alternatives("a", [1, 2], {}) is undefined
 */
export function alternatives(key: string, value: unknown, input: Record<string, unknown>): unknown[] | undefined {
  if (ArrayBuffer.isView(value)) return alternatives(key, Array.from(value as Float64Array), input);
  const form = formOf(key, input);
  const nested = (levels: number): unknown[] | undefined => (depth(value) >= levels ? (value as unknown[]) : undefined);
  if (form === "mapping") return nested(Array.isArray(value) && value.some(isMapping) ? 1 : 3);
  if (form === "list" || form === "stages") return nested(2);
  if (form === "schedule" && isTable(value)) return undefined;
  if (form === "schedule" && hasFormula(value)) return several(splitFormulas(value));
  if (form === "matrix" && depth(value) > 1) return nested(3);
  if (Array.isArray(value)) return value.flatMap((item) => alternatives(key, item, input) ?? [item]);
  if (typeof value !== "string") return undefined;
  if (form === "word" || form === "switch") {
    // In `x + 0,5x` the comma may be a decimal one, which the formula's reader reports.
    const words = form === "word" && /\d,\d/.test(value.replace(/\([^()]*\)/g, "")) ? [value] : splitWords(value);
    return several(words);
  }
  const read = series({ whole: form === "whole" }, AS_TYPED).safeParse(value);
  if (read.error) throw new InputError(`${key}: ${read.error.issues[0].message}.`);
  return Array.isArray(read.data) ? read.data.map((item: unknown) => String(item).trim()) : undefined;
}
