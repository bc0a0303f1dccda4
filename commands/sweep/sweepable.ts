import type { Row } from "../../lib/table.js";
import type { Result } from "../../theory/experiment/access.js";
import type { ExperimentInput } from "../../theory/experiment/schema.js";
import type { RunOptions } from "../../verification/run-options.js";

/** The results of one point. */
export interface Tables {
  /** The command's own table. */
  rows: Row[];
  /** The gist of `rows`, where they are a curve over time. */
  summary?: Row[];
}

/** What one point will take, roughly. */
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

/** How a sweep runs a command at one point. */
export interface Sweepable {
  /** Validates a point without computing it. */
  check(input: ExperimentInput): Needs;
  run(input: ExperimentInput, options: RunOptions): Promise<Tables & { result: Result }>;
}
