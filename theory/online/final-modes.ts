import { matrix, tabulate } from "../../lib/arrays.js";
import { valueAt } from "../model/blocks.js";
import { type Model, teacherBiases, teacherOverlaps, teacherWeights } from "../model/model.js";
import type { Overlaps, SymmetricOverlaps } from "../model/overlaps.js";
import { hasUniformTeacher, type UniformModel } from "../model/start.js";
import { moves } from "../rule/rule.js";
import type { Block } from "./block.js";
import { foldModel } from "./folding.js";
import { generalChart } from "./general-chart.js";
import { blocksAt, type Mode } from "./jacobian.js";
import { type Family, siteFamilies } from "./mode-families.js";
import { holdsEachNorm } from "./spread.js";
import { symmetricChart } from "./symmetric-chart.js";

// Near the exact solution w_i = w*_i the Jacobian is block triangular. The mean block moves R, v and the biases, on which ε_g depends
// quadratically. The spread block moves P = Q − R T⁻¹ Rᵀ, the students' part outside the teachers' span, on which it
// depends linearly. Only the spread feels the η² term.

export function exactSolution(model: Model): Overlaps {
  return {
    Q: teacherOverlaps(model),
    R: teacherOverlaps(model),
    v: teacherWeights(model),
    ...(model.hasBiases && { bias: teacherBiases(model) }),
  };
}

export function symmetricSolution({ T, a, teacherBias, hasBiases }: UniformModel): SymmetricOverlaps {
  return {
    R: T.diagonal,
    S: T.offDiagonal,
    Q: T.diagonal,
    C: T.offDiagonal,
    v: a,
    ...(hasBiases && { bias: teacherBias }),
  };
}

/** One family of every entry of R, v and the biases that moves. */
function allEntries(model: Model): Family {
  const { K } = model;
  const none: Overlaps = { Q: [], R: matrix(K, K, () => 0), v: tabulate(K, () => 0) };
  const overlap = (i: number, n: number): Mode<Overlaps> => ({
    shift: { ...none, R: matrix(K, K, (j, m) => Number(j === i && m === n)) },
    read: ({ R }) => R[i][n],
  });
  const entry = (block: "v" | "bias", row: number): Mode<Overlaps> => ({
    shift: { ...none, [block]: none.v.with(row, 1) },
    read: (rate) => valueAt(rate, { block, row }),
  });
  return [
    ...tabulate(K * K, (j) => overlap(Math.floor(j / K), j % K)),
    ...(["v", "bias"] as const).flatMap((block) => (moves(model, block) ? tabulate(K, (i) => entry(block, i)) : [])),
  ];
}

/** The mean block, in the parts into which a symmetry splits it. Q follows R, so that P stays zero. */
export function meanBlocks(full: Model): Block[] {
  const model: Model = { ...full, order: "small-eta" };
  const small = hasUniformTeacher(model) ? foldModel(model) : model;
  const exact = exactSolution(small);
  const blockOf = blocksAt(small, generalChart(small, exact), exact);
  const isFree = ({ shift: { R, v, bias } }: Mode<Overlaps>): boolean =>
    [R, v, bias].flat(2).some(Boolean) && !(holdsEachNorm(model) && R.some((row, i) => row[i]));
  const withQ = ({ shift, read }: Mode<Overlaps>): Mode<Overlaps> => ({
    shift: { ...shift, Q: matrix(small.K, small.K, (i, k) => shift.R[i][k] + shift.R[k][i]) },
    read,
  });
  const families = hasUniformTeacher(model) ? siteFamilies(model, small) : [allEntries(model)];
  return families.map((family) => blockOf(family.filter(isFree).map(withQ)));
}

/**
 * The spread block. It keeps P positive, so for alike units its slowest mode is site-symmetric. The sphere restores
 * each norm along w_i, which lies in the teachers' span, so it does not change this block.
 */
export function spreadBlock(full: Model): Block {
  const model = { ...full, etaOutput: 0, etaBias: 0, spherical: false };
  const { K } = model;
  if (hasUniformTeacher(model) && K > 1) {
    const exact = symmetricSolution(model);
    const blockOf = blocksAt(model, symmetricChart(model, exact, { Delta: exact.Q, E: exact.Q }), exact);
    // P = 1 − 11ᵀ/K and P = 11ᵀ/K.
    return blockOf([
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
  const blockOf = blocksAt(model, generalChart(model, exact), exact);
  return blockOf(tabulate(K, (i) => tabulate(i + 1, (k) => modeOf(i, k))).flat());
}
