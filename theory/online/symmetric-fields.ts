import { tabulate } from "../../lib/arrays.js";
import type { Fields } from "../activations/activation.js";
import { emptyFields } from "../model/fields.js";
import type { UniformModel } from "../model/start.js";
import { FOLDED_UNITS, pairCount } from "./folding.js";

/** At most eight fields, weighted so that their four-point sums for the pairs (0, 0) and (0, 1) are those of all K + M. */
export function representativeFields(
  { K, M, T, a, teacherBias }: UniformModel,
  gates: 1 | 2,
): (R: number, S: number, Q: number, C: number, v: number, bias: number) => Fields {
  const students = Math.min(K, FOLDED_UNITS);
  const size = students + Math.min(M, FOLDED_UNITS);
  const units = tabulate(size, (f) =>
    f < students ? { site: f, of: K, isStudent: 1 } : { site: f - students, of: M, isStudent: 0 },
  );
  // Each pair's place in `overlaps`: two for each of its students, and one more on the same site.
  const places = new Uint8Array(size * size);
  const counts = new Float64Array(size * size);
  for (let at = 0; at < places.length; at++) {
    const p = units[Math.floor(at / size)];
    const q = units[at % size];
    places[at] = 2 * (p.isStudent + q.isStudent) + Number(p.site === q.site);
    counts[at] = pairCount(p.site, q.site, p.of, q.of);
  }
  const fields = emptyFields(students, size);
  fields.pairs = tabulate(gates, (k) => [0, k] as const);
  const { sigma, means, weights } = fields;
  means.fill(teacherBias, students);
  const overlaps = Float64Array.of(T.offDiagonal, T.diagonal, 0, 0, 0, 0);
  let weighed = Number.NaN;
  return (R, S, Q, C, v, bias) => {
    if (bias !== means[0]) means.fill(bias, 0, students);
    overlaps[2] = S;
    overlaps[3] = R;
    overlaps[4] = C;
    overlaps[5] = Q;
    for (let at = 0; at < places.length; at++) sigma[at] = overlaps[places[at]];
    if (v !== weighed) {
      const products = [a * a, -v * a, v * v];
      for (let at = 0; at < places.length; at++) weights[at] = counts[at] * products[places[at] >> 1];
      weighed = v;
    }
    return fields;
  };
}
