import { clamp, tabulate } from "../../../lib/arrays.js";
import { gaussLegendre, normalLattice, normalPanels, type Rule } from "../../../lib/quadrature.js";
import type { Fields } from "../activation.js";
import type { Resolution } from "./resolution.js";
import type { Shape } from "./shape.js";

/** Each field as α u + β v + a residual, where the standard normal u and v span the fields x_i and x_k. */
export interface Plane {
  alpha: number[];
  beta: number[];
  /** The covariance of two residuals. */
  residual(a: number, b: number): number;
  /** Whether x_i and x_k are parallel, so that there is no v. */
  flat: boolean;
}

/** u and v lie along the sum and the difference of the two fields, so that neither field is constant along u. */
export function planeOf({ size, sigma }: Fields, i: number, k: number): Plane {
  const unit = (m: number): number[] => {
    const deviation = Math.sqrt(sigma[m * size + m]);
    return tabulate(size, (a) => (deviation > 0 ? sigma[m * size + a] / deviation : 0));
  };
  const [live, other] = sigma[i * size + i] > 0 ? [i, sigma[k * size + k] > 0 ? k : i] : [k, k];
  const [first, second] = [unit(live), unit(other)];
  const rho = first[other] / Math.sqrt(sigma[other * size + other]) || 0;
  const sign = rho < -0.6 ? -1 : 1;
  const flat = !(1 - sign * rho > 1e-14 && live !== other);
  const alpha = first.map((part, a) => (part + sign * second[a]) / Math.sqrt(2 + 2 * sign * rho));
  const beta = first.map((part, a) => {
    // An error in Σ is magnified when the two fields are nearly parallel.
    const room = Math.sqrt(Math.max(0, 1.001 * sigma[a * size + a] - alpha[a] ** 2));
    return flat ? 0 : clamp((part - sign * second[a]) / Math.sqrt(2 - 2 * sign * rho), -room, room);
  });
  const residual = (a: number, b: number): number =>
    a === i || a === k || b === i || b === k ? 0 : sigma[a * size + b] - alpha[a] * alpha[b] - beta[a] * beta[b];
  return { alpha, beta, residual, flat };
}

const BASE = gaussLegendre(4);
const FINE = gaussLegendre(6);
const POINT: Rule = { nodes: [0], weights: [1] };

/** The rule over v, and over u at each v. They are cut wherever a field with little residual crosses a break of its g. */
export function planeRules(
  { alpha, beta, residual, flat }: Plane,
  shapes: readonly Shape[],
  { band, span, deviation }: Resolution,
): { outer: Rule; inner(v: number): Rule } {
  const chord = (v: number): number => Math.sqrt(Math.max(0, span * span - v * v));
  if (shapes.every(({ breaks }) => breaks.every(({ at }) => Math.abs(at) > span * deviation))) {
    const step = (2 * Math.PI) / Math.max(6 + 1.65 * band, 3 * band - 2) / (flat ? 1.3 : 1);
    return { outer: flat ? POINT : normalLattice(span, step), inner: (v) => normalLattice(chord(v), step) };
  }
  // The lines α u + β v = at. A residual rounds a kink off, so that it needs a panel on either side.
  const lines = shapes.flatMap(({ breaks }, a) => {
    const spread = Math.sqrt(Math.max(0, residual(a, a)));
    if (spread > 0.5 * Math.hypot(alpha[a], beta[a])) return [];
    return breaks.flatMap(({ at, jump, bendJump }) =>
      ((jump ? spread > 1e-6 : bendJump && spread > 3e-3) ? [-3, 0, 3] : [0]).map((offset) => ({
        a,
        at: at + offset * spread,
        exact: spread === 0,
      })),
    );
  });
  const exact = lines.filter((line) => line.exact);
  const crossings = exact.flatMap(({ a, at }, n) =>
    exact
      .slice(0, n)
      .map(({ a: b, at: to }) => (alpha[a] * to - alpha[b] * at) / (alpha[a] * beta[b] - alpha[b] * beta[a])),
  );
  const level = lines.filter(({ a }) => Math.abs(alpha[a]) < 0.25 * Math.abs(beta[a])).map(({ a, at }) => at / beta[a]);
  const width = Math.min(1.3, 7 / band);
  const mesh = tabulate(2 * Math.ceil(span / width) + 1, (j) => (j - Math.ceil(span / width)) * width);
  // Beside a break, g' may vary faster than the smooth rest shows, as that of x/(1 + |x|) does.
  const steep = shapes.flatMap(({ breaks, edges }, a) =>
    edges
      .filter(
        (edge) =>
          residual(a, a) === 0 && breaks.some(({ at }) => at !== edge && Math.abs(at - edge) < 0.5 * width * deviation),
      )
      .map((at) => ({ a, at })),
  );
  const rule = (cuts: number[]): Rule => normalPanels(flat ? FINE : BASE, span, span, [...mesh, ...cuts]);
  return {
    outer: flat ? POINT : rule([...crossings, ...level, -width / 4, width / 4]),
    inner: (v) => rule([...lines, ...steep].map(({ a, at }) => (at - beta[a] * v) / alpha[a])),
  };
}
