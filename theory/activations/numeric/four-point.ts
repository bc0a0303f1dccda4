// Given x_i and x_k, ⟨g(z_a) g(z_b)⟩ = Σ_l ρ^l c_l(a) c_l(b), with ρ the correlation of the two residuals. Cut off at any
// length, this is still a product of one vector for each field, so the sum over a and b vanishes with the error.
// Whatever else is left out is small beside ⟨e²⟩, and fades out smoothly.
import { clamp } from "../../../lib/arrays.js";
import { lazy } from "../../../lib/cache.js";
import type { Averages, Fields } from "../activation.js";
import { Conditional } from "./conditional.js";
import { FADED, fade, smoothStep } from "./fade.js";
import { type Plane, planeOf } from "./plane.js";
import { visitPlane } from "./plane-rules.js";
import { Program, RAMP_ORDER } from "./program.js";
import { PARALLEL, type Resolution, resolutions } from "./resolution.js";
import type { Shape } from "./shape.js";
import { type Units, unitsOf } from "./units.js";

/** A power of a correlation below this ends a product, whatever the sizes of its later terms. */
const NEGLIGIBLE = 1e-17;

/** Whole nodes fade out so much later, since the errors of all at the rim have one sign. */
const RIM_MARGIN = 5;

const sharedProgram = lazy(() => new Program());

/** A field's product with an earlier one, or with itself. */
interface Coupling {
  other: Conditional;
  /** W ρ^l. */
  weight: number;
  rho: number;
  /** The linear term takes a correlation past ±1 as it is, which continues the sum smoothly. */
  excess: number;
  /** The share of the product of the ramps that is taken in closed form. */
  closed: number;
}

function closedShare(a: Conditional, b: Conditional, weight: number, rho: number, tolerance: number): number {
  if (Math.abs(rho) <= PARALLEL.from || !a.ramps.length || !b.ramps.length) return 0;
  // The terms beyond the ramps' polynomials add up to a few times the first of them.
  const l = RAMP_ORDER + 1;
  const size = (l * Math.abs(weight) * a.rampBound(l) * b.rampBound(l)) / tolerance;
  return fade(size) * smoothStep((Math.abs(rho) - PARALLEL.from) / (PARALLEL.to - PARALLEL.from));
}

function couple({ size, weights }: Fields, plane: Plane, fields: Conditional[], tolerance: number): Coupling[][] {
  return fields.map((field, a) => {
    const couplings: Coupling[] = [];
    for (let b = 0; b <= a; b++) {
      const other = fields[b];
      const weight = (b < a ? 2 : 1) * weights[a * size + b];
      if (weight === 0) continue;
      const unbounded = b < a ? plane.residual(a, b) / (field.spread * other.spread) : field.ownCorrelation;
      const rho = clamp(unbounded, -1, 1);
      const closed = closedShare(field, other, weight, rho, tolerance);
      couplings.push({ other, weight, rho, excess: weight * (unbounded - rho), closed });
    }
    return couplings;
  });
}

function addClosedForms(program: Program, field: Conditional, couplings: Coupling[]): void {
  for (const { other, weight, rho, closed } of couplings) {
    if (!closed) continue;
    for (const first of field.ramps)
      for (const second of other.ramps) {
        if (first === second && rho === 1) program.addRampSquare(closed * weight, first);
        else program.addRampProduct(closed * weight, rho, first, second);
      }
  }
}

/** Adds the lth terms of a field's products, less what their closed forms hold. Drops the products that have ended. */
function addTerms(program: Program, field: Conditional, couplings: Coupling[], l: number, tolerance: number): void {
  if (field.rampSize) {
    program.beginProduct(field.rampSlot);
    for (const { other, weight, closed } of couplings)
      if (closed && other.rampSize) program.term(-closed * weight, other.rampSlot);
    program.end();
  }
  // About l later terms are as large as the lth.
  const scale = ((l + 1) * field.size) / tolerance;
  let left = 0;
  program.beginProduct(field.slot);
  for (const coupling of couplings) {
    const { other, closed } = coupling;
    const weight = coupling.weight + (l === 1 ? coupling.excess : 0);
    const size = Math.abs(weight) * other.size * scale;
    const kept = size && closed + (1 - closed) * fade(size);
    if (kept) program.term(kept * weight, other.slot);
    coupling.weight *= coupling.rho;
    if (other.goesOn && (l === 0 || Math.abs(coupling.weight) > NEGLIGIBLE * tolerance)) couplings[left++] = coupling;
  }
  while (couplings.length > left) couplings.pop();
  program.end();
}

/** Writes the steps for Σ_ab W_ab ⟨g(z_a) g(z_b)⟩ at a node. */
function addSquaredError(
  program: Program,
  all: Fields,
  plane: Plane,
  { units, tolerance }: Units,
  resolution: Resolution,
): void {
  const { missed, accuracy } = resolution;
  // The first terms fade out together, since in them the ramps' closed forms cancel against the rest.
  const sizeAt = (l: number): number => (l <= RAMP_ORDER ? RIM_MARGIN : missed[l]) / accuracy;
  program.taper(sizeAt(0));
  const fields = units.map(
    (unit, a) =>
      new Conditional(program, unit, {
        alpha: plane.alpha[a],
        beta: plane.beta[a],
        residual: plane.residual(a, a),
        known: plane.exact && plane.isGate(a),
      }),
  );
  const couplings = couple(all, plane, fields, tolerance);
  for (let l = 0; sizeAt(l) > FADED && fields.some(({ goesOn }) => goesOn); l++) {
    if (l) program.taper(sizeAt(l));
    for (let a = 0; a < fields.length; a++) {
      const field = fields[a];
      if (l === 0) addClosedForms(program, field, couplings[a]);
      if (field.goesOn) {
        field.advance(l);
        addTerms(program, field, couplings[a], l, tolerance);
      }
    }
  }
}

/** Adds the nodes, with the weights g'(x_i) g'(x_k). */
function addNodes(
  program: Program,
  { means }: Fields,
  plane: Plane,
  { shapes }: Units,
  resolution: Resolution,
  i: number,
  k: number,
): void {
  const { alpha, beta } = plane;
  const { slope } = resolution.student.whole;
  const isGrowing = resolution.widening > 1;
  const isMirrored = resolution.odd && means.every((mean) => mean === 0);
  visitPlane(plane, shapes, resolution, isMirrored, (u, v, weight) => {
    const gated = weight * slope(alpha[i] * u + beta[i] * v + means[i]) * slope(alpha[k] * u + beta[k] * v + means[k]);
    if (gated) program.addNode(u, v, gated, isGrowing ? 1 : Math.abs(gated) * (1 + u * u + v * v));
  });
}

/** The η² term of any two activations: quadrature over (x_i, x_k), and Mehler's series for the other fields. */
export function numericFourPoint(student: Shape, teacher: Shape): Averages["fourPoint"] {
  const resolutionAt = resolutions(student, teacher);
  return (fields, out) => {
    const program = sharedProgram();
    const resolution = resolutionAt(fields);
    const units = unitsOf(fields, resolution);
    fields.pairs.forEach(([i, k], pair) => {
      const plane = planeOf(fields, i, k);
      program.clear();
      addSquaredError(program, fields, plane, units, resolution);
      addNodes(program, fields, plane, units, resolution, i, k);
      out[pair] = program.run();
    });
  };
}
