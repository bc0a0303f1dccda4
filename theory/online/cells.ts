// A saddle has more symmetry than the curves that pass it. Its students fall into cells: those of a cell are alike and
// share some teachers, and cells of one shape can be exchanged. That leaves a few distinct overlaps, whatever K is.
import { tabulate } from "../../lib/arrays.js";
import type { Partition } from "../../lib/ode/partition.js";
import type { Entry } from "../model/blocks.js";
import type { Model } from "../model/model.js";
import type { Overlaps } from "../model/overlaps.js";
import { hasUniformTeacher } from "../model/start.js";
import { holdsNorms, moves } from "../rule/rule.js";
import { distance } from "./distance.js";

/** What the rule holds fixed is equal if it agrees to this many digits. */
const DIGITS = 12;
/** A cell has learnt a teacher if it has this many times the overlap of any other. */
const CLEAR_LEAD = 2.5;

/** What students must share to be exchanged: all that the rule holds fixed, and the sign of a trained weight. */
function traitsOf(model: Model, { Q, v, bias }: Overlaps): string[] {
  const [movesV, movesBias, holdsQ] = [moves(model, "v"), moves(model, "bias"), holdsNorms(model)];
  return v.map(
    (weight, i) =>
      `${movesV ? Math.sign(weight) : weight.toPrecision(DIGITS)} ${holdsQ && Q[i][i].toPrecision(DIGITS)} ${!movesBias && bias?.[i].toPrecision(DIGITS)}`,
  );
}

/** Each student's cell. It joins those whose rows of R, as `distance` measures them, and whose biases are closer than `within`. */
export function cellsOf(model: Model, state: Overlaps, within: number): number[][] {
  const { Q, R, v, bias } = state;
  const alone = v.map((_, i): Overlaps => ({ Q: [[Q[i][i]]], R: [R[i]], v: [v[i]] }));
  const traits = traitsOf(model, state);
  const gap = (i: number, k: number): number =>
    Math.max(distance(model, alone[i], alone[k]).learnt, bias ? Math.abs(bias[i] - bias[k]) : 0);
  const cells = v.map((_, i) => [i]);
  for (const i of v.keys()) {
    for (let k = 0; k < i; k++) {
      if (cells[i] === cells[k] || traits[i] !== traits[k] || gap(i, k) >= within) continue;
      const joined = [...cells[k], ...cells[i]];
      for (const member of joined) cells[member] = joined;
    }
  }
  return cells;
}

/** The cell that has learnt a teacher, if one has. */
function ownerOf({ R }: Overlaps, cells: number[][], n: number): number[] | undefined {
  const share = (cell: number[] = []): number => Math.abs(cell.reduce((total, i) => total + R[i][n] / cell.length, 0));
  const [first, second] = cells.toSorted((a, b) => share(b) - share(a));
  return share(first) >= CLEAR_LEAD * share(second) ? first : undefined;
}

/** The variables of the general ODEs that the symmetry of the cells makes equal. Teachers that differ are never exchanged. */
export function cellPartition(model: Model, state: Overlaps, cells: number[][], entries: readonly Entry[]): Partition {
  const isUniform = hasUniformTeacher(model);
  const distinct = [...new Set(cells)];
  const owners = tabulate(model.M, (n) => ownerOf(state, distinct, n));
  const traits = traitsOf(model, state);
  const shapes = cells.map((cell) =>
    isUniform ? `${cell.length} ${owners.filter((owner) => owner === cell).length} ${traits[cell[0]]}` : `${cell[0]}`,
  );
  const classOf = ({ block, row, column }: Entry): string => {
    const own = shapes[row];
    if (column === undefined) return `${block},${own}`;
    if (block === "R") {
      const owner = owners[column];
      return `R,${own},${isUniform ? owner && shapes[owner[0]] : column},${cells[row] === owner}`;
    }
    const [other, areAlike] = [shapes[column], cells[row] === cells[column]];
    // Identical students stay so, and their overlap is then their norm.
    const isNorm = areAlike && state.Q[row][column] === state.Q[row][row];
    return `Q,${own < other ? `${own},${other}` : `${other},${own}`},${areAlike},${isNorm}`;
  };
  const leaders = new Map<string, number>();
  const leader = new Int32Array(
    entries.map(classOf).map((name, j) => leaders.get(name) ?? (leaders.set(name, j) && j)),
  );
  return { leader, sign: new Int8Array(leader.length).fill(1) };
}

/** `y` with each variable replaced by the mean of its class. */
export function classMeans({ leader }: Partition, y: Float64Array): Float64Array {
  const [totals, counts] = tabulate(2, () => new Float64Array(y.length));
  for (let j = 0; j < y.length; j++) {
    totals[leader[j]] += y[j] - y[leader[j]];
    counts[leader[j]]++;
  }
  return y.map((_, j) => y[leader[j]] + totals[leader[j]] / counts[leader[j]]);
}
