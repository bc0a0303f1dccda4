import type { Row } from "../../lib/table.js";
import type { Model } from "./model.js";
import type { Overlaps, Spread, SymmetricOverlaps } from "./overlaps.js";

export type BlockName = Exclude<keyof Overlaps, keyof Spread<never>>;

/** A named part of the state: each student's overlaps with the units of one network, or one number for each student. */
export type Block = { with: "students" | "teachers" } | { typicalSize(model: Model): number };

/** The state's blocks, in the order of a table's columns. The ODEs' lists and their scales follow from these. */
export const BLOCKS: Record<BlockName, Block> = {
  R: { with: "teachers" },
  Q: { with: "students" },
  v: { typicalSize: ({ v }) => Math.abs(v) },
  bias: { typicalSize: () => 1 },
};

export const BLOCK_NAMES = Object.keys(BLOCKS) as BlockName[];

/** The blocks that a state has. */
export const blocksOf = (state: Overlaps | SymmetricOverlaps): BlockName[] =>
  BLOCK_NAMES.filter((name) => state[name] !== undefined);

/** One number of a state. `column` is missing in a list. */
export interface Entry {
  block: BlockName;
  row: number;
  column?: number;
}

/** A block's distinct entries by rows. Overlaps among the students are symmetric, so those are the upper triangle. */
export function entriesOf(name: BlockName, K: number, M: number): Entry[] {
  const block = BLOCKS[name];
  const entries: Entry[] = [];
  for (let row = 0; row < K; row++) {
    if ("with" in block) {
      const [first, end] = block.with === "students" ? [row, K] : [0, M];
      for (let column = first; column < end; column++) entries.push({ block: name, row, column });
    } else entries.push({ block: name, row, column: undefined });
  }
  return entries;
}

export function valueAt(state: Overlaps, { block, row, column }: Entry): number {
  // Lists and matrices are read apart, or the engine would box the numbers of each list that comes by.
  if (column === undefined) return (state[block] as number[] | undefined)?.[row] ?? 0;
  return (state[block] as number[][])[row][column];
}

/** Such as R_1_2 or v_1, counted from 1. */
export function entryName({ block, row, column }: Entry): string {
  return column === undefined ? `${block}_${row + 1}` : `${block}_${row + 1}_${column + 1}`;
}

let named = { shape: "", entries: [] as { name: string; entry: Entry }[] };

/** The points of a curve have one shape, and making its names anew for each would take most of a table's time. */
function namedEntries(state: Overlaps): typeof named.entries {
  const [blocks, K, M] = [blocksOf(state), state.R.length, state.R[0].length];
  const shape = `${blocks} ${K} ${M}`;
  if (named.shape !== shape) {
    const entries = blocks.flatMap((name) => entriesOf(name, K, M));
    named = { shape, entries: entries.map((entry) => ({ name: entryName(entry), entry })) };
  }
  return named.entries;
}

/** A state as columns: R, S, Q, C, v, or R_1_1, R_1_2, … for the first `students` rows of matrices. They are added to `row`. */
export function overlapColumns(state: Overlaps | SymmetricOverlaps, row: Row = {}, students = Infinity): Row {
  if ("S" in state) {
    const { R, S, Q, C } = state;
    return Object.assign(row, { R, S, Q, C }, Object.fromEntries(blocksOf(state).map((name) => [name, state[name]])));
  }
  for (const { name, entry } of namedEntries(state)) if (entry.row < students) row[name] = valueAt(state, entry);
  return row;
}
