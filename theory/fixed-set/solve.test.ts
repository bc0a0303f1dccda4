import t from "tap";
import { lastOf, tabulate } from "../../lib/arrays.js";
import { mean } from "../../lib/statistics.js";
import { near } from "../../lib/testing.js";
import { resolutionOf, stepsAtUnitPace } from "./cost.js";
import { problemOf } from "./fixed-set.js";
import { importanceSampler } from "./importance.js";
import { solve } from "./solve.js";
import { exactLinear } from "./testing.js";
import { Visits } from "./visits.js";
import { createWorkspace } from "./workspace.js";

const space = createWorkspace(5e7);

t.test("a sample that is thinned early still meets the exact solution for one linear unit", async (t) => {
  const problem = problemOf({
    activation: "linear",
    K: 1,
    eta: 0.5,
    alpha: 2,
    init: { Q: [[0.5]], R: [[0]] },
    time: 4,
  });
  const resolution = resolutionOf(problem, stepsAtUnitPace(problem), 0.3, 2 ** 15, {
    floats: { examples: true, weights: true },
    thinFrom: 1,
  });
  space.seed(0, 1);
  const errors = tabulate(8, () => lastOf(solve(space, problem, resolution, () => {}).states).epsilon);
  near(t, mean(errors), exactLinear(0.5, 2, [4])[0].epsilon, { relative: 0.04 });
});

t.test("the teacher's normals are drawn by importance, and have standard moments with their weights", async (t) => {
  const count = 2 ** 16;
  const start = { R: 0.2, S: 0, Q: 1, C: 0 };
  const { model, symmetry } = problemOf({ activation: "relu", K: 2, eta: 1, alpha: 1, time: 1, init: start });
  const z = space.allocate(2 * count);
  space.seed(0, 1);
  space.drawNormals(z, 2 * count);
  const weights = importanceSampler(space, model, symmetry, count, false)(z);
  for (const row of [z, z + count]) {
    const moment = (power) => mean(tabulate(count, (i) => space.heap[weights + i] * space.heap[row + i] ** power));
    near(t, [0, 2, 4].map(moment), [1, 1, 3], { relative: 0.04 });
  }
  t.ok(space.dot(z, z, count) < 0.7 * count && space.dot(z + count, z + count, count) > 2.5 * count);
});

t.test("a cohort is visited in three steps running as often as in a Poisson process", async (t) => {
  const [cohorts, steps, rate] = [8, 40_000, 0.2];
  space.seed(0, 1);
  const visits = new Visits(cohorts, 0.3, space.uniform);
  let triples = 0;
  for (let step = 0; step < steps; step++) {
    const visit = (times) => times.push(step) && times.at(-3) === step - 2 && triples++;
    visits.step(rate, () => [], visit);
  }
  near(t, triples / (cohorts * steps), (-Math.expm1(-rate)) ** 3, { relative: 0.07 });
});

t.test("a cohort that is visited in every step has the Poisson variance in its total of visits", async (t) => {
  const [steps, rate] = [12, 10];
  space.seed(0, 1);
  // Multiples of the golden ratio come back near 0 after 55 cohorts, and not after 64.
  for (const cohorts of [55, 64]) {
    const totals = [];
    for (let repeat = 0; repeat < 60; repeat++) {
      const visits = new Visits(cohorts, 0.3, space.uniform);
      const visit = (index, count) => (totals[index] += count);
      for (let step = 0; step < steps; step++) visits.step(rate, () => totals.push(0) - 1, visit);
    }
    near(t, mean(totals.map((total) => (total - steps * rate) ** 2)), steps * rate, { relative: 0.2 });
  }
});

t.test("a solution whose norms turn negative starts again", async (t) => {
  // Students that grow from nearly nothing are nearly parallel, and a few seeds in a hundred would end with such a norm.
  const rates = { eta: 0.0751, weightDecay: 0.0159 };
  const problem = problemOf({ activation: "shifted-erf", K: 2, ...rates, alpha: 0.3, init: { Q: 1.1e-8 }, time: 6 });
  const resolution = resolutionOf(problem, stepsAtUnitPace(problem), 0.6, 128);
  const norms = tabulate(80, (seed) => {
    space.seed(seed, 1);
    return solve(space, problem, resolution, () => {}).states.flatMap(({ Q }) => [Q[0][0], Q[1][1]]);
  });
  t.ok(norms.flat().every((norm) => norm > 0));
});

t.test("a cohort has one turn in a step at most, and is taken as often wherever it stands in the queue", async (t) => {
  const steps = 4000;
  space.seed(0, 1);
  for (const [cohorts, rate] of [
    [7, 0.9],
    [50, 0.13],
  ]) {
    const visits = new Visits(cohorts, 0.3, space.uniform);
    const seen = [];
    for (let step = 0; step < steps; step++)
      visits.step(
        rate,
        () => seen[seen.push([]) - 1],
        (times) => times.push(step),
      );
    const gaps = seen.flatMap((times) => times.slice(1).map((time, index) => time - times[index]));
    const share = (gap) => gaps.filter((each) => each === gap).length / gaps.length;
    const geometric = (gap) => gap && -Math.expm1(-rate) * Math.exp(-rate * (gap - 1));
    near(t, [0, 1, 2, 5, 12].map(share), [0, 1, 2, 5, 12].map(geometric), { absolute: 0.008 });
  }
});
