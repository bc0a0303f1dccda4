import { findRoot } from "../../lib/roots.js";
import { type Diagram, diagramOf, type Thermodynamics } from "../equilibrium/branches.js";
import { hasCubicTerm, type Kernel } from "../equilibrium/kernel.js";
import { GRID } from "../equilibrium/path.js";
import { logOf } from "../equilibrium/state.js";

/** Δ = R − S, δ = q − p, Ŝ = KS, p̂ = Kp and C̃ = K(1 + Ĉ − δ − p̂). */
export interface ReplicaPoint {
  Delta: number;
  delta: number;
  SHat: number;
  pHat: number;
  CTilde: number;
}

export interface Saddle extends ReplicaPoint, Thermodynamics {
  trainingError: number;
}

/** δ is sought between Δ² and Δ. At low temperature δ = Δ is nearly a second root, so the bracket nears it in steps. */
const PROBES = [0, 0.5, 0.99, 1 - 1e-4, 1 - 1e-6, 1 - 1e-8, 1];

/**
 * The replica-symmetric saddles with Δ ≥ 0. At β = 0, α stands for αβ. At β = ∞, B stands for B/β, and the free
 * energy is f − α ln β.
 */
export function replicaDiagram(kernel: Kernel, beta: number): Diagram<Saddle> {
  const frozen = beta === Number.POSITIVE_INFINITY;
  // B = hot + cold·H with H = h(1) − h(δ), and αβ = α·coupling.
  const [hot, cold] = frozen ? [0, 1] : [1, beta];
  const coupling = cold || 1;

  /** The terms of f at Δ = 1 − gap and δ = Δ² + share·Δ(1 − Δ), with `rest` = 1 − δ. */
  function terms(Delta: number, gap: number, epsilon: number, share: number) {
    const excess = share * Delta * gap;
    const rest = gap * (1 + Delta * (1 - share));
    const H = kernel.drop(rest);
    return {
      Delta,
      gap,
      epsilon,
      excess,
      rest,
      delta: Delta * Delta + excess,
      H,
      A: 2 * epsilon - H,
      B: hot + cold * H,
    };
  }

  /** With D = h'(Δ)/Δ, ∂f/∂Δ = 0 gives αβ D (1 − δ) = B, and ∂f/∂δ = 0 is then βA h'(δ)(1 − δ) = (δ − Δ²) DB. */
  function solve(x: number) {
    const [Delta, gap] = [-Math.expm1(-x), Math.exp(-x)];
    const [D, epsilon] = [kernel.meanCurvature(0, Delta), kernel.drop(gap)];
    const force = (share: number): number => {
      const { delta, rest, excess, A, B } = terms(Delta, gap, epsilon, share);
      return cold * A * delta * kernel.meanCurvature(0, delta) * rest - excess * D * B;
    };
    const past = PROBES.findIndex((share) => force(share) <= 0);
    const share = past > 0 ? findRoot(force, PROBES[past - 1], PROBES[past]) : past === 0 ? 0 : 1;
    return { D, saddle: terms(Delta, gap, epsilon, share) };
  }

  function tau(x: number): number {
    const { D, saddle } = solve(x);
    return (coupling * D * saddle.rest) / saddle.B;
  }

  function state(x: number, alpha: number): Saddle {
    const { Delta, gap, delta, rest, excess, epsilon, H, A, B } = solve(x).saddle;
    const energy = B === 0 ? 0 : (coupling * A) / B + (frozen ? Math.log(B) : cold ? Math.log1p(cold * H) : H);
    return {
      ...{ Delta, delta, SHat: gap, pHat: rest, CTilde: B / (alpha * coupling * kernel.linear), epsilon },
      trainingError: frozen ? 0 : (A / B + H) / (2 * B),
      freeEnergy: alpha * energy - excess / rest - logOf(rest, -delta),
    };
  }

  const unspecialized = (alpha: number): Saddle => state(0, alpha);
  if (kernel.plateau === 0) return diagramOf({ unspecialized }, kernel.noise);
  const knots = GRID.map((x) => ({ x, tau: frozen && x >= 40 ? 1 : tau(x) }));
  const positive = { knots, tau, state, rises: !frozen && hasCubicTerm(kernel) };
  if (!frozen) return diagramOf({ unspecialized, positive }, kernel.noise);
  // At β = ∞ the path ends at α = 1, where P = KN examples fix the weights. Beyond it the student is the teacher.
  const zeros = { SHat: 0, pHat: 0, CTilde: 0, epsilon: 0, trainingError: 0 };
  const perfect = { Delta: 1, delta: 1, ...zeros, freeEnergy: Number.NEGATIVE_INFINITY };
  const final = { stable: true, from: 1, to: Number.POSITIVE_INFINITY, start: 40, at: () => perfect };
  return diagramOf({ unspecialized, positive, final }, kernel.noise);
}
