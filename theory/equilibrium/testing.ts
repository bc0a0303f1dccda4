import { EigenvalueDecomposition, Matrix } from "ml-matrix";
import { dot, matrix, maxAbs, sum, tabulate } from "../../lib/arrays.js";
import { equilibrium } from "./equilibrium.js";
import { kernelOf } from "./kernel.js";

/** The textbook kernels k(c), written out apart from the activations' own code. */
export const KERNELS = {
  erf: (c) => (2 / Math.PI) * Math.asin(c / 2),
  relu: (c) => (Math.sqrt(1 - c * c) + (Math.PI / 2 + Math.asin(c)) * c) / (2 * Math.PI),
};

/** k(c) = Σ weights[n] cⁿ, as a function and as a kernel. */
export function polynomial(weights) {
  const derive = (terms) => terms.slice(1).map((weight, n) => (n + 1) * weight);
  const at = (terms, c) => terms.reduceRight((total, weight) => total * c + weight, 0);
  const students = {
    covariance: (_p, _q, c) => at(weights, c),
    slopes: (_p, _q, c, out) => Object.assign(out, { J: at(derive(weights), c) }),
    curvature: (_p, _q, c) => at(derive(derive(weights)), c),
  };
  return { k: (c) => at(weights, c), kernel: kernelOf({ students, rounding: Number.EPSILON }) };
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

/**
 * F over all Q and R, as a function of the students' coordinates: K along the teachers, and a lower triangle L across
 * them, with LLᵀ = Q − RRᵀ and its diagonal as logarithms. Each student is normalized, and a penalty pins its length.
 */
export function fullFreeEnergy(k, K, alpha) {
  return (y) => {
    let [next, total] = [0, (alpha * K * (2 * k(1) + (K - 1) * k(0))) / 2];
    const students = [];
    for (let i = 0; i < K; i++) {
      const w = tabulate(2 * K, (j) => (j < K + i ? y[next++] : j === K + i ? Math.exp(y[next++]) : 0));
      const length = Math.sqrt(dot(w, w));
      const unit = w.map((entry) => entry / length);
      const energy = sum(students.map((other) => k(dot(unit, other)))) - sum(unit.slice(0, K).map((R) => k(R)));
      total += alpha * (energy + (length - 1) ** 2) - Math.log(unit[K + i]);
      students.push(unit);
    }
    return total;
  };
}

/** The coordinates that `fullFreeEnergy` takes, for a site-symmetric state. */
export function fullCoordinates(K, { R, S, C }) {
  const [on, off] = [1 - R * R - (K - 1) * S * S, C - 2 * R * S - (K - 2) * S * S];
  // The Cholesky factor of a matrix with two values has one value below the diagonal of each column.
  const below = [];
  return tabulate(K, (i) => {
    const used = dot(below, below);
    const row = [...tabulate(K, (n) => (n === i ? R : S)), ...below, Math.log(on - used) / 2];
    below.push((off - used) / Math.sqrt(on - used));
    return row;
  }).flat();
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

/** A local minimum by the BFGS method, with the gradient from differences. */
export function minimize(f, start) {
  const shifted = (y, i, step) => f(y.with(i, y[i] + step));
  const gradientAt = (y) => y.map((_, i) => (shifted(y, i, 1e-6) - shifted(y, i, -1e-6)) / 2e-6);
  let [y, gradient] = [start, gradientAt(start)];
  let inverse = matrix(y.length, y.length, (i, j) => (i === j ? 0.01 : 0));
  for (let pass = 0; pass < 2000 && maxAbs(gradient) > 1e-6; pass++) {
    let step = inverse.map((row) => -dot(row, gradient));
    const after = () => y.map((value, i) => value + step[i]);
    while (maxAbs(step) > 0.1 || !(f(after()) <= f(y))) step = step.map((value) => value / 2);
    if (maxAbs(step) < 1e-12) break;
    const next = gradientAt(after());
    const change = next.map((value, i) => value - gradient[i]);
    const [bend, image] = [dot(step, change), inverse.map((row) => dot(row, change))];
    const gain = 1 + dot(change, image) / bend;
    const update = (i, j) => (gain * step[i] * step[j] - image[i] * step[j] - step[i] * image[j]) / bend;
    if (bend > 0) inverse = inverse.map((row, i) => row.map((value, j) => value + update(i, j)));
    [y, gradient] = [after(), next];
  }
  return f(y);
}

export const eigenvaluesOf = (hessian) =>
  new EigenvalueDecomposition(new Matrix(hessian), { assumeSymmetric: true }).realEigenvalues;

/** What the dense Hessian has against the label of one state. An eigenvalue within the differences' error counts either way. */
export function stateFaults(k, K, state) {
  const { alpha, branch, stability, unstableModes, freeEnergy } = state;
  const [f, y] = [fullFreeEnergy(k, K, alpha), fullCoordinates(K, state)];
  const { gradient, hessian } = derivatives(f, y);
  const error = 1e-6 * K * (1 + alpha * Math.max(1, k(1)));
  const eigenvalues = eigenvaluesOf(hessian);
  const [least, most] = [-error, error].map((bound) => eigenvalues.filter((value) => value < bound).length);
  return [
    Math.abs(f(y) - freeEnergy) < error ? "" : `F is ${f(y)}, not ${freeEnergy}`,
    maxAbs(gradient) < error ? "" : `the gradient is ${maxAbs(gradient)}`,
    unstableModes >= least && unstableModes <= most ? "" : `${least} to ${most} unstable modes, not ${unstableModes}`,
    (stability === "unstable") === unstableModes > 0 ? "" : `${unstableModes} unstable modes`,
  ]
    .filter(Boolean)
    .map((fault) => `K = ${K}, α = ${alpha}, ${branch} ${stability}: ${fault}`);
}

/** `equilibrium` without the search. */
export const siteEquilibrium = (input) => equilibrium({ ...input, symmetry: "site" });

export const stateOn = (result, branch) => result.states.find((state) => state.branch === branch);
export const labels = (states) => states.map(({ branch, stability }) => `${branch} ${stability}`);
export const criticals = ({ alphaS, alphaC, alphaD }) => [alphaS, alphaC, alphaD];
