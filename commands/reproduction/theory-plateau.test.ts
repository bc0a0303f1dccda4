import t from "tap";
import { linspace } from "../../lib/arrays.js";
import { near } from "../../lib/testing.js";
import { fixedSetDynamics } from "../../theory/fixed-set/fixed-set.js";
import { FULL, onlineOf, settingsOf } from "./settings.js";
import { plateauOf } from "./theory-plateau.js";

t.test(
  "the plateau of ReLU at K = 2 falls smoothly with α, as in the mean of 24 simulations at N = 3000",
  async (t) => {
    const input = { ...onlineOf(settingsOf(FULL).relu2), time: 70, points: 57, accuracy: 0.1 };
    const states = [3, 6, 16].map((alpha) => plateauOf(fixedSetDynamics({ ...input, alpha }).points));
    const column = (name) => states.map((state) => state[name]);
    near(t, column("epsilon"), [0.0481, 0.04458, 0.04294], { relative: 0.04 });
    near(t, [column("R"), column("S")], [0.734, 0.745, 0.752, 0.289, 0.306, 0.314], { absolute: 0.012 });
  },
);

t.test("it is read between the points, in the middle of the longest stay before the students specialize", async (t) => {
  // ε_g falls ever more slowly, so the longest stay ends at t = 25, where |R − S| = ½. It began at 11/9 of that ε_g.
  const points = linspace(0, 60, 61).map((time) => ({ time, epsilon: 1 / (8 + time), R: 0, S: time / 50 }));
  near(t, plateauOf(points).time, (19 + 25) / 2, { absolute: 1e-9 });
  near(t, plateauOf(points.filter(({ time }) => time % 2 === 0)).time, (19 + 25) / 2, { absolute: 0.1 });
});
