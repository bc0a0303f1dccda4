import t from "tap";
import { linspace } from "../../lib/arrays.js";
import { near } from "../../lib/testing.js";
import { simulate } from "./index.js";
import { convergedOf, plateauOf } from "./states.js";

const curve = (epsilon) => linspace(0, 200, 201).map((time) => ({ time, epsilon: epsilon(time) }));

t.test("a plateau is found between two falls, also above a noise floor", async (t) => {
  for (const floor of [0, 1e-3]) {
    const found = plateauOf(curve((time) => Math.exp(-time) + 0.03 / (1 + Math.exp((time - 60) / 4)) + floor));
    near(t, found.epsilon, 0.03 + floor, { relative: 0.01 });
    near(t, [found.from, found.time, found.to], [7, 31, 55], { absolute: 3 });
  }
});

t.test("a curve that never speeds up again has no plateau", async (t) => {
  const laws = [(time) => Math.exp(-time / 30), (time) => (1 + time) ** -2, (time) => 0.1 + Math.exp(-time), () => 0];
  t.equal(plateauOf(curve((time) => Math.min(time, 1))), null);
  t.same(
    laws.map((law) => plateauOf(curve(law))),
    [null, null, null, null],
  );
  t.same(
    laws.map((law) => convergedOf(curve(law)).settled),
    [false, false, true, true],
  );
});

t.test("simulated runs find the known plateau of erf at K = 3", async (t) => {
  const init = { R: 0.001, S: 0, Q: 0.5, C: 0 };
  const { states } = await simulate({ K: 3, eta: 0.5, N: 2000, time: 1000, runs: 2, init }, { threads: 1 });
  t.match(states, [
    { state: "plateau", runs: 2 },
    { state: "converged", runs: 2 },
  ]);
  near(t, states[0].epsilon, 0.0321, { relative: 0.05 });
  near(t, [states[1].R, states[1].S], [1, 0], { absolute: 0.01 });
});

t.test("a run on a fixed set finds its plateau between its output times", async (t) => {
  const input = { activation: "relu", K: 2, N: 100, alpha: 8, eta: 0.7, scaling: "sqrt", spherical: true, runs: 1 };
  const init = { R: 0.01, S: 0, Q: 1, C: 0 };
  const { from, to, ...plateau } = (await simulate({ ...input, init, times: [400] })).runs[0].plateau;
  t.ok(from < plateau.time && plateau.time < to);
  near(t, plateau.epsilon, 0.049, { relative: 0.15 });
  t.strictSame(plateau, (await simulate({ ...input, init, times: [plateau.time] })).runs[0].points[0]);
});
