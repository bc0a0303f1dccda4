import t from "tap";
import { tabulate } from "../../lib/arrays.js";
import { createRandom } from "../../lib/random.js";
import { mean, standardDeviation } from "../../lib/statistics.js";
import { near } from "../../lib/testing.js";
import { formatEstimate } from "./describe.js";
import { meanOf, medianOf, rootMeanOf, slopeOf } from "./estimates.js";

const random = createRandom(3);
const normals = (count) => tabulate(count, random.normal);
const ESTIMATORS = {
  mean: () => meanOf(normals(30)),
  "root mean square": () => rootMeanOf(normals(100).map((x) => x * x)),
  median: () => medianOf(normals(60).map((x) => -Math.log(Math.abs(x)))),
  slope: () => slopeOf([1, 4].map((x) => ({ x, ...meanOf(normals(20).map((y) => x * y)) }))),
  "slope without errors": () => slopeOf(normals(12).map((value, x) => ({ x, value, error: null }))),
};

for (const [name, draw] of Object.entries(ESTIMATORS)) {
  t.test(`the error of a ${name} is its scatter over repeated samples`, async (t) => {
    const estimates = tabulate(2000, draw);
    const scatter = standardDeviation(estimates.map(({ value }) => value));
    near(t, mean(estimates.map(({ error }) => error)), scatter, { relative: 0.12 });
  });
}

t.test("a median ignores a few values that are only known to be large, but not many", async (t) => {
  const large = Number.POSITIVE_INFINITY;
  t.same(medianOf([...tabulate(9, (i) => i), large]), medianOf(tabulate(10, (i) => i)));
  t.equal(medianOf([1, 2, 3, large, large]), null);
  t.same(medianOf([7]), { value: 7, error: null });
});

t.test("an estimate is printed to the place of its error", async (t) => {
  t.equal(formatEstimate({ value: -0.51234, error: 0.0412 }), "-0.512 ± 0.041");
  t.equal(formatEstimate({ value: 0.3327021, error: 5.6e-7 }), "3.3270210e-1 ± 5.6e-7");
  t.equal(formatEstimate({ value: 1234.5, error: null }), "1230");
});
