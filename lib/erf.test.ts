import { createRequire } from "node:module";
import t from "tap";
import { linspace } from "./arrays.js";
import { erf } from "./erf.js";
import { near } from "./testing.js";

const math = createRequire(import.meta.url)("mathjs/lib/browser/math.js");

/** The power series in 64 digits. */
function exact(value) {
  const x = math.bignumber(value.toPrecision(40));
  let [term, total] = [x, x];
  for (let n = 1; n < 200; n++) {
    term = term.times(x).times(x).div(-n);
    total = total.plus(term.div(2 * n + 1));
  }
  return total.times(2).div(math.bignumber(-1).acos().sqrt()).toNumber();
}

t.test("erf has full double accuracy", async (t) => {
  const points = [1e-300, 1e-9, 1 / 64, 3 / 64, ...linspace(0.01, 6.1, 150)];
  near(t, points.map(erf), points.map(exact), { relative: 4e-16 });
});

t.test("erf agrees with mathjs on a fine grid", async (t) => {
  const points = linspace(-7, 7, 20_000);
  near(
    t,
    points.map(erf),
    math.map(points, (x) => math.erf(x)),
    { relative: 2e-15 },
  );
});

t.test("erf has its limits", async (t) => {
  t.strictSame([0, Infinity, -Infinity].map(erf), [0, 1, -1]);
  t.ok(Number.isNaN(erf(NaN)));
});
