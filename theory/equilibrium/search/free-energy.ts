// F = αK ε_g − ½ ln det(Q − R T⁻¹ Rᵀ) on a state with block symmetry, at a cost that does not depend on the blocks' sizes.
//
// Each sector is L Lᵀ with the teachers first, so the students' diagonal of L gives the determinant. A step moves L to
// L (1 + Y) with Y lower triangular, and then scales the students back to unit length. To first order Σ changes by L X Lᵀ
// with X = Y + Yᵀ. The variables are the students' rows of X, scaled so that the entropy's Hessian is the identity.
// The curvatures are then of order 1 however near Σ is to singular.

import { dot } from "../../../lib/arrays.js";
import type { UnitKernel } from "../unit-kernel.js";
import type { Networks } from "./networks.js";
import { type Blocks, isStudent, type Layout, unitsOf } from "./partition.js";

export interface State extends Blocks {
  alpha: number;
  epsilon: number;
  freeEnergy: number;
  /** The L of each sector, by rows. */
  factors: number[][];
}

/** The gradient and the Hessian (its lower triangle, by rows) among the steps that keep the students' lengths. */
export interface Expansion {
  size: number;
  gradient: Float64Array;
  hessian: Float64Array;
}

/** An entry adds weight · k(its value) to ε_g. Undefined for the entries that are fixed. */
export function energyOf({ v, kinds, kernel }: Networks, { groups, entries }: Layout, e: number) {
  const { g, h, relation, count } = entries[e];
  const kind = Math.max(groups[g].kind, groups[h].kind);
  if (relation === "self" || !(isStudent(groups[g]) || isStudent(groups[h]))) return undefined;
  return kind < 0
    ? { weight: (count * v * v) / 2, kernel }
    : { weight: (-count * v * kinds[kind].a) / 2, kernel: kinds[kind].kernel };
}

interface Plan {
  networks: Networks;
  energies: ({ weight: number; kernel: UnitKernel } | undefined)[];
  /** X_ij of a sector is `scale` times the variable at `rows[sector][i] + j`. */
  rows: number[][];
  size: number;
}

const plans = new WeakMap<Layout, Plan>();

function planOf(networks: Networks, layout: Layout): Plan {
  const known = plans.get(layout);
  if (known?.networks === networks) return known;
  let size = 0;
  const rows = layout.sectors.map(({ groups, teachers }) =>
    groups.map((_, i) => {
      const start = size;
      if (i >= teachers) size += i + 1;
      return start;
    }),
  );
  const plan = { networks, energies: layout.entries.map((_, e) => energyOf(networks, layout, e)), rows, size };
  plans.set(layout, plan);
  return plan;
}

const scaleOf = (multiplicity: number, diagonal: boolean): number => Math.sqrt((diagonal ? 2 : 1) / multiplicity);

function zeros(length: number): number[] {
  const list: number[] = [];
  for (let i = 0; i < length; i++) list.push(0);
  return list;
}

/** The lower triangle of each sector. */
export function sectorsOf({ layout: { sectors, entries }, x }: Blocks): number[][] {
  const matrices = sectors.map(({ groups }) => zeros(groups.length ** 2));
  for (let e = 0; e < entries.length; e++) {
    for (const { sector, i, j, share } of entries[e].terms) {
      const { groups, multiplicity } = sectors[sector];
      matrices[sector][i * groups.length + j] +=
        (entries[e].count * share * x[e]) / (i === j ? multiplicity : 2 * multiplicity);
    }
  }
  return matrices;
}

/** Cholesky's method in place, on the first `columns` of an n × n matrix. False if it is not positive definite. */
export function factor(L: number[], n: number, columns = n): boolean {
  for (let i = 0; i < n; i++) {
    for (let j = 0; j <= i && j < columns; j++) {
      let rest = L[i * n + j];
      for (let k = 0; k < j; k++) rest -= L[i * n + k] * L[j * n + k];
      if (i === j && !(rest > 0)) return false;
      L[i * n + j] = i === j ? Math.sqrt(rest) : rest / L[j * n + j];
    }
  }
  return true;
}

/** The state whose sectors have these factors, once its students are scaled to unit length. Teachers keep their `x`. */
export function fromFactors({ layout, x: fixed }: Blocks, factors: number[][]): Blocks {
  const { entries, sectors, groups } = layout;
  const x = fixed.slice();
  const lengths = groups.map(() => 1);
  for (let e = 0; e < entries.length; e++) {
    const { g, h, relation, terms } = entries[e];
    if (!isStudent(groups[g]) && !isStudent(groups[h])) continue;
    let value = 0;
    for (const { sector, i, j, share } of terms) {
      const L = factors[sector];
      const n = sectors[sector].groups.length;
      for (let k = 0; k <= j; k++) value += share * L[i * n + k] * L[j * n + k];
    }
    x[e] = value;
    if (relation === "self") lengths[g] = Math.sqrt(value);
  }
  for (let e = 0; e < entries.length; e++) {
    x[e] = entries[e].relation === "self" ? 1 : x[e] / (lengths[entries[e].g] * lengths[entries[e].h]);
  }
  return { layout, x };
}

/** ε_g and F; undefined if these are not the overlaps of independent vectors. */
export function evaluate(networks: Networks, blocks: Blocks, alpha: number): State | undefined {
  const { layout, x } = blocks;
  const factors = sectorsOf(blocks);
  let entropy = 0;
  for (let s = 0; s < factors.length; s++) {
    const { groups, teachers, multiplicity } = layout.sectors[s];
    const n = groups.length;
    if (!factor(factors[s], n)) return undefined;
    for (let i = teachers; i < n; i++) entropy += multiplicity * Math.log(factors[s][i * n + i]);
  }
  const { energies } = planOf(networks, layout);
  let epsilon = networks.constant;
  for (let e = 0; e < x.length; e++) {
    const energy = energies[e];
    if (energy) epsilon += energy.weight * energy.kernel[0](x[e]);
  }
  return { layout, x, alpha, epsilon, freeEnergy: alpha * networks.K * epsilon - entropy, factors };
}

/** A step changes the logarithm of a variance by at most this. */
const LARGEST_LOG = 4;

/** The state after `length` times a step. */
export function moved(networks: Networks, state: State, step: Float64Array, length: number): State | undefined {
  const { rows } = planOf(networks, state.layout);
  const factors = state.layout.sectors.map(({ groups, teachers, multiplicity }, s) => {
    const [n, L] = [groups.length, state.factors[s]];
    const next = L.slice();
    for (let i = teachers; i < n; i++) {
      for (let j = 0; j <= i; j++) {
        const X = length * scaleOf(multiplicity, i === j) * step[rows[s][i] + j];
        const Y = i === j ? Math.expm1(Math.max(-LARGEST_LOG, Math.min(LARGEST_LOG, X)) / 2) : X;
        for (let a = i; a < n; a++) next[a * n + j] += L[a * n + i] * Y;
      }
    }
    return next;
  });
  return evaluate(networks, fromFactors(state, factors), state.alpha);
}

/** Writes the variables that change an entry, in rising order, and its slope along each. Returns their number. */
function slopesOf(
  { layout, factors }: State,
  { rows }: Plan,
  e: number,
  places: Int32Array,
  slopes: Float64Array,
): number {
  let count = 0;
  for (const { sector, i: a, j: b, share } of layout.entries[e].terms) {
    const { groups, teachers, multiplicity } = layout.sectors[sector];
    const L = factors[sector];
    const n = groups.length;
    const scale = share * scaleOf(multiplicity, false);
    for (let i = teachers; i <= a; i++) {
      for (let j = 0; j <= i && j <= b; j++) {
        const both = L[a * n + i] * L[b * n + j] + L[a * n + j] * L[b * n + i];
        places[count] = rows[sector][i] + j;
        slopes[count++] = i === j ? scale * both * Math.SQRT1_2 : scale * both;
      }
    }
  }
  return count;
}

/** Adds the gradient's product with the second-order part of a step, Y Yᵀ. It vanishes at a stationary state. */
function addBending({ sectors }: Layout, { rows, size }: Plan, gradient: Float64Array, hessian: Float64Array): void {
  for (let s = 0; s < sectors.length; s++) {
    const { groups, teachers, multiplicity } = sectors[s];
    for (let i = teachers; i < groups.length; i++) {
      for (let k = teachers; k <= i; k++) {
        const force = gradient[rows[s][i] + k] * scaleOf(multiplicity, i === k);
        for (let j = 0; j <= k; j++) {
          hessian[(rows[s][i] + j) * size + rows[s][k] + j] += j === k && k < i ? force * Math.SQRT1_2 : force;
        }
      }
    }
  }
}

/** Takes the directions of the `normals` out of the gradient, and gives them the curvature 1. */
function project({ size, gradient, hessian }: Expansion, normals: Float64Array[]): void {
  const image = new Float64Array(size);
  for (const [c, normal] of normals.entries()) {
    for (let d = 0; d < c; d++) {
      const along = dot(normal, normals[d]);
      for (let i = 0; i < size; i++) normal[i] -= along * normals[d][i];
    }
    const length = Math.sqrt(dot(normal, normal));
    for (let i = 0; i < size; i++) normal[i] /= length;
    const slope = dot(gradient, normal);
    for (let i = 0; i < size; i++) {
      gradient[i] -= slope * normal[i];
      let total = hessian[i * size + i] * normal[i];
      for (let j = 0; j < i; j++) {
        total += hessian[i * size + j] * normal[j];
        image[j] += hessian[i * size + j] * normal[i];
      }
      image[i] = total;
    }
    const half = (dot(image, normal) + 1) / 2;
    for (let i = 0; i < size; i++) {
      image[i] -= half * normal[i];
      for (let j = 0; j <= i; j++) hessian[i * size + j] -= image[i] * normal[j] + normal[i] * image[j];
    }
  }
}

/** F to second order in a step. */
export function expand(networks: Networks, state: State): Expansion {
  const { layout, x, alpha } = state;
  const plan = planOf(networks, layout);
  const { size, rows, energies } = plan;
  const [gradient, hessian] = [new Float64Array(size), new Float64Array(size * size)];
  for (let i = 0; i < size; i++) hessian[i * size + i] = 1;
  for (const [s, { groups, teachers, multiplicity }] of layout.sectors.entries()) {
    for (let i = teachers; i < groups.length; i++) gradient[rows[s][i] + i] = -Math.sqrt(multiplicity / 2);
  }

  // The Lagrange multiplier of a group's length is ∂F/∂ ln Q_ii.
  const multipliers = layout.groups.map((_, g) => -unitsOf(layout, g) / 2);
  const [places, slopes] = [new Int32Array(size), new Float64Array(size)];
  for (let e = 0; e < x.length; e++) {
    const energy = energies[e];
    if (!energy) continue;
    const weight = alpha * networks.K * energy.weight;
    const force = weight * energy.kernel[1](x[e]);
    const stiffness = weight * energy.kernel[2](x[e]);
    multipliers[layout.entries[e].g] += (force * x[e]) / 2;
    multipliers[layout.entries[e].h] += (force * x[e]) / 2;
    const count = slopesOf(state, plan, e, places, slopes);
    for (let i = 0; i < count; i++) {
      gradient[places[i]] += force * slopes[i];
      const row = places[i] * size;
      const lead = stiffness * slopes[i];
      for (let j = 0; j <= i; j++) hessian[row + places[j]] += lead * slopes[j];
    }
  }
  const normals: Float64Array[] = [];
  for (let e = 0; e < x.length; e++) {
    const { g, relation } = layout.entries[e];
    if (relation !== "self" || !isStudent(layout.groups[g])) continue;
    const normal = new Float64Array(size);
    for (let i = slopesOf(state, plan, e, places, slopes) - 1; i >= 0; i--) {
      normal[places[i]] = slopes[i];
      gradient[places[i]] -= multipliers[g] * slopes[i];
    }
    normals.push(normal);
  }
  addBending(layout, plan, gradient, hessian);
  const expansion = { size, gradient, hessian };
  project(expansion, normals);
  return expansion;
}
