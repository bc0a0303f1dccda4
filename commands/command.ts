import type { Figure } from "../lib/figure.js";
import type { Row } from "../lib/table.js";
import type { Result } from "../theory/experiment/access.js";
import type { Experiment, ExperimentInput, ExperimentKey } from "../theory/experiment/schema.js";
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
  /** Why keys have no effect in this setting, each as a clause that can follow "since". */
  unused?(experiment: Experiment): Reasons;
  /** Keys whose lists belong to one result, also in a sweep. A list at any other key makes a grid. */
  lists?: readonly ExperimentKey[];
  /** Keys whose lists `compute` makes into a result of its own, such as a phase diagram, if no other key has one. */
  gathers?(input: ExperimentInput): readonly ExperimentKey[];
  flags?: readonly Flag[];
  /** Whether one setting can keep several threads busy. */
  parallel?: boolean;

  load(): Promise<Computation<R, Options>>;
  /** What `--csv` prints. */
  rows(result: R, options: Options): Awaitable<Row[]>;
  text(result: R): Awaitable<string>;
  figure(result: R, options: Options): Promise<Figure>;

  /** What a grid keeps of one setting. By default, its `rows`. */
  tables?(result: R, input: ExperimentInput): Awaitable<Tables>;
  columns: Columns;
}

export interface Computation<R, Options> {
  compute(input: ExperimentInput, options: Options & RunOptions & { inGrid?: boolean }): Awaitable<R>;
  /** Validates one setting of a grid without computing it. */
  needs(input: ExperimentInput): Needs;
}

export type Reasons = Partial<Record<ExperimentKey, string | false | undefined>>;

/** A flag beside those of the experiment, as in `{ usage: "--mixtures <count>", help: "…", read: Number }`. */
export interface Flag {
  usage: string;
  help: string;
  read?(text: string): unknown;
}

/** The results of one setting of a grid. */
export interface Tables {
  rows: Row[];
  /** The gist of `rows`, where they are a curve over time. */
  summary?: Row[];
  /** What a reader of these rows needs beside the result's notes. */
  notes?: string[];
}

/** How the figure of a grid reads its table. */
export interface Columns {
  /** Those that get a panel, if the table has them. */
  shows: readonly string[];
  /** Those that tell apart the rows of one setting: like a listed key, by the dash of their lines, and without a mark. */
  keys?: readonly string[];
  kind?: string;
  apart?: readonly string[];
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
  ...(["activation", "teacherActivation", "K", "M", "T", "a", "scaling"] as const),
  ...(["eta", "etaOutput", "order", "noise", "weightDecay", "spherical"] as const),
];
export const TRAJECTORY_KEYS: readonly ExperimentKey[] = [
  ...MODEL_KEYS,
  ...(["init", "time", "times", "points", "N", "seed"] as const),
];

/** Whether a command reads a key at all. */
export function reads({ keys, fixes = [] }: Command, key: string): boolean {
  return [...keys, ...fixes].includes(key as ExperimentKey);
}
