import t from "tap";
import { findNearRoot } from "./secant.js";
import { near } from "./testing.js";

t.test("a nearly straight function takes few calls, and a bent one still gets its root", async (t) => {
  let calls = 0;
  const counted = (x) => {
    calls++;
    return Math.cos(x);
  };
  near(t, findNearRoot(counted, 1.5, 1.6), Math.PI / 2, { relative: 1e-15 });
  t.ok(calls <= 6);
  near(
    t,
    findNearRoot((x) => x ** 9 - 1e-9, 0, 2),
    0.1,
    { relative: 1e-14 },
  );
});
