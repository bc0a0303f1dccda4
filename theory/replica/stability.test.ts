import { determinant, inverse, Matrix } from "ml-matrix";
import t from "tap";
import { matrix, sum } from "../../lib/arrays.js";
import { equilibriumKernel } from "../equilibrium/setting.js";
import { derivatives, eigenvaluesOf, KERNELS, polynomial } from "../equilibrium/testing.js";
import { parseExperiment } from "../experiment/schema.js";
import { replicaDiagram } from "./saddle.js";

// Three units, each standing for a third of infinitely many. The variables are q, then Q off its diagonal, then R.
const K = 3;
const OVERLAPS = (K * (K + 1)) / 2;

/** f with full matrices q, Q and R, as changes in units of `scale` from a site-symmetric state. */
function matrixFreeEnergy(h, beta, { alpha, Delta, delta }, scale) {
  const pair = (i, k, skip) => (Math.max(i, k) * (Math.max(i, k) + 1 - 2 * skip)) / 2 + Math.min(i, k);
  const total = (overlaps) => sum(overlaps.flat().map(h)) / K;
  return (y) => {
    const q = matrix(K, K, (i, k) => (i === k ? delta : 0) + scale * y[pair(i, k, 0)]);
    const Q = matrix(K, K, (i, k) => (i === k ? 1 : scale * y[OVERLAPS + pair(i, k, 1)]));
    const R = matrix(K, K, (i, n) => (i === n ? Delta : 0) + scale * y[K * K + K * i + n]);
    const [A, B] = [total(q) - 2 * total(R) + h(1), 1 + beta * (total(Q) - total(q))];
    const V = Matrix.sub(Q, q);
    const excess = Matrix.sub(q, new Matrix(R).mmul(new Matrix(R).transpose()));
    return alpha * ((beta * A) / B + Math.log(B)) - (Math.log(determinant(V)) + excess.mmul(inverse(V)).trace()) / K;
  };
}

/** Whether the state is a maximum in q and, along that maximum, a minimum in Q and R. */
function isStable(h, beta, state) {
  const { hessian } = derivatives(matrixFreeEnergy(h, beta, state, 1 - state.delta), Array(2 * K * K).fill(0), 3e-4);
  const negatives = (block) => eigenvaluesOf(block).filter((value) => value < 0).length;
  const inner = hessian.slice(0, OVERLAPS).map((row) => row.slice(0, OVERLAPS));
  return negatives(inner) === OVERLAPS && negatives(hessian) === OVERLAPS;
}

t.test("each label holds when the units change one by one or mix, by the dense Hessian of f", async (t) => {
  const named = (activation) => ({
    k: KERNELS[activation],
    kernel: equilibriumKernel(parseExperiment({ activation })),
  });
  const seen = new Set();
  for (const [{ k, kernel }, beta] of [
    [named("erf"), 1],
    [named("erf"), 1e6],
    [named("relu"), 10],
    [named("relu"), 1e5],
    [polynomial([0, 0.084, 0, 0.066, 0, 0, 0, 0, 0, 0.022]), 1e4],
  ]) {
    const h = (c) => k(c) - k(0) - kernel.linear * c;
    for (const { branch, stability, from, to, at } of replicaDiagram(kernel, beta).branches) {
      for (const share of [0.2, 0.8]) {
        const alpha = from + share * (Math.min(to, 1.5 * from || to) - from);
        t.equal(
          isStable(h, beta, { alpha, ...at(alpha) }),
          stability !== "unstable",
          `β = ${beta}, α = ${alpha}, ${branch}`,
        );
      }
      seen.add(`${branch} ${stability}`);
    }
  }
  t.ok(seen.has("specialized unstable"), "a well in Δ can be a saddle");
});
