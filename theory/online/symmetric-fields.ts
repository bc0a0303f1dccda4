import { tabulate } from "../../lib/arrays.js";
import type { Fields } from "../activations/activation.js";
import type { UniformModel } from "../model/start.js";
import { FOLDED_UNITS, pairCount } from "./folding.js";

/** At most eight fields, weighted so that their four-point sums for the pairs (0, 0) and (0, 1) are those of all K + M. */
export function representativeFields(
  { K, M, T, a }: UniformModel,
  gates: 1 | 2,
): (R: number, S: number, Q: number, C: number, v: number) => Fields {
  const students = Math.min(K, FOLDED_UNITS);
  const size = students + Math.min(M, FOLDED_UNITS);
  const units = tabulate(size, (f) =>
    f < students ? { site: f, of: K, isStudent: 1 } : { site: f - students, of: M, isStudent: 0 },
  );
  const entries = units.flatMap((p) =>
    units.map((q) => ({
      /** 0 for two teachers, 1 for a student and a teacher, 2 for two students. */
      kind: p.isStudent + q.isStudent,
      isSameSite: p.site === q.site,
      count: pairCount(p.site, q.site, p.of, q.of),
    })),
  );
  const pairs = tabulate(gates, (k) => [0, k] as const);
  const fields = {
    size,
    students,
    sigma: new Float64Array(size * size),
    weights: new Float64Array(size * size),
    pairs,
  };
  return (R, S, Q, C, v) => {
    for (let at = 0; at < entries.length; at++) {
      const { kind, isSameSite, count } = entries[at];
      if (isSameSite) fields.sigma[at] = kind === 2 ? Q : kind === 1 ? R : T.diagonal;
      else fields.sigma[at] = kind === 2 ? C : kind === 1 ? S : T.offDiagonal;
      fields.weights[at] = count * (kind === 2 ? v * v : kind === 1 ? -v * a : a * a);
    }
    return fields;
  };
}
