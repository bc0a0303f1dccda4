import { erf } from "./erf.js";
import { gaussLegendre } from "./quadrature.js";

/** Stands for zero in a quotient, which then takes its limit. Its square is still a double. */
const TINY = 1e-100;

const { nodes, weights } = gaussLegendre(12);

/** P(Z > h) for a standard normal Z, to an absolute 1e-16. */
export function upperTail(h: number): number {
  return 0.5 - 0.5 * erf(h * Math.SQRT1_2);
}

/** Owen's T(h, y/h) = (1/2π) ∫ exp(−h²(1 + x²)/2)/(1 + x²) dx from 0 to y/h. */
function owensT(h: number, y: number): number {
  if (Math.abs(y) > Math.abs(h)) {
    const first = upperTail(Math.abs(h));
    const second = upperTail(Math.abs(y));
    return Math.sign(h) * Math.sign(y) * ((first + second) / 2 - first * second) - owensT(y, h);
  }
  if (y === 0 || Math.abs(h) > 8.5) return 0;
  const half = y / h / 2;
  let total = 0;
  for (let j = 0; j < nodes.length; j++) {
    const square = 1 + (half * (1 + nodes[j])) ** 2;
    total += (weights[j] * Math.exp(-0.5 * h * h * square)) / square;
  }
  return (half * total) / (2 * Math.PI);
}

/** √(1 − ρ²), kept above zero so that quotients take their limits. */
export function sineOf(rho: number): number {
  return Math.sqrt((1 - rho) * (1 + rho)) || TINY;
}

/** (k − ρh)/√(1 − ρ²): how many deviations k lies above the mean of Y at X = h. It keeps its digits near ρ = ±1. */
export function standardized(k: number, h: number, rho: number): number {
  return (rho > 0 ? k - h + (1 - rho) * h : k + h - (1 + rho) * h) / sineOf(rho);
}

/** P(X > h, Y > k) for standard normal X and Y of correlation ρ, which may be ±1. */
export function bivariateTail(h: number, k: number, rho: number): number {
  if (Math.abs(rho) === 1) return rho > 0 ? upperTail(Math.max(h, k)) : Math.max(0, upperTail(h) - upperTail(-k));
  if (h === 0 && k === 0) return Math.acos(-rho) / (2 * Math.PI);
  // Owen's formula has a limit from either side of a zero threshold.
  const x = h || TINY;
  const y = k || TINY;
  const owen = owensT(x, standardized(y, x, rho)) + owensT(y, standardized(x, y, rho));
  return (upperTail(x) + upperTail(y)) / 2 - owen - (x < 0 !== y < 0 ? 0.5 : 0);
}
