import { tabulate } from "../../lib/arrays.js";
import { cached } from "../../lib/cache.js";
import type { Activation } from "./activation.js";

// 256 cells of width 1/8 cover [−16, 16). Each holds polynomials of degree 7 for g and g′ in the position t ∈ [0, 1)
// within it, their coefficients interleaved. A cell of NaN, and the one after the last, send the kernel back to g itself.
const CELLS = 256;
const TERMS = 8;
const NODES = tabulate(TERMS, (j) => (1 - Math.cos((Math.PI * (j + 0.5)) / TERMS)) / 2);
const CHECKS = [1e-9, 0.15, 0.5, 0.85, 1 - 1e-9];
const TOLERANCE = { value: 1e-12, slope: 1e-9 };

/** The polynomial through f at the Chebyshev nodes, if it matches f at the `checks`. */
function fit(f: (t: number) => number, tolerance: number, checks: number[]): number[] | undefined {
  const c = NODES.map(f);
  const allowed = tolerance * Math.max(1, Math.abs(c[0]));
  // Newton's divided differences, then his form multiplied out.
  for (let order = 1; order < TERMS; order++) {
    for (let j = TERMS - 1; j >= order; j--) c[j] = (c[j] - c[j - 1]) / (NODES[j] - NODES[j - order]);
  }
  for (let node = TERMS - 2; node >= 0; node--) {
    for (let j = node; j < TERMS - 1; j++) c[j] -= NODES[node] * c[j + 1];
  }
  const matches = (t: number): boolean => Math.abs(c.reduceRight((total, term) => total * t + term) - f(t)) <= allowed;
  return checks.every(matches) ? c : undefined;
}

/** The kernel's table of an activation. */
export const activationTable = cached(16, (activation: Activation): Float64Array => {
  const table = new Float64Array(2 * TERMS * (CELLS + 1)).fill(Number.NaN);
  for (let cell = 0; cell < CELLS; cell++) {
    const x = (t: number): number => (cell - CELLS / 2 + t) / 8;
    const features = activation.features.map((at) => 8 * (at - x(0))).filter((t) => t > 0 && t < 1);
    const checks = [...CHECKS, ...features];
    const values = fit((t) => activation.value(x(t)), TOLERANCE.value, checks);
    const slopes = fit((t) => activation.slope(x(t)), TOLERANCE.slope, checks);
    if (!values || !slopes) continue;
    for (let j = 0; j < TERMS; j++) {
      table[2 * (TERMS * cell + j)] = values[j];
      table[2 * (TERMS * cell + j) + 1] = slopes[j];
    }
  }
  return table;
});
