import t from "tap";
import { matrix, sum, tabulate } from "../../lib/arrays.js";
import { near } from "../../lib/testing.js";
import { fixedSetCost } from "./fixed-set.js";
import { Strip } from "./strip.js";
import { TALL, Triangle } from "./two-time.js";
import { createWorkspace } from "./workspace.js";

t.test(
  "a triangle's products are the plain sums, in doubles or floats, with a transposed copy of none, some or all of its rows",
  async (t) => {
    const [size, steps] = [3, 47];
    const n = size * steps;
    const space = createWorkspace(8e6);
    const A = matrix(n, n, (r, s) => (Math.floor(s / size) <= Math.floor(r / size) ? Math.sin(r + s * s) : 0));
    const x = matrix(size, n, (i, r) => (r % 7 < 3 ? Math.cos(i + r) : 0));
    const stripOf = (rows) => {
      const strip = new Strip(space, size, 3 * TALL);
      for (const [i, row] of rows.entries()) space.heap.set(row, strip.row(i));
      return strip;
    };
    const read = (strip) => matrix(size, n, (i, r) => space.heap[strip.row(i) + r]);
    const times = (entry) => matrix(size, n, (i, s) => sum(tabulate(n, (r) => x[i][r] * entry(r, s))));
    const expected = [times((r, s) => A[r][s]), times((r, s) => A[s][r])];
    for (const [copied, floats] of [0, 1, n].flatMap((rows) => [false, true].map((each) => [rows, each]))) {
      const triangle = new Triangle(space, { product: stripOf([]), factor: stripOf([]) }, copied, floats);
      for (let first = 0; first < n; first += size) triangle.append(stripOf(A.slice(first, first + size)));
      const [direct, transposed] = [stripOf([]), stripOf([])];
      triangle.multiply(stripOf(x), direct, stripOf(x), transposed);
      near(t, [read(direct), read(transposed)], expected, { absolute: floats ? 1e-5 : 1e-12 });
    }
  },
);

t.test("a long job does without the copies, rather than be refused", async (t) => {
  const { bytes } = fixedSetCost({ K: 2, eta: 0.5, alpha: 1000, time: 3500 });
  t.ok(bytes > 0.8e9 && bytes <= 1e9);
});
