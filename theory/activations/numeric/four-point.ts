// Given x_i and x_k, ⟨g(z_a) g(z_b)⟩ = Σ_l ρ^l c_l(a) c_l(b), with ρ the correlation of the two residuals. Cut off at any
// length, this is still a product of one vector for each field, so the sum over a and b vanishes with the error.
// Whatever else is left out is small beside ⟨e²⟩, and fades out smoothly.
import { lazy } from "../../../lib/cache.js";
import type { Averages, Fields } from "../activation.js";
import { Conditional } from "./conditional.js";
import { Couplings } from "./couplings.js";
import { FADED } from "./fade.js";
import { type Plane, planeOf } from "./plane.js";
import { nodesOf } from "./plane-rules.js";
import { Program, RAMP_ORDER } from "./program.js";
import { type Resolution, resolutions } from "./resolution.js";
import type { Shape } from "./shape.js";
import { type Units, unitsOf } from "./units.js";

/** Whole nodes fade out so much later, since the errors of all at the rim have one sign. */
const RIM_MARGIN = 5;

/** These keep their memory from one pair to the next. */
const shared = lazy(() => ({ program: new Program(), couplings: new Couplings() }));

/** Writes the steps for Σ_ab W_ab ⟨g(z_a) g(z_b)⟩ at a node. */
function addSquaredError(all: Fields, plane: Plane, { units, tolerance }: Units, resolution: Resolution): void {
  const { program, couplings } = shared();
  const { missed, partners, accuracy, terms } = resolution;
  // The first terms fade out together, since in them the ramps' closed forms cancel against the rest.
  program.taper(RIM_MARGIN / accuracy);
  const fields = units.map(
    (unit, a) =>
      new Conditional(program, unit, {
        alpha: plane.alpha[a],
        beta: plane.beta[a],
        residual: plane.residual(a, a),
        known: plane.exact && plane.isGate(a),
      }),
  );
  couplings.join(all, plane, fields, tolerance);
  couplings.addClosedForms(program);
  let correlation = 1;
  for (let j = 0, goesOn = true; goesOn && j < terms.length; j++) {
    const { l, count, gap } = terms[j];
    // Ramps that have no closed form count at their strongest correlation.
    const tail = Math.max(missed[l], partners[l] * partners[l] * correlation);
    // While the tail outweighs the whole sum, a node keeps all its terms or none.
    const size = l <= RAMP_ORDER ? RIM_MARGIN : Math.min(RIM_MARGIN, tail);
    if (!(size > FADED * accuracy)) break;
    if (l > RAMP_ORDER) program.taper(size / accuracy);
    goesOn = false;
    for (let a = 0; a < fields.length; a++) {
      if (!fields[a].goesOn) continue;
      fields[a].advance(l);
      couplings.addTerms(program, a, l, count, gap);
      goesOn ||= fields[a].goesOn;
    }
    for (let step = 0; step < gap; step++) correlation *= couplings.openCorrelation;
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
  const { count, u, v, weights } = nodesOf(plane, shapes, resolution, isMirrored);
  const peak = plane.flat ? 1 / Math.sqrt(2 * Math.PI) : 1 / (2 * Math.PI);
  for (let j = 0; j < count; j++) {
    const first = slope(alpha[i] * u[j] + beta[i] * v[j] + means[i]);
    const gate = first && first * slope(alpha[k] * u[j] + beta[k] * v[j] + means[k]);
    if (!gate) continue;
    const square = u[j] * u[j] + v[j] * v[j];
    const gated = gate * weights[j] * peak * Math.exp(-square / 2);
    program.addNode(u[j], v[j], gated, isGrowing ? 1 : Math.abs(gated) * (1 + square));
  }
}

/** The η² term of any two activations: quadrature over (x_i, x_k), and Mehler's series for the other fields. */
export function numericFourPoint(student: Shape, teacher: Shape): Averages["fourPoint"] {
  const resolutionAt = resolutions(student, teacher);
  return (fields, out) => {
    const { program } = shared();
    const usual = resolutionAt(fields);
    const units = unitsOf(fields, usual);
    const resolution = units.span === usual.span ? usual : { ...usual, span: units.span };
    fields.pairs.forEach(([i, k], pair) => {
      const plane = planeOf(fields, i, k);
      program.clear();
      addSquaredError(fields, plane, units, resolution);
      addNodes(program, fields, plane, units, resolution, i, k);
      out[pair] = program.run();
    });
  };
}
