import { EigenvalueDecomposition, Matrix } from "ml-matrix";
import { matrix, tabulate } from "../../lib/arrays.js";
import { closedForm } from "../activations/activation.js";
import { equilibrium } from "./equilibrium.js";
import { kernelOf } from "./kernel.js";

/** The textbook kernels k(c), written out apart from the activations' own code. */
export const KERNELS = {
  erf: (c) => (2 / Math.PI) * Math.asin(c / 2),
  relu: (c) => (Math.sqrt(1 - c * c) + (Math.PI / 2 + Math.asin(c)) * c) / (2 * Math.PI),
};

/** k(c) = Σ weights[n] cⁿ, as a function, as averages and as a kernel. */
export function polynomial(weights) {
  const derive = (terms) => terms.slice(1).map((weight, n) => (n + 1) * weight);
  const at = (terms, c) => terms.reduceRight((total, weight) => total * c + weight, 0);
  const students = {
    covariance: (_p, _q, c) => at(weights, c),
    slopes: (_p, _q, c, out) => Object.assign(out, { J: at(derive(weights), c) }),
    curvature: (_p, _q, c) => at(derive(derive(weights)), c),
  };
  const averages = closedForm(() => 0, students);
  return { k: (c) => at(weights, c), averages, kernel: kernelOf(averages) };
}

/** The high-temperature free energy as it is printed, and ∞ outside its domain. */
export function plainFreeEnergy(k, K, alpha, [R, S, C]) {
  const [u, v] = [1 + (K - 1) * C - (R + (K - 1) * S) ** 2, 1 - C - (R - S) ** 2];
  if (u <= 0 || v <= 0) return Number.POSITIVE_INFINITY;
  const epsilon = k(1) + ((K - 1) * (k(C) + k(0))) / 2 - k(R) - (K - 1) * k(S);
  return alpha * K * epsilon - Math.log(u) / 2 - ((K - 1) * Math.log(v)) / 2;
}

/** A local minimum by compass search, which uses no derivative. */
export function descend(f, start) {
  let [point, value] = [start, f(start)];
  for (let step = 0.02; step > 1e-8; ) {
    const trials = point.flatMap((_, i) => [step, -step].map((move) => point.with(i, point[i] + move)));
    const better = trials.find((trial) => f(trial) < value);
    if (better) [point, value] = [better, f(better)];
    else step /= 2;
  }
  return { point, value };
}

/** The gradient and the dense Hessian of f, by central differences. */
export function derivatives(f, y, step = 1e-4) {
  const moved = (sign, ...indices) => f(y.map((value, i) => (indices.includes(i) ? value + sign * step : value)));
  const centre = f(y);
  const bend = (...indices) => (moved(1, ...indices) - 2 * centre + moved(-1, ...indices)) / step ** 2;
  const diagonal = y.map((_, i) => bend(i));
  const lower = y.map((_, i) => tabulate(i, (j) => (bend(i, j) - diagonal[i] - diagonal[j]) / 2));
  return {
    gradient: y.map((_, i) => (moved(1, i) - moved(-1, i)) / (2 * step)),
    hessian: matrix(y.length, y.length, (i, j) => (i === j ? diagonal[i] : lower[Math.max(i, j)][Math.min(i, j)])),
  };
}

export const eigenvaluesOf = (hessian) =>
  new EigenvalueDecomposition(new Matrix(hessian), { assumeSymmetric: true }).realEigenvalues;

/** `equilibrium` without the search. */
export const siteEquilibrium = (input) => equilibrium({ ...input, symmetry: "site" });

export const stateOn = (result, branch) => result.states.find((state) => state.branch === branch);
export const labels = (states) => states.map(({ branch, stability }) => `${branch} ${stability}`);
export const criticals = ({ alphaS, alphaC, alphaD }) => [alphaS, alphaC, alphaD];
