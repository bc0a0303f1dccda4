import { clamp, tabulate } from "../../../lib/arrays.js";
import type { Averages, Fields } from "../activation.js";
import { type Conditional, conditionalOf, KINK_SPAN } from "./conditional.js";
import { type Plane, planeOf, planeRules } from "./plane.js";
import { rampProduct } from "./ramps.js";
import { PARALLEL, type Resolution, resolutions } from "./resolution.js";
import type { Shape } from "./shape.js";

// Given x_i and x_k, ⟨g(z_a) g(z_b)⟩ = Σ_l ρ^l c_l(a) c_l(b), with ρ the correlation of the two residuals. Cut off at any
// length, this is still a product of one vector for each field, so the sum over a and b vanishes with the error.

/** Two fields, with `powers[l]` = W ρ^l. */
interface Coupling {
  a: Conditional;
  b: Conditional;
  rho: number;
  powers: Float64Array;
  /** Whether the series of their kinks converges too slowly. */
  parallel: boolean;
}

function couple({ size, weights }: Fields, { residual }: Plane, fields: readonly Conditional[]): Coupling[] {
  const couplings: Coupling[] = [];
  fields.forEach((a, m) => {
    for (let n = 0; n <= m; n++) {
      const [b, weight] = [fields[n], (n < m ? 2 : 1) * weights[m * size + n]];
      if (weight === 0 || !a.terms || !b.terms) continue;
      // The linear term takes a correlation past ±1 as it is, which continues the sum smoothly.
      const unbounded = residual(m, n) / (a.spread * b.spread);
      const rho = clamp(unbounded, -1, 1);
      const length = Math.abs(rho) < 1 ? Math.log(1e-11) / Math.log(Math.abs(rho)) : Number.POSITIVE_INFINITY;
      const powers = new Float64Array(Math.min(a.terms, b.terms, Math.floor(length) + 1) + 1);
      for (let l = 0, power = weight; l < powers.length; l++, power *= rho) powers[l] = power;
      powers[1] = weight * unbounded;
      couplings.push({ a, b, rho, powers, parallel: Math.abs(rho) > PARALLEL && a.ramps.length * b.ramps.length > 0 });
    }
  });
  return couplings;
}

/** What the first `terms` terms miss of the product of the two fields' ramps. */
function rampTail({ a, b, rho, powers }: Coupling, terms: number): number {
  let total = 0;
  for (const first of a.ramps) {
    for (const second of b.ramps) {
      if (Math.abs(first.h) >= KINK_SPAN || Math.abs(second.h) >= KINK_SPAN) continue;
      let summed = 0;
      for (let l = terms; l >= 0; l--) summed = summed * rho + first.series[l] * second.series[l];
      total += rampProduct(first, second, rho) - summed;
    }
  }
  return powers[0] * total;
}

/** Σ_ab W_ab ⟨g(z_a) g(z_b)⟩ at the fields' present means. */
function conditionalSum(weights: Float64Array, fields: Conditional[], couplings: Coupling[], terms: number): number {
  let total = 0;
  for (let a = 0; a < fields.length; a++) {
    let row = 0;
    for (let b = 0; b < fields.length; b++) row += weights[a * fields.length + b] * fields[b].total[0];
    total += row * fields[a].total[0];
  }
  for (const coupling of couplings) {
    const { powers } = coupling;
    const first = coupling.a.total;
    const second = coupling.b.total;
    const last = Math.min(terms, powers.length - 1);
    for (let l = 1; l <= last; l++) total += powers[l] * first[l] * second[l];
    if (coupling.parallel) total += rampTail(coupling, last);
  }
  return total;
}

function sumForPair(all: Fields, resolution: Resolution, i: number, k: number): number {
  const plane = planeOf(all, i, k);
  const { alpha, beta } = plane;
  const splits = tabulate(all.size, (a) => (a < all.students ? resolution.student : resolution.teacher));
  const fields = splits.map((split, a) => {
    const [variance, extent] = [plane.residual(a, a), Math.hypot(alpha[a], beta[a])];
    return conditionalOf(split, { variance, extent, known: a === i || a === k, tabled: !plane.flat }, resolution);
  });
  const couplings = couple(all, plane, fields);
  const { outer, inner } = planeRules(
    plane,
    splits.map(({ whole }) => whole),
    resolution,
  );
  const { slope } = resolution.student.whole;
  let total = 0;
  outer.nodes.forEach((v, row) => {
    const { nodes, weights } = inner(v);
    for (let j = 0; j < nodes.length; j++) {
      const u = nodes[j];
      const terms = resolution.termsAt[Math.floor(u * u + v * v)];
      if (!terms) continue;
      const slopes = slope(alpha[i] * u + beta[i] * v) * slope(alpha[k] * u + beta[k] * v);
      if (slopes === 0) continue;
      for (let a = 0; a < fields.length; a++) fields[a].moveTo(alpha[a] * u + beta[a] * v, terms);
      total += outer.weights[row] * weights[j] * slopes * conditionalSum(all.weights, fields, couplings, terms);
    }
  });
  return total;
}

/** The η² term of any two activations: quadrature over (x_i, x_k), and Mehler's series for the other fields. */
export function numericFourPoint(student: Shape, teacher: Shape): Averages["fourPoint"] {
  const resolutionAt = resolutions(student, teacher);
  return (fields, out) => {
    const { size, sigma, pairs } = fields;
    const resolution = resolutionAt(Math.max(...tabulate(size, (a) => sigma[a * size + a])));
    pairs.forEach(([i, k], pair) => {
      out[pair] = sumForPair(fields, resolution, i, k);
    });
  };
}
