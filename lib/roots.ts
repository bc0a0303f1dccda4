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

/**
 * The minimum of a costly, mostly smooth `f`, from three rising points of which the middle one is the lowest. Steps go to
 * the vertex of their parabola, or by a golden section where that fails to halve the bracket in three steps.
 */
export function refineMinimum(f: (x: number) => number, bracket: readonly number[], tolerance: number): number {
  const at = (x: number) => ({ x, y: f(x) });
  let [a, m, b] = bracket.map(at);
  for (const widths = [Infinity, Infinity, Infinity]; b.x - a.x > tolerance; widths.shift()) {
    widths.push(b.x - a.x);
    const [left, right] = [m.x - a.x, b.x - m.x];
    const [p, q] = [right * (a.y - m.y), left * (b.y - m.y)];
    const vertex = (p * right - q * left) / (2 * (p + q));
    const wider = right > left ? right : -left;
    let step = Number.isFinite(vertex) && b.x - a.x < widths[0] / 2 ? vertex : ((3 - Math.sqrt(5)) / 2) * wider;
    if (Math.abs(step) < tolerance / 3) step = (Math.sign(wider) * tolerance) / 3;
    const next = at(m.x + step);
    if (next.y < m.y) [a, m, b] = step > 0 ? [m, next, b] : [a, next, m];
    else [a, b] = step > 0 ? [a, next] : [next, b];
  }
  return m.x;
}
