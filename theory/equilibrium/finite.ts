import { lastOf, linspace } from "../../lib/arrays.js";
import { follow, type Point } from "../../lib/continuation.js";
import { ComputationError } from "../../lib/errors.js";
import { formatNumber } from "../../lib/format.js";
import type { Solutions } from "./branches.js";
import { asymmetricModes } from "./hessian.js";
import type { Kernel } from "./kernel.js";
import { GRID, optionsFor, type Stationary, stretchesOf } from "./path.js";
import { checkSinglePlateau, unspecializedPoint } from "./relax.js";
import { type Coordinates, type SiteState, siteState } from "./state.js";

/** A stationary state with Δ = 1 − gap, m = 1 − μ and D = (k'(R) − k'(S))/Δ. */
interface SitePoint extends Point {
  Delta: number;
  gap: number;
  mu: number;
  C: number;
  v: number;
  D: number;
}

/** Newton's method converges within a few steps from a good guess, and a shorter step along the path gives a better one. */
const ITERATIONS = 10;
/** A solution farther than this in μ from its guess may lie on another branch. */
const LARGEST_CORRECTION = 0.03;
/** After a relative step this small, Newton's next one would be rounding. */
const CONVERGED = 1e-8;
/** The least width in Δ over which k'' is differenced for the Jacobian. */
const LEAST_WIDTH = 1e-6;
/** Below this, v = 1 − C − Δ² has lost digits, and 1/(αD) has more. */
const SMALL_V = 1e-3;

/**
 * Newton's method for the stationary state with R > S (`side` 1) or R < S (−1) at x, from the line through `a` and `b`.
 * ∂F/∂Δ = 0 gives 1/α = vD. With P = K k'(C) + D, the other two conditions are then free of α:
 * uP = vD and mP = K k'(S) + ΔD.
 */
function solve(kernel: Kernel, K: number, side: number, x: number, a: SitePoint, b: SitePoint): SitePoint | undefined {
  const Delta = side > 0 ? -Math.expm1(-x) : -x;
  const gap = side > 0 ? Math.exp(-x) : 1 + x;
  // μ and C vanish with the gap, so their ratios to it are what is interpolated.
  const share = a.gap === b.gap ? 0 : (gap - a.gap) / (b.gap - a.gap);
  const guess = gap * (((1 - share) * a.mu) / a.gap + (share * b.mu) / b.gap);
  let mu = guess;
  let C = gap * (((1 - share) * a.C) / a.gap + (share * b.C) / b.gap);
  const width = Math.abs(Delta) < LEAST_WIDTH ? LEAST_WIDTH : Delta;
  for (let iteration = 0; iteration < ITERATIONS; iteration++) {
    const S = (gap - mu) / K;
    if (!(gap >= S && S + Delta > -1 && Math.abs(C) < 1 && Math.abs(mu - guess) < LARGEST_CORRECTION)) return undefined;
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
    if (Math.abs(stepMu) + K * Math.abs(stepC) > CONVERGED * (Math.abs(mu) + K * Math.abs(C) + gap / K)) continue;
    const newD = D + dD * stepMu;
    const newV = v - stepC;
    return { x, lambda: newV * (newV > 0 ? newD : Math.abs(newD)), Delta, gap, mu, C, v: newV, D: newD };
  }
  return undefined;
}

function stationaryStates(kernel: Kernel, K: number, side: number): Required<Stationary<SitePoint, SiteState>> {
  function coordinates({ Delta, gap, mu, C, D, v: direct }: SitePoint, alpha: number): Coordinates {
    // As α → ∞ either v or D vanishes. The one that does not still has its digits.
    const v = direct > SMALL_V ? direct : 1 / (alpha * D);
    return { Delta, gap, m: 1 - mu, mu, C, u: 1 / (alpha * K * kernel.slope(C) + 1 / v), v };
  }
  return {
    solve: (x, a, b) => solve(kernel, K, side, x, a, b),
    isLast: ({ v }) => !(v > 0),
    state: (point, alpha) => siteState(kernel, K, alpha, coordinates(point, alpha)),
    asymmetricModes: (point, alpha) => asymmetricModes(kernel, K, alpha, coordinates(point, alpha)),
    lost({ Delta }) {
      throw new ComputationError(
        `At K = ${K} the branch turns back at R − S = ${Delta.toPrecision(4)}, and cannot be followed in R − S. This happens when the activation's linear part is weak and K is small.`,
      );
    },
  };
}

/** The path with R < S, from its `junction` with R = S. */
function negativePath(kernel: Kernel, K: number, junction: SitePoint) {
  const notes = [];
  if (linspace(-1, 0, 9).some((c) => kernel.slope(c) < -kernel.rounding * kernel.plateau)) {
    notes.push("This activation is not monotonic. It may have metastable states with R + (K − 1)S ≈ −1, not listed.");
  }
  // At K = 2, R < S is the state R > S with the students renamed.
  if (K === 2) return { stretches: [], notes };
  const [stationary, options] = [stationaryStates(kernel, K, -1), optionsFor(kernel)];
  const points = follow(stationary, junction, GRID, options);
  const { lambda } = lastOf(points);
  if (lambda > 0) {
    notes.push(
      `At K = ${K} the branch with R < S is listed only as far as α = ${formatNumber(1 / lambda)}, where it turns back in R − S.`,
    );
  }
  return { stretches: stretchesOf(stationary, points, options), notes };
}

/** The stationary states at finite K, followed from the perfect student down through R = S. */
export function finiteSolutions(kernel: Kernel, K: number): Solutions<SiteState> {
  const unspecialized: Solutions<SiteState>["unspecialized"] = (alpha, stable) => {
    const point = unspecializedPoint(kernel, K, alpha);
    // At the junction all (K − 1)² changes of R whose rows and columns sum to 0 turn unstable. One is site-symmetric.
    const unstableModes = stable ? 0 : Math.max((K - 1) ** 2, 1 + (asymmetricModes(kernel, K, alpha, point) ?? 0));
    return Object.assign(siteState(kernel, K, alpha, point), { unstableModes });
  };
  if (kernel.plateau === 0) return { unspecialized, positive: [] };
  checkSinglePlateau(kernel, K);
  // The free energy has a term in Δ³ k'''(S) (K − 2), so the transition is first order unless k is quadratic.
  const [stationary, options] = [stationaryStates(kernel, K, 1), optionsFor(kernel, K > 2 && !kernel.quadratic)];
  const [end, ...inward] = GRID.toReversed();
  const perfect = { x: end, lambda: 0, Delta: 1, gap: 1, mu: 0, C: 0, v: 0, D: 0 };
  const start = stationary.solve(end, perfect, perfect) ?? stationary.lost(perfect);
  const points = follow(stationary, start, inward, options).reverse();
  if (points[0].x > 0) stationary.lost(points[0]);
  return {
    unspecialized,
    positive: stretchesOf(stationary, points, options),
    negative: () => negativePath(kernel, K, points[0]),
    mirrored: kernel.quadratic,
  };
}
