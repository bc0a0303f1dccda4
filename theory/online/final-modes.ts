import { matrix, tabulate } from "../../lib/arrays.js";
import { type Model, teacherOverlaps, teacherWeights } from "../model/model.js";
import type { Overlaps, SymmetricOverlaps } from "../model/overlaps.js";
import { hasUniformTeacher, type UniformModel } from "../model/start.js";
import { generalChart } from "./general-chart.js";
import { type Block, blockOf, type Mode } from "./modes.js";
import { symmetricChart } from "./symmetric-chart.js";

// Near the exact solution w_i = w*_i the Jacobian is block triangular. The mean block moves R and v, on which ε_g depends
// quadratically. The spread block moves P = Q − R T⁻¹ Rᵀ, the students' part outside the teachers' span, on which it
// depends linearly. Only the spread feels the η² term.

/** Five units show every kind of mode of K alike ones: two singled out, and three for the rest. */
const ENOUGH_UNITS = 5;

export function exactSolution(model: Model): Overlaps {
  return { Q: teacherOverlaps(model), R: teacherOverlaps(model), v: teacherWeights(model) };
}

export function symmetricSolution({ T, a }: UniformModel): SymmetricOverlaps {
  return { R: T.diagonal, S: T.offDiagonal, Q: T.diagonal, C: T.offDiagonal, v: a };
}

/** The mean block. Beyond five alike units, the fifth takes the weight of all the rest, and only the first four are read. */
export function meanBlock(model: Model): Block {
  const isFolded = hasUniformTeacher(model) && model.K > ENOUGH_UNITS;
  const K = isFolded ? ENOUGH_UNITS : model.K;
  const share = (i: number): number => (isFolded && i === K - 1 ? model.K - K + 1 : 1);
  const a = teacherWeights({ ...model, M: K }).map((weight, i) => weight * share(i));
  const small: Model = { ...model, K, M: K, a, order: "small-eta" };
  const kind = (i: number): number => (isFolded ? Math.min(i, 2) : i);
  const modes: Mode<Overlaps>[] = [];
  const seen = new Set<string>();
  for (let i = 0; i < K; i++) {
    for (let n = 0; n < K; n++) {
      const keyOf = (j: number, m: number): string => `${kind(j)} ${kind(m)} ${j === m}`;
      if (seen.has(keyOf(i, n)) || (model.spherical && i === n)) continue;
      seen.add(keyOf(i, n));
      const R = matrix(K, K, (j, m) => Number(keyOf(j, m) === keyOf(i, n)));
      modes.push({
        shift: { R, Q: matrix(K, K, (j, k) => R[j][k] + R[k][j]), v: a.map(() => 0) },
        read: (shift) => shift.R[i][n],
      });
    }
    if (!model.etaOutput || kind(i) !== i) continue;
    const none = matrix(K, K, () => 0);
    modes.push({
      shift: { R: none, Q: none, v: tabulate(K, (j) => Number(kind(j) === i) * share(j)) },
      read: (shift) => shift.v[i],
    });
  }
  return blockOf(small, generalChart(small, a), exactSolution(small), modes);
}

/**
 * The spread block. It keeps P positive, so for alike units its slowest mode is site-symmetric. The sphere restores
 * each norm along w_i, which lies in the teachers' span, so it does not change this block.
 */
export function spreadBlock(full: Model): Block {
  const model = { ...full, etaOutput: 0, spherical: false };
  const { K } = model;
  if (hasUniformTeacher(model) && K > 1) {
    const exact = symmetricSolution(model);
    // P = 1 − 11ᵀ/K and P = 11ᵀ/K.
    return blockOf(model, symmetricChart(model, exact, { Delta: exact.Q, E: exact.Q }), exact, [
      { shift: { R: 0, S: 0, Q: 1 - 1 / K, C: -1 / K, v: 0 }, read: ({ Q, C, R, S }) => Q - C - 2 * (R - S) },
      { shift: { R: 0, S: 0, Q: 1 / K, C: 1 / K, v: 0 }, read: ({ Q, C, R, S }) => Q - 2 * R + (K - 1) * (C - 2 * S) },
    ]);
  }
  const exact = exactSolution(model);
  const modeOf = (i: number, k: number): Mode<Overlaps> => ({
    shift: {
      ...exact,
      R: matrix(K, K, () => 0),
      Q: matrix(K, K, (j, l) => Number((j === i && l === k) || (j === k && l === i))),
    },
    read: ({ Q, R }) => Q[i][k] - R[i][k] - R[k][i],
  });
  return blockOf(
    model,
    generalChart(model, exact.v),
    exact,
    tabulate(K, (i) => tabulate(i + 1, (k) => modeOf(i, k))).flat(),
  );
}
