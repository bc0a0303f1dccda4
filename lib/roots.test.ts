import t from "tap";
import { findMinimum, findRoot, refineMinimum } from "./roots.js";
import { near } from "./testing.js";

t.test("findRoot reaches rounding in few evaluations", async (t) => {
  let calls = 0;
  const root = findRoot((x) => ++calls && Math.cos(x), 0, 2);
  near(t, root, Math.PI / 2, { relative: 5e-16 });
  t.ok(calls < 12);
  near(
    t,
    findRoot((x) => Math.cbrt(x - 1e-30), -1, 1),
    1e-30,
    { relative: 1e-14 },
  );
  t.throws(() => findRoot((x) => 1 + x * x, -1, 1), /No sign change/);
});

t.test("findMinimum locates a kink", async (t) => {
  near(
    t,
    findMinimum((x) => Math.abs(x - 0.3), 0, 1, 1e-12),
    0.3,
    { absolute: 1e-12 },
  );
});

t.test("a bracketed minimum is found in a few steps where it is smooth, and also at a kink or a wall", async (t) => {
  const cases = [
    [(x) => Math.exp(x) - 2 * x, Math.LN2, 20],
    [(x) => Math.max(0.3 - x, 9 * (x - 0.3)), 0.3, 60],
    [(x) => (x > 0.8 ? Number.POSITIVE_INFINITY : -x), 0.8, 60],
  ];
  for (const [f, expected, most] of cases) {
    let count = 0;
    const found = refineMinimum((x) => ++count && f(x), [-1, 0.1, 2], 1e-5);
    t.ok(Math.abs(found - expected) < 1e-5 && count <= most, `${found} in ${count} steps`);
  }
});
