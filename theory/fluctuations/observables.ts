// What is reported of a run: ε_g, and then the entries of its blocks.
import { groups } from "d3-array";
import { matrix, vector } from "../../lib/arrays.js";
import { type BlockName, blocksOf, type Entry, entriesOf, entryName, valueAt } from "../model/blocks.js";
import { type Labels, relabel } from "../model/matching.js";
import type { Model } from "../model/model.js";
import type { Overlaps } from "../model/overlaps.js";
import { hasUniformTeacher } from "../model/start.js";
import type { Course } from "./course.js";

export interface Observables {
  /** "epsilon", and then such as R_1_2. */
  names: string[];
  /** The indices of the names, in groups that have the same law. */
  classes: number[][];
  /** Writes the values at `y`. */
  write(y: Float64Array, epsilon: number, out: Float64Array, at: number): void;
  /** For each name, how much it changes with each variable. */
  rows(gradient: Float64Array): Float64Array[];
  /** The blocks that a value for each name makes. */
  toState(values: ArrayLike<number>): Overlaps;
  /** For each name under new labels, the index of the name that it takes its value from, negative if the sign changes. */
  sources(labels: Labels): number[];
}

/** Whether runs have the same law if the students and the teachers are renumbered alike. */
function isSiteSymmetric({ legs, start, decode }: Course): boolean {
  const state = decode(start);
  const { K, M } = legs[0].model;
  const isEven = (values: number[]): boolean => values.every((value) => value === values[0]);
  const entries = blocksOf(state).flatMap((name) => entriesOf(name, K, M));
  return (
    K === M &&
    legs.every(({ model, resets }) => hasUniformTeacher(model) && isEven(resets.map(([, v]) => v))) &&
    [state, ...(state.parts ?? []).map((part) => ({ ...state, ...part }))].every((part) =>
      groups(entries, kindOf).every(([, alike]) => isEven(alike.map((entry) => valueAt(part, entry)))),
    )
  );
}

const kindOf = ({ block, row, column }: Entry): string => `${block} ${row === column}`;

export function observablesOf(course: Course, model: Model): Observables {
  const { K, M } = model;
  const { size, decode } = course;
  const origin = decode(new Float64Array(size));
  const blocks = blocksOf(origin);
  const entries = blocks.flatMap((name) => entriesOf(name, K, M));
  const places = new Map(entries.map((entry, a) => [entryName(entry), a + 1]));
  // Each entry is a constant plus a few variables times weights.
  const constants = entries.map((entry) => valueAt(origin, entry));
  const rows = entries.map(() => new Float64Array(size));
  const terms: { a: number; j: number; weight: number }[] = [];
  for (let j = 0; j < size; j++) {
    const state = decode(Float64Array.from({ length: size }, (_, i) => Number(i === j)));
    entries.forEach((entry, a) => {
      rows[a][j] = valueAt(state, entry) - constants[a];
      if (rows[a][j]) terms.push({ a: a + 1, j, weight: rows[a][j] });
    });
  }
  const toState = (values: ArrayLike<number>): Overlaps => {
    const at = (entry: Entry): number => values[places.get(entryName(entry)) as number];
    const blockOf = (block: BlockName): number[] | number[][] => {
      if (block === "R") return matrix(K, M, (row, column) => at({ block, row, column }));
      if (block === "Q") return matrix(K, K, (i, k) => at({ block, row: Math.min(i, k), column: Math.max(i, k) }));
      return vector(K, (row) => at({ block, row }));
    };
    return Object.fromEntries(blocks.map((block) => [block, blockOf(block)])) as unknown as Overlaps;
  };
  const alike = groups(entries.keys(), isSiteSymmetric(course) ? (a) => kindOf(entries[a]) : String);
  const indices = toState(vector(entries.length + 1, Number));
  return {
    names: ["epsilon", ...places.keys()],
    classes: [[0], ...alike.map(([, members]) => members.map((a) => a + 1))],
    write(y, epsilon, out, at) {
      out[at] = epsilon;
      for (let a = 0; a < constants.length; a++) out[at + a + 1] = constants[a];
      for (const { a, j, weight } of terms) out[at + a] += weight * y[j];
    },
    rows: (gradient) => [gradient, ...rows],
    toState,
    sources(labels) {
      const [moved] = relabel(model, [indices], labels);
      return [0, ...entries.map((entry) => valueAt(moved, entry))];
    },
  };
}
