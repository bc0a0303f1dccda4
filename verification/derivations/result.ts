import type { Topic } from "./topics.js";

export const MARKUPS = ["text", "latex", "markdown"] as const;
export type Markup = (typeof MARKUPS)[number];

export interface CheckInput {
  /** Claims and definitions, one to a line, or a whole solution. Without it, the problem set is checked. */
  worksheet?: string;
  /** How the worksheet is written: `text`, `markdown`, or `latex`, which is the default if it has `\begin{document}`. */
  markup?: string;
  /** `online`, `replica` or `general`: the names known until a `topic:` line. */
  topic?: string;
  seed?: number;
}

/** `verified` means numerically, at the points tried. `undecided` means that they were not enough to tell. */
export type Verdict = "verified" | "failed" | "undecided";

export interface Counterexample {
  at: Record<string, string>;
  /** The two sides, with enough digits to show that they differ. */
  left: string;
  right: string;
}

export interface Outcome {
  verdict: Verdict;
  method: string;
  points: number;
  /** The largest relative difference between the sides (absolute, if one is zero). None for an inequality. */
  residual: number | null;
  /** The values of the variables that the verdict covers, such as "K ≥ 1, x real". */
  range?: string;
  /** To how many digits the sides agree. */
  digits?: number;
  /** Where a claim that is no identity is true, such as "the fixed point R = R_pl, Q = Q_pl". */
  holdsAt?: string;
  counterexample?: Counterexample;
  hints: string[];
}

interface Line {
  /** Counted from 1. */
  line: number;
  /** As typed. */
  text: string;
}

/** How a line was read, in plain text and in TeX. */
export interface Reading {
  reading: string;
  tex: string;
}

export interface CheckedClaim extends Line, Reading, Outcome {
  kind: "claim";
  /** The heading above it. */
  step: string;
  /** `failed` for a claim marked `wrong:`, such as the printed form of an erratum. */
  expected: Verdict;
  /** Of a chain or a fixed point, the first link that is not verified. */
  link?: Reading & { number: number };
}

/** A line that may claim something, and cannot be read. `column` counts from 1, in `text`. */
export interface UnreadableLine extends Line {
  kind: "unreadable";
  column: number;
  reason: string;
}

/** What a solution takes as given. One that only explains symbols which the checker does not know is not `used`. */
export interface AssumedLine extends Line {
  kind: "assumption";
  used: boolean;
}

export type CheckedLine =
  | UnreadableLine
  | AssumedLine
  | (Line & { kind: "heading" | "comment" })
  | (Line & Reading & { kind: "definition"; hints: string[] })
  | CheckedClaim;

export interface CheckResult {
  /** Given to `check`, this repeats the run. */
  experiment: { worksheet?: string; markup?: Markup; topic: Topic; seed: number };
  version: string;
  notes: string[];
  /** Whether every line is read, and every claim has the verdict expected of it. */
  passed: boolean;
  lines: CheckedLine[];
}

export function claimsOf(lines: readonly CheckedLine[]): CheckedClaim[] {
  return lines.filter((line) => line.kind === "claim");
}

/** Such as "K = 2, x = 0.5". */
export function describePoint(point: Iterable<[name: string, value: string]>): string {
  return [...point].map(([name, value]) => `${name} = ${value}`).join(", ");
}
