import { follow, type Point } from "../../lib/continuation.js";
import { findNearRoot } from "../../lib/secant.js";
import { type Diagram, diagramOf, type Solutions, type Thermodynamics } from "../equilibrium/branches.js";
import { hasCubicTerm, type Kernel } from "../equilibrium/kernel.js";
import { GRID, optionsFor, PERFECT, type Stationary, type Stretch, stretchesOf } from "../equilibrium/path.js";
import { type Replicon, repliconOf } from "./replicon.js";
import { freeEnergyOf, type Temperature, type Terms, temperatureOf } from "./terms.js";

/** Δ = R − S, δ = q − p, Ŝ = KS, p̂ = Kp and C̃ = K(1 + Ĉ − δ − p̂). */
export interface ReplicaPoint {
  Delta: number;
  delta: number;
  SHat: number;
  pHat: number;
  CTilde: number;
}

export interface Saddle extends ReplicaPoint, Thermodynamics, Replicon {
  trainingError: number;
}

/** δ is sought between Δ² and Δ. At low temperature δ = Δ is nearly a second root, so the bracket nears it in steps. */
const PROBES = [0, 0.5, 0.99, 1 - 1e-4, 1 - 1e-6, 1 - 1e-8, 1];

/** A saddle with Δ = 1 − gap and D = h'(Δ)/Δ. */
interface SaddlePoint extends Point, Terms {
  Delta: number;
  gap: number;
  /** δ = Δ² + share·Δ(1 − Δ). */
  share: number;
  epsilon: number;
  B: number;
  D: number;
}

/** A replicon this near to 1 may be on either side by rounding, also in a numerical kernel. */
const ROUNDING = 1e-9;

/**
 * At β = ∞ the path ends at α = 1, where P = KN examples fix the weights. Beyond it the student is the teacher, and its
 * replicon is the limit from finite β.
 */
const TEACHER: Stretch<Saddle> = {
  ...{ kind: "minimum", from: 1, to: Number.POSITIVE_INFINITY, start: PERFECT },
  at: (alpha) => ({
    ...{ Delta: 1, delta: 1, SHat: 0, pHat: 0, CTilde: 0, epsilon: 0, trainingError: 0 },
    ...{ freeEnergy: Number.NEGATIVE_INFINITY, ...repliconOf(1 / alpha, ROUNDING), unstableModes: 0 },
  }),
};

/** ∂f/∂Δ = 0 gives αβ D (1 − δ) = B, and ∂f/∂δ = 0 is then βA h'(δ)(1 − δ) = (δ − Δ²) DB. */
function solve(
  kernel: Kernel,
  { offset, weight, coupling }: Temperature,
  x: number,
  neighbours: SaddlePoint[] = [],
): SaddlePoint {
  const [Delta, gap] = [-Math.expm1(-x), Math.exp(-x)];
  const [D, epsilon] = [kernel.meanCurvature(0, Delta), kernel.drop(gap)];
  const trial = (share: number): SaddlePoint => {
    const excess = share * Delta * gap;
    const rest = gap * (1 + Delta * (1 - share));
    const H = kernel.drop(rest);
    const B = offset + weight * H;
    const lambda = offset === 0 && x >= PERFECT ? 1 : (coupling * D * rest) / B;
    return {
      x,
      lambda,
      share,
      Delta,
      gap,
      epsilon,
      D,
      excess,
      rest,
      delta: Delta * Delta + excess,
      H,
      A: 2 * epsilon - H,
      B,
    };
  };
  const force = (share: number): number => {
    const { delta, rest, excess, A, B } = trial(share);
    return weight * A * delta * kernel.meanCurvature(0, delta) * rest - excess * D * B;
  };
  if (neighbours.length) {
    const [low, high] = [
      Math.min(neighbours[0].share, neighbours[1].share),
      Math.max(neighbours[0].share, neighbours[1].share),
    ];
    const [atLow, atHigh] = [force(low), force(high)];
    if (atLow > 0 && atHigh < 0) return trial(findNearRoot(force, low, high, 0, atLow, atHigh));
  }
  const past = PROBES.findIndex((share) => force(share) <= 0);
  return trial(past > 0 ? findNearRoot(force, PROBES[past - 1], PROBES[past]) : past === 0 ? 0 : 1);
}

/**
 * Where only some units change their Δ_i and δ_i, the means A and B stay. f must then be maximal in δ_i, and after
 * that minimal in Δ_i. Changes that mix two units are stable on this path, since h'(Δ)/Δ ≥ h''(0) for Δ > 0.
 */
function asymmetricModes(kernel: Kernel, { weight }: Temperature, point: SaddlePoint): number | undefined {
  const { Delta, delta, rest, excess, A, B, D } = point;
  // −(1 − δ)² ∂²f/∂δ_i², and ½ (1 − δ) d²f/dΔ_i² along that maximum.
  const inner = 1 + (2 * excess) / rest - (weight * A * rest * kernel.curvature(delta)) / (B * D);
  const outer = 1 - kernel.curvature(Delta) / D + (2 * Delta * Delta) / (rest * inner);
  if (!(Math.min(Math.abs(inner), Math.abs(outer)) > kernel.rounding)) return undefined;
  return inner > 0 && outer > 0 ? 0 : Number.POSITIVE_INFINITY;
}

/** κ⟨X ⊗ X⟩ across the units: α (β(1 − δ)/B)² (A h''(δ) + h'(δ)²). In the limit β → 0 at a fixed αβ it vanishes. */
function replicon(kernel: Kernel, { weight, coupling }: Temperature, point: SaddlePoint, alpha: number): number {
  const { delta, rest, A, B } = point;
  if (kernel.plateau === 0) return 0;
  if (rest === 0 || B === 0) return weight && 1 / alpha;
  const slope = delta * kernel.meanCurvature(0, delta);
  return alpha * coupling * weight * (rest / B) ** 2 * (A * kernel.meanCurvature(delta, delta) + slope ** 2);
}

/** The replica-symmetric saddles with Δ ≥ 0. */
export function replicaSolutions(kernel: Kernel, beta: number): Solutions<Saddle> {
  const temperature = temperatureOf(beta);
  const zeroTemperature = !Number.isFinite(beta);
  const stationary: Stationary<SaddlePoint, Saddle> = {
    solve: (x, a, b) => solve(kernel, temperature, x, x < b.x ? [a, b] : []),
    asymmetricModes: (point) => asymmetricModes(kernel, temperature, point),
    state(point, alpha) {
      const { Delta, gap, delta, rest, epsilon, H, A, B } = point;
      const CTilde = B / (alpha * temperature.coupling * kernel.linear);
      const trainingError = zeroTemperature ? 0 : (A / B + H) / (2 * B);
      const freeEnergy = freeEnergyOf(temperature, alpha, point);
      const verdict = repliconOf(replicon(kernel, temperature, point, alpha), ROUNDING);
      return { Delta, delta, SHat: gap, pHat: rest, CTilde, epsilon, trainingError, freeEnergy, ...verdict };
    },
  };
  const plateau = solve(kernel, temperature, 0);
  const unspecialized: Solutions<Saddle>["unspecialized"] = (alpha, stable) =>
    Object.assign(stationary.state(plateau, alpha), { unstableModes: stable ? 0 : Number.POSITIVE_INFINITY });
  if (kernel.plateau === 0) return { unspecialized, positive: [] };
  const options = optionsFor(kernel, !zeroTemperature && hasCubicTerm(kernel));
  const positive = stretchesOf(stationary, follow(stationary, plateau, GRID, options), options);
  return { unspecialized, positive: zeroTemperature ? [...positive, TEACHER] : positive };
}

/** The branches at one β. */
export function replicaDiagram(kernel: Kernel, beta: number): Diagram<Saddle> {
  return diagramOf(replicaSolutions(kernel, beta));
}
