import { leastBy, linspace } from "../../lib/arrays.js";
import { ComputationError } from "../../lib/errors.js";
import { findRoot } from "../../lib/roots.js";
import { findNearRoot } from "../../lib/secant.js";
import type { Kernel } from "./kernel.js";
import { type Coordinates, type SiteState, siteState } from "./state.js";

/** A bracket for m ends just outside the valid states, where the force is known to point inward. */
const OUTSIDE = 1 + 1e-7;
/** A relative change of u that is only rounding. */
const SETTLED = 1e-14;
/** The wells in m lie between about −1 and 1, and are wider than the step between these probes, which avoid the walls. */
const WELLS = { probes: 13, reach: 1.2, inset: 0.95 };
/** The search for a fold of R = S: even steps in m, from where αk' is too small to move it to where it has saturated. */
const SCAN = { steps: 40, from: 1e-6, to: 1e12, tolerance: 1e-6 };

/** At fixed Δ and m = 1 − μ: the C that minimizes the free energy, and there u ∂F/∂m. `guess` is for u. */
function balance(kernel: Kernel, K: number, alpha: number, Delta: number, mu: number, guess = 0) {
  const gap = 1 - Delta;
  const deficit = mu * (2 - mu);
  const room = (K - 1) * gap * (1 + Delta) + deficit;
  if (room <= 0) return { C: 0, u: 0, v: 0, force: 1 - mu };
  // ∂F/∂C = 0 is 1/u − 1/v = αK k'(C). With u + (K − 1) v = room and k'(C) held, that is a quadratic in u.
  const update = (u: number): number => {
    const load = alpha * K * kernel.slope((u - deficit) / (K - 1)) * room;
    const root = Math.sqrt((load + K) ** 2 - 4 * load);
    return room * Math.min(1, load + K > 0 ? 2 / (load + K + root) : (load + K - root) / (2 * load));
  };
  const first = update(guess);
  let u = update(first);
  if (Math.abs(u - first) > SETTLED * u) {
    // Where k' rises, the updates alternate around the root. Elsewhere it lies beyond the second one.
    const miss = (trial: number): number => update(trial) - trial;
    const [atFirst, atSecond] = [u - first, miss(u)];
    const tolerance = (SETTLED / 10) * Math.min(u, first);
    u =
      atFirst * atSecond <= 0
        ? findNearRoot(miss, first, u, tolerance, atFirst, atSecond)
        : findNearRoot(miss, u > first ? room : 0, u, tolerance, undefined, atSecond);
  }
  const C = (u - deficit) / (K - 1);
  const v = (room - u) / (K - 1);
  const S = (gap - mu) / K;
  const tilt = Delta === 0 ? 0 : Delta * kernel.meanCurvature(S, S + Delta);
  const pull = alpha * u * (K * (C - S) * kernel.meanCurvature(S, C) - tilt);
  return { C, u, v, force: pull + (v > 0 ? u / v : 1 - alpha * K * u * kernel.slope(C)) - mu };
}

/** The state with R = S. */
export function unspecializedPoint(kernel: Kernel, K: number, alpha: number): Coordinates {
  let latest = balance(kernel, K, alpha, 0, 0);
  const force = (mu: number): number => {
    latest = balance(kernel, K, alpha, 0, mu, latest.u);
    return latest.force;
  };
  const atZero = latest.force;
  // The force at μ = 0 is the first step of the iteration μ ← μ + force, which tends to overshoot.
  const step = atZero > 0 && atZero < 1 ? force(atZero) : 0;
  const mu =
    step < 0
      ? findNearRoot(force, 0, atZero, 0, atZero, step)
      : findNearRoot(force, 0, atZero > 0 ? 1 : 1 - Math.sqrt(K) * OUTSIDE, 0, atZero);
  const { C, u, v } = balance(kernel, K, alpha, 0, mu, latest.u);
  const point = { Delta: 0, gap: 1, m: 1 - mu, mu, C, u, v };
  if (mu > 0.5) {
    // At small α, m and C are of order α. The stationarity conditions give them to full relative accuracy.
    point.m = alpha * K * u * kernel.slope((1 - mu) / K);
    point.C = point.m ** 2 / K - alpha * kernel.slope(C) * u * v;
  }
  return point;
}

/** The lowest free energy at a fixed Δ = R − S. An activation that is not monotonic can have several minima in m. */
export function relax(kernel: Kernel, K: number, alpha: number, Delta: number): SiteState {
  const force = (mu: number): number => balance(kernel, K, alpha, Delta, mu).force;
  const largest = Math.sqrt(K - (K - 1) * Delta * Delta) * OUTSIDE;
  const inner = linspace(-1, 1, WELLS.probes).map((share) => share * Math.min(WELLS.reach, WELLS.inset * largest));
  const grid = [-largest, ...inner, largest].map((m) => 1 - m);
  const rising = grid.map((mu, i) => i === grid.length - 1 || (i > 0 && force(mu) > 0));
  const minima = grid.flatMap((end, i) => {
    if (!rising[i] || rising[i - 1]) return [];
    const mu = findNearRoot(force, grid[i - 1], end);
    const { C, u, v } = balance(kernel, K, alpha, Delta, mu);
    return [siteState(kernel, K, alpha, { Delta, gap: 1 - Delta, m: 1 - mu, mu, C, u, v })];
  });
  return leastBy(minima, ({ freeEnergy }) => freeEnergy);
}

/** Refuses a kernel whose unspecialized branch folds back, so that one α has several states with R = S. */
export function checkSinglePlateau(kernel: Kernel, K: number): void {
  // A fold needs k'(S)/S to grow somewhere, and S is at most 1/√K.
  const edge = 1 / Math.sqrt(K);
  if (edge * kernel.curvature(edge) < kernel.slope(edge)) return;
  const [least, most] = [SCAN.from / (K * kernel.slope(1)), SCAN.to / kernel.linear];
  const last = unspecializedPoint(kernel, K, most).m;
  let previous = 0;
  for (let i = 1; i < SCAN.steps; i++) {
    const force = (log: number): number => balance(kernel, K, Math.exp(log), 0, 1 - (last * i) / SCAN.steps).force;
    const [from, to] = [Math.log(least), Math.log(most)];
    const alpha = force(to) < 0 ? Math.exp(findRoot(force, from, to, SCAN.tolerance)) : 0;
    if (alpha <= previous) {
      throw new ComputationError(
        `At K = ${K} this activation has several unspecialized states at one α, because its linear part is weak. The solver follows one, so it cannot give the whole diagram. A larger K has no such fold.`,
      );
    }
    previous = alpha;
  }
}
