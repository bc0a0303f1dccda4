import { ComputationError } from "./errors.js";

/** The search for a root at exactly 0 ends at a bracket this narrow. */
const NARROWEST = 1e-300;

/**
 * A root of `f` between `a` and `b`, where it changes sign, to rounding or to the absolute `tolerance`.
 * Chandrupatla's method: inverse quadratic interpolation where that is safe, and bisection elsewhere.
 *
 * @example findRoot(Math.cos, 0, 2) // π/2
 */
export function findRoot(f: (x: number) => number, a: number, b: number, tolerance = 0): number {
  let [fa, fb] = [f(a), f(b)];
  if (fa === 0) return a;
  if (fb === 0) return b;
  if (!(Math.sign(fa) * Math.sign(fb) < 0)) throw new ComputationError(`No sign change between ${a} and ${b}.`);
  let [c, fc, fraction] = [a, fa, 0.5];
  for (;;) {
    const x = a + fraction * (b - a);
    const fx = f(x);
    if (Number.isNaN(fx)) throw new ComputationError(`The function has no value at ${x}, inside the bracket.`);
    if (Math.sign(fx) === Math.sign(fa)) [c, fc] = [a, fa];
    else [c, fc, b, fb] = [b, fb, a, fa];
    [a, fa] = [x, fx];
    const best = Math.abs(fa) < Math.abs(fb) ? a : b;
    const margin = (Number.EPSILON * Math.abs(best) + tolerance + NARROWEST) / Math.abs(b - a);
    if (fx === 0 || margin > 0.5) return best;
    const xi = (a - b) / (c - b);
    const phi = (fa - fb) / (fc - fb);
    fraction =
      phi ** 2 < xi && (1 - phi) ** 2 < 1 - xi
        ? ((fa / (fb - fa)) * fc) / (fb - fc) + (((((c - a) / (b - a)) * fa) / (fc - fa)) * fb) / (fc - fb)
        : 0.5;
    fraction = Math.min(1 - margin, Math.max(margin, fraction));
  }
}

/** The minimum of a unimodal `f` between `a` and `b`, by golden section, to the absolute `tolerance`. */
export function findMinimum(f: (x: number) => number, a: number, b: number, tolerance: number): number {
  const ratio = (Math.sqrt(5) - 1) / 2;
  let [left, right] = [b - ratio * (b - a), a + ratio * (b - a)];
  let [fLeft, fRight] = [f(left), f(right)];
  while (b - a > tolerance && left < right) {
    if (fLeft < fRight) {
      [b, right, fRight] = [right, left, fLeft];
      left = b - ratio * (b - a);
      fLeft = f(left);
    } else {
      [a, left, fLeft] = [left, right, fRight];
      right = a + ratio * (b - a);
      fRight = f(right);
    }
  }
  return (a + b) / 2;
}
