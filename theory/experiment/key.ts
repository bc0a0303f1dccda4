import type { z } from "zod";

/**
 * What one value of a key looks like, so that a grid can tell it from a list of values. A `list` is a number or a list
 * of them, and a `matrix` is a number or a list of rows. A `perUnit` value is a list, except in a site-symmetric start.
 * A `schedule` is a number, a formula in t or a table.
 */
export type Form =
  "word" | "switch" | "whole" | "real" | "schedule" | "list" | "matrix" | "perUnit" | "mapping" | "stages";

/** All that there is to say about a key. Its type, its default, its flag and its place in grids follow from this. */
export interface Key {
  /** Reads and checks a value, and holds the default if that is a fixed one. */
  value: z.ZodType;
  form: Form;
  /** The keys inside a value that is a mapping. */
  parts?: Record<string, Form>;
  flag: string;
  help: string;
}
