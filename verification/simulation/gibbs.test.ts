import t from "tap";
import { dot, sum, tabulate } from "../../lib/arrays.js";
import { createRandom } from "../../lib/random.js";
import { mean } from "../../lib/statistics.js";
import { near } from "../../lib/testing.js";
import { planSimulation, simulate } from "../runs/index.js";
import { largestGap, plainNetworks } from "./testing.js";

/** One exact draw from exp(−βE), by rejection from the uniform law on the spheres. */
function exactSample(plan, random) {
  const { start, N, beta } = plan;
  const { set, error, measure } = plainNetworks(plan, random);
  for (;;) {
    const w = start.Q.map((row, i) => {
      const direction = tabulate(N, random.normal);
      const scale = Math.sqrt((N * row[i]) / dot(direction, direction));
      return direction.map((x) => scale * x);
    });
    const energy = sum(set.map((example) => error(w, start.v, example) ** 2 / 2));
    if (random.uniform() < Math.exp(-beta * energy)) return measure(w, start.v);
  }
}

for (const activation of ["erf", "relu"]) {
  t.test(`${activation}: the samples follow the Gibbs distribution`, async (t) => {
    const init = {
      Q: [
        [1, 0],
        [0, 1.5],
      ],
      R: [
        [0, 0],
        [0, 0],
      ],
    };
    const input = { activation, K: 2, N: 4, alpha: 7 / 8, beta: 3, init, times: [30], runs: 3000 };
    const { runs } = await simulate(input, { threads: 1 });
    const [plan, random] = [planSimulation(input), createRandom(1)];
    const gap = largestGap(
      runs.map(({ points }) => points[0]),
      tabulate(3000, () => exactSample(plan, random)),
    );
    t.ok(gap < 4, `${gap} standard errors`);
  });
}

t.test("at low temperature each degree of freedom holds the energy 1/(2β)", async (t) => {
  const input = { K: 2, N: 20, alpha: 10, beta: 1e4, init: { R: 0.9, S: 0, Q: 1, C: 0 }, time: 400 };
  const { states, runs, notes } = await simulate(input, { threads: 1 });
  near(t, states[0].trainingError * 400, (2 * 19) / 2e4, { relative: 0.04 });
  near(t, mean(runs.map(({ acceptance }) => acceptance)), 0.7, { absolute: 0.15 });
  t.same(notes, []);
});

t.test("sampling needs no eta, takes the sqrt scaling, and warns when it is too short", async (t) => {
  const { experiment, notes } = await simulate({ K: 2, N: 50, alpha: 10, beta: 100, time: 4 });
  t.match(experiment, { scaling: "sqrt", spherical: true, eta: undefined });
  t.match(notes.join(), /may not be thermal/);
});

t.test("the spheres hold under a huge force", async (t) => {
  const input = { activation: "shifted-erf", K: 2, a: -3, N: 5, alpha: 0.3, beta: 1e6, time: 30 };
  const norms = (await simulate(input)).runs.map(({ points }) => points.at(-1).Q[0][0]);
  near(t, norms, [1, 1, 1, 1], { absolute: 1e-12 });
});
