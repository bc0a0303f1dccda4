// What the verdict looks at in a run: ε_g, and means of overlaps that do not depend on the units' labels.
import { type Entry, entriesOf, entryName } from "../../../theory/model/blocks.js";
import type { Model } from "../../../theory/model/model.js";
import type { Expectation } from "./expectation.js";

export interface Summary {
  name: string;
  /** The observables of which it is the mean, such as Q_1_1 and Q_2_2. */
  of: string[];
  /** Whether it is the mean of their squares. */
  isSquared?: boolean;
}

export const ERROR: Summary = { name: "ε_g", of: ["epsilon"] };

/** With `mayFlip`, a student may have been reversed, and only what that leaves alone is used. */
export function overlapSummaries({ K, M }: Model, mayFlip: boolean): Summary[] {
  const names = (block: Entry["block"], keep = (_: Entry): boolean => true): string[] =>
    entriesOf(block, K, M).filter(keep).map(entryName);
  const signed = [
    { name: "the mean R_in", of: names("R") },
    { name: "the mean Q_ik", of: names("Q", ({ row, column }) => row !== column) },
    { name: "the mean v_i", of: names("v") },
    { name: "the mean bias", of: names("bias") },
  ];
  return [
    { name: "the mean Q_ii", of: names("Q", ({ row, column }) => row === column) },
    { name: "the mean R_in²", of: names("R"), isSquared: true },
    ...(mayFlip ? [{ name: "the mean v_i²", of: names("v"), isSquared: true }] : signed),
  ].filter(({ of }) => of.length);
}

/** Gives a summary of one run, at the expectation's time with the index `j`. */
export type Reader = (summary: Summary, j: number) => number;

const summarize = ({ of, isSquared }: Summary, read: (name: string) => number): number =>
  of.reduce((total, name) => total + read(name) ** (isSquared ? 2 : 1), 0) / of.length;

export const readerOfPath =
  ({ names, places }: Expectation, path: Float64Array): Reader =>
  (summary, j) =>
    summarize(summary, (name) => path[j * names.length + places[name]]);

export const readerOfRun =
  ({ indices }: Expectation, run: Record<string, number[]>): Reader =>
  (summary, j) =>
    summarize(summary, (name) => run[name][indices[j]]);
