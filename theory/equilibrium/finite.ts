import { lastOf, linspace } from "../../lib/arrays.js";
import { ComputationError } from "../../lib/errors.js";
import { formatNumber } from "../../lib/format.js";
import type { Solutions } from "./branches.js";
import type { Kernel } from "./kernel.js";
import { GRID, type Knot, lastPassing, type Path } from "./path.js";
import { checkSinglePlateau, unspecializedState } from "./relax.js";
import { type SiteState, siteState } from "./state.js";

/** A stationary state with Δ = 1 − gap, m = 1 − μ and D = (k'(R) − k'(S))/Δ. */
interface Point extends Knot {
  Delta: number;
  gap: number;
  mu: number;
  C: number;
  v: number;
  D: number;
}

/** Δ and 1 − Δ at a value of the path's parameter. */
type Place = (x: number) => [Delta: number, gap: number];
const POSITIVE: Place = (x) => [-Math.expm1(-x), Math.exp(-x)];
const NEGATIVE: Place = (x) => [-x, 1 + x];

/**
 * Newton's method for the stationary state at a given Δ, from the line through `a` and `b`.
 * ∂F/∂Δ = 0 gives 1/α = vD. With P = K k'(C) + D, the other two conditions are then free of α:
 * uP = vD and mP = K k'(S) + ΔD.
 */
function solve(kernel: Kernel, K: number, place: Place, x: number, a: Point, b: Point): Point | undefined {
  const [Delta, gap] = place(x);
  // μ and C vanish with the gap, so their ratios to it are what is interpolated.
  const share = a.gap === b.gap ? 0 : (gap - a.gap) / (b.gap - a.gap);
  const guess = gap * (((1 - share) * a.mu) / a.gap + (share * b.mu) / b.gap);
  let mu = guess;
  let C = gap * (((1 - share) * a.C) / a.gap + (share * b.C) / b.gap);
  const width = Math.abs(Delta) < 1e-6 ? 1e-6 : Delta;
  for (let iteration = 0; iteration < 10; iteration++) {
    const S = (gap - mu) / K;
    if (!(gap >= S && S + Delta > -1 && Math.abs(C) < 1 && Math.abs(mu - guess) < 0.03)) return undefined;
    const D = kernel.meanCurvature(S, S + Delta);
    const curvatureS = kernel.curvature(S);
    const curvatureC = kernel.curvature(C);
    const dD = (curvatureS - kernel.curvature(S + width)) / (K * width);
    const P = K * kernel.slope(C) + D;
    const u = (K - 1) * C + mu * (2 - mu);
    const v = gap * (1 + Delta) - C;
    const first = mu * P - K * (C - S) * kernel.meanCurvature(S, C) - D * gap;
    const second = u * P - v * D;
    const j11 = P + (mu - gap) * dD - curvatureS;
    const j12 = (mu - 1) * K * curvatureC;
    const j21 = 2 * (1 - mu) * P + (u - v) * dD;
    const j22 = (K - 1) * P + u * K * curvatureC + D;
    const determinant = j11 * j22 - j12 * j21;
    if (!(determinant > 0)) return undefined;
    const stepMu = (j12 * second - j22 * first) / determinant;
    const stepC = (j21 * first - j11 * second) / determinant;
    mu += stepMu;
    C += stepC;
    if (Math.abs(stepMu) + K * Math.abs(stepC) > 1e-8 * (Math.abs(mu) + K * Math.abs(C) + gap / K)) continue;
    const [newD, newV] = [D + dD * stepMu, v - stepC];
    return { x, tau: newV * (newV > 0 ? newD : Math.abs(newD)), Delta, gap, mu, C, v: newV, D: newD };
  }
  return undefined;
}

function lost(K: number, { Delta }: Point): never {
  throw new ComputationError(
    `At K = ${K} the branch turns back at R − S = ${Delta.toPrecision(4)}, and cannot be followed in R − S. This happens when the activation's linear part is weak and K is small.`,
  );
}

/** Continues from `start` through `targets` until v ≤ 0 or the path turns back, shortening the steps as needed. */
function follow(kernel: Kernel, K: number, place: Place, start: Point, targets: readonly number[]): Point[] {
  const points = [start];
  let last = start;
  for (const target of targets) {
    for (let x = target; last.x !== target && last.v > 0; ) {
      const next = solve(kernel, K, place, x, points.at(-2) ?? last, last);
      if (next) {
        x = Math.abs(target - x) < 3 * Math.abs(x - last.x) ? target : x + 2 * (x - last.x);
        last = next;
        points.push(next);
      } else if (Math.abs(x - last.x) < (last.tau < 0 ? 1e-3 : 1e-9)) return points;
      else x = (x + last.x) / 2;
    }
  }
  return points;
}

function pathOf(kernel: Kernel, K: number, place: Place, knots: Point[]): Path<SiteState> {
  const at = (x: number): Point => {
    const i = lastPassing(knots, (knot) => knot.x <= x);
    return solve(kernel, K, place, x, knots[i], knots[i + 1]) ?? lost(K, knots[i]);
  };
  function state(x: number, alpha: number): SiteState {
    const { Delta, gap, mu, C, D, v: direct } = at(x);
    // As α → ∞ either v or D vanishes. The one that does not still has its digits.
    const v = direct > 1e-3 ? direct : 1 / (alpha * D);
    const u = 1 / (alpha * K * kernel.slope(C) + 1 / v);
    return siteState(kernel, K, alpha, { Delta, gap, m: 1 - mu, mu, C, u, v });
  }
  return { knots, tau: (x) => at(x).tau, state };
}

/** The stationary states at finite K, followed from the perfect student down through R = S. */
export function finiteSolutions(kernel: Kernel, K: number): Solutions<SiteState> {
  const unspecialized = (alpha: number): SiteState => unspecializedState(kernel, K, alpha);
  if (kernel.plateau === 0) return { unspecialized };
  checkSinglePlateau(kernel, K);
  const [end, ...inward] = GRID.toReversed();
  const perfect = { x: end, tau: 0, Delta: 1, gap: 1, mu: 0, C: 0, v: 0, D: 0 };
  const start = solve(kernel, K, POSITIVE, end, perfect, perfect) ?? lost(K, perfect);
  const knots = follow(kernel, K, POSITIVE, start, inward).reverse();
  if (knots[0].x > 0) lost(K, knots[0]);
  // The free energy has a term in Δ³ k'''(S) (K − 2), so the transition is first order unless k is quadratic.
  const cubic = kernel.curvature(0.5) - kernel.curvature(0) > kernel.noise * kernel.plateau;
  const positive = { ...pathOf(kernel, K, POSITIVE, knots), rises: K > 2 && cubic };
  const notes = [];
  if (linspace(-1, 0, 9).some((c) => kernel.slope(c) < -kernel.noise * kernel.plateau)) {
    notes.push("This activation is not monotonic. It may have metastable states with R + (K − 1)S ≈ −1, not listed.");
  }
  // At K = 2, R < S is the state R > S with the students renamed.
  if (K === 2) return { unspecialized, positive, notes };
  const outward = GRID.filter((x) => x > 1e-3);
  const below = follow(kernel, K, NEGATIVE, knots[0], outward);
  const { tau } = lastOf(below);
  if (tau > 0)
    notes.push(
      `At K = ${K} the branch with R < S is listed only as far as α = ${formatNumber(1 / tau)}, where it turns back in R − S.`,
    );
  return { unspecialized, positive, negative: pathOf(kernel, K, NEGATIVE, below), notes };
}
