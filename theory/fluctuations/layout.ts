import { matrix, tabulate } from "../../lib/arrays.js";
import type { Partition } from "../../lib/ode/partition.js";
import { type BlockName, entriesOf } from "../model/blocks.js";
import type { Model } from "../model/model.js";
import { meanEigenvalue } from "../model/parts.js";
import { movingBlocks } from "../rule/rule.js";

/** A part of the spectrum, and the places of its overlaps. The variables are those overlaps times λ̄/`fraction`. */
export interface PartLayout {
  value: number;
  fraction: number;
  Q: number[][];
  R: number[][];
}

/** Where each number of the state is among the general chart's variables. A list that does not move has no places. */
export interface Layout {
  K: number;
  M: number;
  size: number;
  /** The mean eigenvalue λ̄. */
  unit: number;
  parts: PartLayout[];
  v: number[];
  bias: number[];
}

export function layoutOf(model: Model): Layout {
  const { K, M, spectrum: { values, fractions } = { values: [1], fractions: [1] } } = model;
  let size = 0;
  const parts = values.map((value, j) => {
    const [Q, R] = [matrix(K, K, () => 0), matrix(K, M, () => 0)];
    for (const { row, column = 0 } of entriesOf("Q", K, M)) Q[row][column] = Q[column][row] = size++;
    for (const { row, column = 0 } of entriesOf("R", K, M)) R[row][column] = size++;
    return { value, fraction: fractions[j], Q, R };
  });
  const lists: { [Name in BlockName]?: number[] } = {};
  for (const name of movingBlocks(model)) if (name !== "Q" && name !== "R") lists[name] = tabulate(K, () => size++);
  return { K, M, size, unit: meanEigenvalue(model), parts, v: lists.v ?? [], bias: lists.bias ?? [] };
}

/** The variables that are equal if each student `i` is the same as the student `twins[i]`, the first of its kind. */
export function tiesOf({ size, parts, v, bias }: Layout, twins: readonly number[]): Partition {
  const leader = new Int32Array(size);
  twins.forEach((twin, i) => {
    for (const { Q, R } of parts) {
      for (const [k, place] of Q[i].entries()) leader[place] = Q[twin][twins[k]];
      for (const [n, place] of R[i].entries()) leader[place] = R[twin][n];
    }
    for (const list of [v, bias]) if (list.length) leader[list[i]] = list[twin];
  });
  return { leader, sign: new Int8Array(size).fill(1) };
}
