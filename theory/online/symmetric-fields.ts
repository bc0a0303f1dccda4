import { tabulate } from "../../lib/arrays.js";
import type { Fields } from "../activations/activation.js";
import type { UniformModel } from "../model/start.js";

/**
 * How many pairs of units the pair (p, q) stands for, between networks of `first` and `second` units. Units 0 and 1
 * carry the gates g'(x_i) g'(x_k). Unit 2 stands for all the rest, and unit 3 for another of the rest.
 */
function multiplicity(p: number, q: number, first: number, second: number): number {
  const [restP, restQ] = [first - 2, second - 2];
  if (p < 2 || q < 2) return [1, 1, restP, 0][p] * [1, 1, restQ, 0][q];
  const sameSite = Math.min(restP, restQ);
  if (p === q) return p === 2 ? sameSite : 0;
  return (q === 3) === second > 3 ? restP * restQ - sameSite : 0;
}

/** At most eight fields, weighted so that their four-point sums for the pairs (0, 0) and (0, 1) are those of all K + M. */
export function representativeFields(
  { K, M, T, a }: UniformModel,
  pairCount: 1 | 2,
): (R: number, S: number, Q: number, C: number, v: number) => Fields {
  const students = Math.min(K, 4);
  const size = students + Math.min(M, 4);
  const units = tabulate(size, (f) =>
    f < students ? { site: f, of: K, isStudent: 1 } : { site: f - students, of: M, isStudent: 0 },
  );
  const entries = units.flatMap((p) =>
    units.map((q) => ({
      /** 0 for two teachers, 1 for a student and a teacher, 2 for two students. */
      kind: p.isStudent + q.isStudent,
      isSameSite: p.site === q.site,
      count: (multiplicity(p.site, q.site, p.of, q.of) + multiplicity(q.site, p.site, q.of, p.of)) / 2,
    })),
  );
  const pairs = tabulate(pairCount, (k) => [0, k] as const);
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
