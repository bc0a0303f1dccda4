import type { Columns } from "../figures/grid/panels.js";
import type { Figure } from "../lib/figure.js";
import type { Row } from "../lib/table.js";
import type { Result } from "../theory/experiment/access.js";
import { RULE_KEYS } from "../theory/experiment/rule-keys.js";
import type { ExperimentInput, ExperimentKey } from "../theory/experiment/schema.js";
import type { RunOptions } from "../verification/run-options.js";

type Awaitable<Value> = Value | Promise<Value>;

/**
 * All that the command line, sweeps and the lessons know of a command. Every start loads every command's file, also in
 * a browser, so the file imports its computation and its figure only in the methods that need them.
 * `Options` are the values of its own `flags`.
 */
export interface Command<R extends Result = Result, Options = object> {
  name: string;
  summary: string;
  /** Command lines for `--help`, without the leading `committee`. */
  examples: string[];
  /** The keys that it uses. One file can serve several commands, so the others are accepted, and named in a note. */
  keys: readonly ExperimentKey[];
  /** Keys that its theory fixes, and whose other values it refuses. */
  fixes?: readonly ExperimentKey[];
  /**
   * Keys that have no effect in this setting, although they are in `keys`. `used` has its defaults filled in. A key that
   * the result does not echo is reported without this, unless its entry here is `false`.
   */
  unused?(used: ExperimentInput, given: ExperimentInput): Reasons;
  /** Why a result does not echo a key, or echoes another value, where the usual reason is not the right one. */
  reasons?: Reasons;
  /** Keys whose lists belong to one result, also in a sweep. A list at any other key makes a grid. */
  lists?: readonly ExperimentKey[];
  /** Keys whose lists `compute` makes into a result of its own, such as a phase diagram, if no other key has a list. */
  gathers?(input: ExperimentInput): readonly ExperimentKey[];
  flags?: readonly Flag[];

  load(): Promise<Computation<R, Options>>;
  /** What `--csv` prints. */
  rows(result: R, options: Options): Awaitable<Row[]>;
  /** Set if each of the result's `points` gives rows of its own, all with the same columns. They are then printed in batches. */
  hasRowsByPoint?: boolean;
  text(result: R): Awaitable<string>;
  figure(result: R, options: Options): Promise<Figure>;

  /** What a grid keeps of one setting. By default, its `rows`. */
  tables?(result: R, input: ExperimentInput): Awaitable<Tables>;
  columns: Columns;
}

export interface Computation<R, Options> {
  /** `inGrid` says that only `tables` will read the result. `seconds` lowers the fixed-set theory's budget of work. */
  compute(input: ExperimentInput, options: Options & RunOptions & { inGrid?: boolean; seconds?: number }): Awaitable<R>;
  /** Validates one setting of a grid without computing it. */
  needs(input: ExperimentInput): Needs;
}

/** For keys such as `noise` or `init.S`, a clause that can follow "is not used, since". */
export type Reasons = Record<string, string | false | undefined>;

/** A flag beside those of the experiment, as in `{ usage: "--mixtures <count>", help: "…", read: Number }`. */
export interface Flag {
  usage: string;
  help: string;
  read?(text: string): unknown;
  /** The keys that stand for its value in a grid. A flag without this is for one setting. */
  inGrid?(value: never, input: ExperimentInput): Record<string, unknown>;
}

/** The results of one setting of a grid. */
export interface Tables {
  rows: Row[];
  /** The gist of `rows`, where they are a curve over time. */
  summary?: Row[];
  /** What a reader of these rows needs beside the result's notes. */
  notes?: string[];
}

/** What one setting will take, roughly. */
export interface Needs {
  /** The size of its table. */
  rows?: number;
  columns?: number;
  seconds?: number;
  /** The memory of its training set. */
  bytes?: number;
  /** How many threads it could keep busy by itself. */
  runs?: number;
}

export const MODEL_KEYS: readonly ExperimentKey[] = [
  ...(["activation", "teacherActivation", "K", "M", "T", "a", "teacherBias", "spectrum", "scaling", "eta"] as const),
  ...RULE_KEYS,
];
export const TRAJECTORY_KEYS: readonly ExperimentKey[] = [
  ...MODEL_KEYS,
  ...(["stages", "taskOverlap", "init", "time", "times", "points", "N", "seed"] as const),
];

/** Whether a command reads a key at all. */
export function reads({ keys, fixes = [] }: Command, key: string): boolean {
  return [...keys, ...fixes].includes(key as ExperimentKey);
}
