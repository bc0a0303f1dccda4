import { clamp, sum, tabulate } from "../../../lib/arrays.js";
import type { Averages, Fields } from "../activation.js";
import { BREAK_SPAN, Conditional, type Given, roomFor } from "./conditional.js";
import { type Plane, planeOf } from "./plane.js";
import { planeRules } from "./plane-rules.js";
import { rampProduct } from "./ramps.js";
import { PARALLEL, type Resolution, resolutions } from "./resolution.js";
import { openWorkspace, type Workspace } from "./series.js";
import { type Shape, shifted } from "./shape.js";

/** Powers of a correlation below this are lost in rounding. */
const NEGLIGIBLE = 1e-15;

// Given x_i and x_k, ⟨g(z_a) g(z_b)⟩ = Σ_l ρ^l c_l(a) c_l(b), with ρ the correlation of the two residuals. Cut off at any
// length, this is still a product of one vector for each field, so the sum over a and b vanishes with the error.

/** Two fields, with `powers[l]` = W ρ^l. */
interface Coupling {
  a: Conditional;
  b: Conditional;
  rho: number;
  powers: Float64Array;
}

function couple({ size, weights }: Fields, plane: Plane, fields: Conditional[], { allocate }: Workspace): Coupling[] {
  const couplings: Coupling[] = [];
  fields.forEach((a, m) => {
    for (let n = 0; n <= m; n++) {
      const [b, weight] = [fields[n], (n < m ? 2 : 1) * weights[m * size + n]];
      if (weight === 0) continue;
      const unbounded = plane.residual(m, n) / (a.spread * b.spread);
      const rho = clamp(unbounded, -1, 1);
      const significant = Math.abs(rho) < 1 ? Math.log(NEGLIGIBLE) / Math.log(Math.abs(rho)) : Number.POSITIVE_INFINITY;
      const powers = allocate(Math.max(2, Math.min(a.terms, b.terms, 2 * Math.ceil(significant / 2))));
      for (let l = 0, power = weight; l < powers.length; l++, power *= rho) powers[l] = power;
      // The linear term takes a correlation past ±1 as it is, which continues the sum smoothly.
      powers[1] = weight * unbounded;
      couplings.push({ a, b, rho, powers });
    }
  });
  return couplings;
}

/** What the first `terms` terms miss of the product of the two fields' ramps. */
function rampTail({ a, b, rho, powers }: Coupling, terms: number): number {
  let total = 0;
  for (const first of a.ramps) {
    for (const second of b.ramps) {
      if (Math.abs(first.h) >= BREAK_SPAN || Math.abs(second.h) >= BREAK_SPAN) continue;
      let summed = 0;
      for (let l = terms - 1; l >= 0; l--) summed = summed * rho + first.series[l] * second.series[l];
      total += rampProduct(first, second, rho) - summed;
    }
  }
  return powers[0] * total;
}

/** Σ_ab W_ab ⟨g(z_a) g(z_b)⟩ at the fields' present means, as a function of the number of terms. */
function conditionalSum(couplings: Coupling[], { allocate, contract }: Workspace): (terms: number) => number {
  const { buffer, byteOffset } = allocate(2 * couplings.length);
  const records = couplings.flatMap(({ a, b, powers }) => [
    ...[a.total, b.total, powers].map((array) => array.byteOffset),
    powers.length,
  ]);
  new Int32Array(buffer, byteOffset).set(records);
  const parallel = couplings.filter(({ a, b, rho }) => Math.abs(rho) > PARALLEL && a.ramps.length && b.ramps.length);
  return (terms) => {
    let total = contract(byteOffset, couplings.length, terms);
    for (const coupling of parallel) total += rampTail(coupling, Math.min(terms, coupling.powers.length));
    return total;
  };
}

function sumForPair(all: Fields, resolution: Resolution, i: number, k: number): number {
  const plane = planeOf(all, i, k);
  const { alpha, beta } = plane;
  const { means } = all;
  const given = tabulate<Given>(all.size, (a) => ({
    split: a < all.students ? resolution.student : resolution.teacher,
    bias: means[a],
    variance: plane.residual(a, a),
    extent: Math.hypot(alpha[a], beta[a]),
    known: plane.exact && plane.isGate(a),
    tabled: !plane.flat,
  }));
  const room = sum(given.map((field) => roomFor(field, resolution))) + all.size ** 2 * (resolution.terms + 2);
  const workspace = openWorkspace(resolution.lattice, room);
  const fields = given.map((field) => new Conditional(field, resolution, workspace));
  const squaredError = conditionalSum(couple(all, plane, fields, workspace), workspace);
  const shapes = given.map(({ split, bias }) => shifted(split.whole, bias));
  const { outer, inner } = planeRules(plane, shapes, resolution);
  const { slope } = resolution.student.whole;
  const isMirrored = resolution.odd && means.every((mean) => mean === 0);
  let total = 0;
  outer.nodes.forEach((v, row) => {
    if (isMirrored && v < 0) return;
    const { nodes, weights } = inner(v);
    let line = 0;
    for (let j = 0; j < nodes.length; j++) {
      const u = nodes[j];
      const terms = resolution.termsAt[Math.floor(u * u + v * v)];
      // If the activations are odd, one half of the plane mirrors the other.
      const copies = isMirrored ? 1 + Math.sign(v || u) : 1;
      if (!terms || !copies) continue;
      const slopes = slope(alpha[i] * u + beta[i] * v + means[i]) * slope(alpha[k] * u + beta[k] * v + means[k]);
      if (slopes === 0) continue;
      for (let a = 0; a < fields.length; a++) fields[a].moveTo(alpha[a] * u + beta[a] * v, terms);
      line += copies * weights[j] * slopes * squaredError(terms);
    }
    total += outer.weights[row] * line;
  });
  return total;
}

/** The η² term of any two activations: quadrature over (x_i, x_k), and Mehler's series for the other fields. */
export function numericFourPoint(student: Shape, teacher: Shape): Averages["fourPoint"] {
  const resolutionAt = resolutions(student, teacher);
  return (fields, out) => {
    const resolution = resolutionAt(fields);
    fields.pairs.forEach(([i, k], pair) => {
      out[pair] = sumForPair(fields, resolution, i, k);
    });
  };
}
