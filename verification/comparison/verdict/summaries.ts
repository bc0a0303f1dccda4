// What the verdict looks at in a run: ε_g, and means of overlaps that do not depend on the units' labels.
import { type Entry, entriesOf, entryName } from "../../../theory/model/blocks.js";
import type { Model } from "../../../theory/model/model.js";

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

/** The summary of a state whose observables `read` gives. */
export function summarize({ of, isSquared }: Summary, read: (index: number) => number): number {
  return of.reduce((total, _, index) => total + read(index) ** (isSquared ? 2 : 1), 0) / of.length;
}
