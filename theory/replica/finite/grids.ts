// The sizes of the grids on which `output-density.ts` integrates. Each follows from a Gaussian bound on what is left out.

import { highest, lowest, sum } from "../../../lib/arrays.js";
import { ComputationError } from "../../../lib/errors.js";
import type { Orbit } from "./lattice.js";
import { profileOf, type Shape } from "./unit.js";

/** K Gaussian fields whose means are among `means`, with the variance v across (1, …, 1) and ρv along it. */
export interface Fields {
  K: number;
  shape: Shape;
  means: number[];
  v: number;
  rho: number;
}

/** What is added to the output: a normal variable of variance `blur`, of which `undone` is taken back to high order. */
export interface Blur {
  blur: number;
  undone: number;
}

/** Grids leave out what lies beyond this many deviations: `output` in the output and its frequency s, `fields` elsewhere. */
export interface Reach {
  output: number;
  fields: number;
}

export interface Grids {
  /** The mean of ∂σ/∂ℓ, where ℓ = Σ z_i/√K. */
  slope: number;
  /** The deviation of the blurred output, at its widest. */
  width: number;
  /** The density repeats after `period` steps of the output, and is made of `size` frequencies. */
  period: number;
  size: number;
  /** The shared mode is taken at η = k·`step`, for k from −n to n. */
  n: number;
  step: number;
  /** The highest frequency in z, and its range. */
  frequency: number;
  span: number;
}

/** Taking back a blur multiplies its tails by a polynomial, which moves them out by about this many deviations. */
const UNDOING = 1;
/** The frequencies that a bend needs, in units of its sharpness, for each deviation of reach. */
const BEND = 1.3;
/** The fields at which g has its extreme slopes are rare or short, so the grids need only this share of them. */
const FADING = 0.75;
/** The work for one unit's factor: several times that of ReLU at β = 100. */
const MOST_WORK = 5e6;
/** The kernel takes frequencies four at a time. */
const BLOCK = 4;

export function gridsFor(
  fields: Fields,
  orbits: Orbit[],
  { blur, undone }: Blur,
  spacing: number,
  reach: Reach,
): Grids {
  const { K, shape, means, v, rho } = fields;
  const profiles = means.map((a) => profileOf(shape, a, Math.sqrt(v), reach.fields));
  let [slope, variance, mass] = [0, 0, 0];
  for (const { units, weight } of orbits) {
    const own = sum(units.map((j) => profiles[j].slope)) / K;
    const apart = sum(units.map((j) => profiles[j].slope ** 2 + profiles[j].nonlinear)) / K;
    variance = Math.max(variance, apart - (1 - rho) * own ** 2);
    slope += weight * own;
    mass += weight;
  }
  slope /= mass;
  const extreme = (highest(profiles.map((profile) => profile.extreme)) * Math.max(1, rho)) / Math.sqrt(K);
  const slopes = profiles.flatMap((profile) => profile.slopes);
  const strays = (from: number): number => Math.max(highest(slopes) - from, from - lowest(slopes));

  const far = reach.output + (undone > 0 ? UNDOING : 0);
  const window = 2 * Math.sqrt(far ** 2 * blur + reach.output ** 2 * variance + extreme ** 2);
  const period = Math.ceil(window / spacing);
  const size = BLOCK * Math.ceil(((far / Math.sqrt(blur)) * period * spacing) / (2 * Math.PI * BLOCK));

  const T = reach.fields;
  const narrowing = Math.max(0, 1 - rho);
  const step = (2 * Math.PI) / (T * Math.sqrt(1 + (Math.max(0, rho - 1) * strays(0) ** 2) / blur));
  // A jump has no highest frequency, so there the range is that of the shared mode's own weight.
  const range = shape.hasJumps
    ? T * Math.sqrt(Math.max(1, 1 / rho) + (narrowing * slope ** 2) / blur)
    : T * Math.sqrt(1 + (narrowing * (FADING * strays(slope)) ** 2) / blur);
  const n = K === 1 ? 0 : Math.round(range / step);
  const ofOutput = (T * strays(narrowing * slope)) / Math.sqrt(K * blur);
  const ofBends = T * BEND * shape.sharpness * Math.sqrt(v);
  const frequency = Math.ceil(
    Math.hypot(reach.output + 1, FADING * ofOutput, ofBends) + FADING * range * Math.sqrt(narrowing / K),
  );
  if ((2 * n + 1) * size * frequency > MOST_WORK) {
    throw new ComputationError(
      shape.hasJumps
        ? "The replica integrals would take too long: a jump is too sharp at this beta and alpha. Raise beta, or lower alpha. For the limit β → 0, use equilibrium."
        : "The replica integrals would take too long: the activation is too steep or too large for this beta. Lower beta, or scale the activation down.",
    );
  }
  return {
    slope,
    width: Math.sqrt(blur + variance),
    period,
    size,
    n,
    step,
    frequency,
    span: Math.ceil(2 * reach.output + 0.5) / 2,
  };
}
