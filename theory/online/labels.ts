import { maxAbs, sum } from "../../lib/arrays.js";
import type { Overlaps, SymmetricOverlaps } from "../model/overlaps.js";

export type Label = "plateau" | "specialized" | "anti-specialized" | "other";

const SAME = 1e-5;

/** Of the points with R = S, only the one that attracts is the plateau. */
export function symmetricLabel({ R, S }: SymmetricOverlaps, isPlateau: boolean): Label {
  if (R === S) return isPlateau ? "plateau" : "other";
  return R > S ? "specialized" : "anti-specialized";
}

/**
 * A plateau if no student differs from the others. Specialized if each student singles out one teacher by a larger
 * overlap, and they cover as many teachers as they can; anti-specialized if all do so by a smaller one.
 */
export function matrixLabel({ Q, R }: Overlaps, plateau: SymmetricOverlaps | undefined): Label {
  const [K, M] = [R.length, R[0].length];
  if (K > 1 && R.every((row) => maxAbs(row.map((value, n) => value - R[0][n])) < SAME)) {
    if (!plateau) return M > 1 ? "plateau" : "specialized";
    const gaps = Q.flatMap((row, i) => row.map((value, k) => value - (i === k ? plateau.Q : plateau.C)));
    return maxAbs([...gaps, ...R[0].map((value) => value - plateau.R)]) < 100 * SAME ? "plateau" : "other";
  }
  if (M === 1) return "specialized";
  const standouts = R.map((row) => {
    const deviations = row.map((value) => value - sum(row) / M);
    const [high, low] = [Math.max(...deviations), Math.min(...deviations)];
    const deviation = high + low > -SAME ? high : low;
    const equals = deviations.filter((value) => Math.abs(value - deviation) < SAME).length;
    return { teacher: deviations.indexOf(deviation), sign: equals === 1 ? Math.sign(deviation) : 0 };
  });
  if (new Set(standouts.map(({ teacher }) => teacher)).size < Math.min(K, M)) return "other";
  if (standouts.every(({ sign }) => sign > 0)) return "specialized";
  return standouts.every(({ sign }) => sign < 0) ? "anti-specialized" : "other";
}
