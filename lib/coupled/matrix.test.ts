import t from "tap";
import { dot, type Matrix, matrix, maxAbs, sum, tabulate } from "../arrays.js";
import { eigenvalues } from "../eigenvalues.js";
import { createRandom } from "../random.js";
import { probeMatrix, resolventsOf, toDense } from "./matrix.js";
import { rightmostEigenvalue } from "./rightmost.js";

const [count, size] = [16, 3];
const order = count * size + 1;

/** Parts whose paces span six decades, coupled through two sums and one shared variable, as a dense matrix. */
function example(seed: number, coupling: number) {
  const { normal } = createRandom(seed);
  const paces = tabulate(count, (j) => 10 ** (-0.4 * j));
  const weights = [paces.map((pace) => pace / sum(paces)), paces.map(() => 1 / count)];
  const own = matrix(size, size, (i, k) => (i === k ? -1 - i : k > i ? normal() : 0));
  const [first, second] = tabulate(2, () => matrix(size + 1, size + 1, () => coupling * normal()));
  const dense: Matrix = matrix(order, order, (row, column) => {
    const [[j, i], [l, k]] = [row, column].map((at) =>
      at === order - 1 ? [-1, size] : [Math.floor(at / size), at % size],
    );
    const felt = l < 0 ? first[i][k] : weights[0][l] * first[i][k] + 0.1 * weights[1][l] * second[i][k];
    return (paces[j] ?? 1) * (felt + (j === l ? (own[i]?.[k] ?? -1) : 0));
  });
  return { dense, M: probeMatrix({ count, size, weights }, order, (x) => dense.map((row) => dot(row, x))) };
}

t.test("a few products give the whole matrix, and its resolvent", async (t) => {
  const { dense, M } = example(1, 1);
  t.ok(maxAbs(toDense(M).flatMap((row, i) => row.map((value, j) => value - dense[i][j]))) < 1e-13);
  const b = new Float64Array(order).map((_, i) => Math.cos(i));
  const x = b.slice();
  resolventsOf(M)(M, 0.01)?.(x);
  t.ok(maxAbs(b.map((value, i) => 0.01 * x[i] - dot(dense[i], x) - value)) < 1e-10);
});

t.test("the rightmost eigenvalue is that of the dense matrix, be it real or complex, growing or not", async (t) => {
  const kinds = new Set<string>();
  for (let seed = 0; seed < 30; seed++) {
    const { dense, M } = example(seed, [0.1, 1, 3][seed % 3]);
    const [{ real, imaginary }] = eigenvalues(dense);
    kinds.add(`${real > 0} ${imaginary > 0}`);
    const found = rightmostEigenvalue(M).real;
    t.ok(Math.abs(found / real - 1) < 1e-5, `seed ${seed}: ${found} against ${real}`);
  }
  t.ok(kinds.size >= 3);
});
