import t from "tap";
import { findMinimum, findRoot } from "./roots.js";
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
