import type { Command as Commander } from "commander";
import type { Figure } from "../../lib/figure.js";
import type { Row } from "../../lib/table.js";
import type { ExperimentInput, ExperimentKey } from "../../theory/experiment/schema.js";
import type { RunOptions } from "../../verification/run-options.js";

/** A result and the ways to print it. Only the one asked for is built. */
export interface Output {
  result: { notes?: string[] };
  text(): string;
  rows(): Row[];
  figure(): Figure | Promise<Figure>;
}

/** A command that takes an experiment. `run` imports its computation, so that the other commands start without it. */
export interface ExperimentCommand {
  name: string;
  summary: string;
  /** Command lines for `--help`, without the leading `committee`. */
  examples: string[];
  /** The keys that `--help` lists. All keys are accepted, since one file can serve several commands. */
  keys: readonly ExperimentKey[];
  /** Whether it takes `--threads`. */
  parallel?: boolean;
  /** Adds the command's own flags, whose values reach `run` in `flags`. */
  configure?(command: Commander): void;
  run(input: ExperimentInput, options: RunOptions, flags: Record<string, unknown>): Promise<Output>;
}

export const MODEL_KEYS: readonly ExperimentKey[] = [
  ...(["activation", "teacherActivation", "K", "M", "T", "a", "scaling"] as const),
  ...(["eta", "etaOutput", "order", "noise", "weightDecay", "spherical"] as const),
];
export const TRAJECTORY_KEYS: readonly ExperimentKey[] = [
  ...MODEL_KEYS,
  "init",
  "time",
  "times",
  "points",
  "N",
  "seed",
];
