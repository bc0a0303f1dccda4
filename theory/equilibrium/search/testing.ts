// The free energy over all overlaps, written apart from the search: on the students' vectors, with no blocks.

import { EigenvalueDecomposition, inverse, Matrix } from "ml-matrix";
import { dot, matrix, maxAbs, sum, tabulate } from "../../../lib/arrays.js";
import { cholesky } from "../../../lib/cholesky.js";
import { createRandom } from "../../../lib/random.js";
import { averagesOf, resolveActivation } from "../../activations/index.js";
import { isSign, SIGN } from "../sign.js";

const averagesFor = ({ activation, teacherActivation = activation }) =>
  isSign(activation) ? SIGN : averagesOf(resolveActivation(activation), resolveActivation(teacherActivation));

/**
 * F and its gradient for the experiment that a result echoes. Student i has M coordinates in the teachers' span and
 * i + 1 across it, the last as a logarithm. It is normalized, and a penalty pins its length.
 */
export function plainProblem(experiment, alpha, averages = averagesFor(experiment)) {
  const { K, M = K, noise = 0, T = { diagonal: 1, offDiagonal: 0 } } = experiment;
  const overlaps = Array.isArray(T) ? T : matrix(M, M, (n, m) => (n === m ? T.diagonal : T.offDiagonal));
  const teachers = cholesky(overlaps).map((row) => [...row, ...tabulate(K, () => 0)]);
  const a = tabulate(M, (n) => experiment.a?.[n] ?? experiment.a ?? 1 / Math.sqrt(M));
  const v = Math.sqrt(M) / K;
  const mean =
    sum(a.map((weight, n) => weight * averages.teacherMean(overlaps[n][n]))) - K * v * averages.studentMean(1);
  const own = matrix(
    M,
    M,
    (n, m) => a[n] * a[m] * averages.teachers.covariance(overlaps[n][n], overlaps[m][m], overlaps[n][m]),
  );
  const constant = (mean * mean + sum(own.flat()) + K * v * v * averages.students.covariance(1, 1, 1)) / 2;
  const out = { J: 0, H: 0 };

  function evaluate(y) {
    let [next, epsilon, rest] = [0, constant, (alpha * K * noise * noise) / 2];
    const vectors = tabulate(K, (i) =>
      tabulate(M + K, (j) => (j < M + i ? y[next++] : j === M + i ? Math.exp(y[next++]) : 0)),
    );
    const lengths = vectors.map((w) => Math.sqrt(dot(w, w)));
    const units = vectors.map((w, i) => w.map((entry) => entry / lengths[i]));
    const forces = matrix(K, M + K, () => 0);
    const addPair = (pair, weight, i, other, variance, k) => {
      const c = dot(other, units[i]);
      epsilon += weight * pair.covariance(1, variance, c);
      pair.slopes(1, variance, c, out);
      for (let j = 0; j < other.length; j++) {
        forces[i][j] += alpha * K * weight * out.J * other[j];
        if (k !== undefined) forces[k][j] += alpha * K * weight * out.J * units[i][j];
      }
    };
    for (let i = 0; i < K; i++) {
      for (let k = 0; k < i; k++) addPair(averages.students, v * v, i, units[k], 1, k);
      for (let n = 0; n < M; n++) addPair(averages.mixed, -v * a[n], i, teachers[n], overlaps[n][n]);
      rest += (lengths[i] - 1) ** 2 - Math.log(units[i][M + i]);
      forces[i][M + i] -= 1 / units[i][M + i];
    }
    const gradient = units.flatMap((unit, i) => {
      const along = dot(forces[i], unit);
      const slope = (j) => (forces[i][j] - along * unit[j]) / lengths[i] + 2 * (lengths[i] - 1) * unit[j];
      return tabulate(M + i + 1, (j) => slope(j) * (j === M + i ? vectors[i][j] : 1));
    });
    return { epsilon, freeEnergy: alpha * K * epsilon + rest, gradient };
  }

  function coordinates(state) {
    const site = (on, off) => matrix(K, K, (i, k) => (i === k ? on : off));
    const [Q, R] = "S" in state ? [site(1, state.C), site(state.R, state.S)] : [state.Q, state.R];
    const inside = new Matrix(R).mmul(inverse(new Matrix(cholesky(overlaps))).transpose()).to2DArray();
    const across = cholesky(matrix(K, K, (i, k) => Q[i][k] - dot(inside[i], inside[k])));
    return inside.flatMap((row, i) => [...row, ...across[i].slice(0, i), Math.log(across[i][i])]);
  }

  function randomPoint(random) {
    const rows = tabulate(K, (i) => tabulate(M + i, (j) => (j < M ? random.normal() ** 3 : 0.3 * random.normal())));
    return rows.flatMap((row) => [...row.map((entry) => (0.9 * entry) / Math.hypot(...row)), -1]);
  }
  return { evaluate, coordinates, randomPoint };
}

/** A local minimum by the BFGS method. */
export function descendFrom({ evaluate }, start) {
  let [y, here] = [start, evaluate(start)];
  const inverse = matrix(y.length, y.length, (i, j) => (i === j ? 0.1 : 0));
  for (let pass = 0; pass < 5000 && maxAbs(here.gradient) > 1e-7; pass++) {
    let step = inverse.map((row) => -dot(row, here.gradient));
    const after = () => y.map((value, i) => value + step[i]);
    let next = maxAbs(step) < 0.3 && evaluate(after());
    while (!(next && next.freeEnergy < here.freeEnergy) && maxAbs(step) > 1e-12) {
      step = step.map((value) => value / 2);
      next = maxAbs(step) < 0.3 && evaluate(after());
    }
    if (maxAbs(step) <= 1e-12) break;
    const change = next.gradient.map((value, i) => value - here.gradient[i]);
    const [bend, image] = [dot(step, change), inverse.map((row) => dot(row, change))];
    const gain = 1 + dot(change, image) / bend;
    for (let i = 0; i < y.length && bend > 0; i++) {
      for (let j = 0; j < y.length; j++)
        inverse[i][j] += (gain * step[i] * step[j] - image[i] * step[j] - step[i] * image[j]) / bend;
    }
    [y, here] = [after(), next];
  }
  return { ...here, y };
}

/** The eigenvalues of the Hessian, from central differences of the gradient. */
export function curvaturesAt({ evaluate }, y, step = 1e-6) {
  const rows = y.map((value, i) => {
    const [ahead, behind] = [step, -step].map((move) => evaluate(y.with(i, value + move)).gradient);
    return ahead.map((slope, j) => (slope - behind[j]) / (2 * step));
  });
  const hessian = new Matrix(matrix(y.length, y.length, (i, j) => (rows[i][j] + rows[j][i]) / 2));
  return new EigenvalueDecomposition(hessian, { assumeSymmetric: true }).realEigenvalues;
}

/** The distinct minima that random starts lead to, lowest first. */
export function bruteForce(experiment, alpha, starts) {
  const [problem, random] = [plainProblem(experiment, alpha), createRandom(7)];
  const minima = [];
  for (let i = 0; i < starts; i++) {
    const end = descendFrom(problem, problem.randomPoint(random));
    if (maxAbs(end.gradient) > 1e-4 || minima.some(({ freeEnergy }) => Math.abs(freeEnergy - end.freeEnergy) < 1e-7))
      continue;
    if (Math.min(...curvaturesAt(problem, end.y)) > -1e-5) minima.push(end);
  }
  return minima.sort((a, b) => a.freeEnergy - b.freeEnergy);
}

/** What the dense Hessian has against one state. An eigenvalue within the differences' error counts either way. */
export function stateFaults(problem, state) {
  const { alpha, branch, stability, unstableModes, freeEnergy, epsilon } = state;
  const y = problem.coordinates(state);
  const plain = problem.evaluate(y);
  const error = 1e-8 * (y.length + alpha * Math.abs(freeEnergy));
  const curvatures = curvaturesAt(problem, y);
  const [least, most] = [-error, error].map((bound) => curvatures.filter((value) => value < bound).length);
  return [
    Math.abs(plain.freeEnergy - freeEnergy) < error ? "" : `F is ${plain.freeEnergy}, not ${freeEnergy}`,
    Math.abs(plain.epsilon - epsilon) < 1e-10 ? "" : `ε_g is ${plain.epsilon}, not ${epsilon}`,
    maxAbs(plain.gradient) < error ? "" : `the gradient is ${maxAbs(plain.gradient)}`,
    unstableModes >= least && unstableModes <= most ? "" : `${least} to ${most} unstable modes, not ${unstableModes}`,
    (stability === "unstable") === unstableModes > 0 ? "" : `${unstableModes} unstable modes`,
  ]
    .filter(Boolean)
    .map((fault) => `α = ${alpha}, ${branch} ${stability} ${state.groups ?? ""}: ${fault}`);
}

/**
 * Judges a result of `equilibrium` by the dense Hessian of F over all Q and R, and returns a sentence for each false
 * number or label. Differences serve for K + M ≤ 24 and α ≤ 1e4; other states are passed over.
 */
export function equilibriumFaults({ experiment, states }) {
  return states
    .filter(({ alpha }) => experiment.K + experiment.M <= 24 && alpha <= 1e4)
    .flatMap((state) => stateFaults(plainProblem(experiment, state.alpha), state));
}
