import t from "tap";
import { lastOf, linspace } from "../../lib/arrays.js";
import { near } from "../../lib/testing.js";
import { resolutionOf, stepsAtUnitPace } from "./cost.js";
import { problemOf } from "./fixed-set.js";
import { floatTable } from "./float-table.js";
import { solve } from "./solve.js";
import { createWorkspace } from "./workspace.js";

const space = createWorkspace(2e7);
const INPUT = { K: 2, eta: 0.5, alpha: 1, time: 1 };

t.test("the kernel's floats are g and g', or NaN near a kink and far out", async (t) => {
  const fields = [...linspace(-5, 4.5, 28), -1e-9, 1e-9, 0.37, 20];
  const g = {
    value: (x) => Math.sin(x) + Math.max(0, x) + Math.abs(x - 0.371),
    slope: (x) => Math.cos(x) + Number(x > 0) + Math.sign(x - 0.371),
    features: [],
  };
  const [x, values, slopes] = [0, 1, 2].map(() => space.allocate(16));
  const { entries } = space.entriesOf(true);
  entries.set(fields, 2 * x);
  space.useFloats(true);
  t.notOk(space.activate(space.place(floatTable(g)), x, values, slopes, 16));
  const read = (address) => [...entries.subarray(2 * address, 2 * address + 32)];
  near(t, read(values).slice(0, 30), fields.slice(0, 30).map(g.value), { absolute: 2e-6 });
  near(t, read(slopes).slice(0, 30), fields.slice(0, 30).map(g.slope), { absolute: 2e-6 });
  t.same(read(values).slice(30).map(Number.isNaN), [true, true]);
});

t.test("a solution takes doubles where floats would round its asymmetry away", async (t) => {
  const isInFloats = (init) => {
    const problem = problemOf({ ...INPUT, init: { R: 0, S: 0, Q: 1, C: 0, ...init } });
    space.seed(0, 1);
    return solve(space, problem, resolutionOf(problem, 16, 0.5, 256), () => {}).floats.examples;
  };
  t.same([{ R: 1e-10 }, { R: 1e-40 }, { C: 1 - 1e-12 }].map(isInFloats), [true, false, false]);
});

t.test("floats in the weights change nothing, and give way to doubles where the noise dies out", async (t) => {
  const solved = (input, weights) => {
    const problem = problemOf({ ...INPUT, init: { R: 0.2, S: 0, Q: 1, C: 0 }, ...input });
    const floats = { examples: true, weights };
    const resolution = resolutionOf(problem, stepsAtUnitPace(problem), 0.5, 1024, { floats, thinFrom: 1e9 });
    space.seed(0, 1);
    return solve(space, problem, resolution, () => {});
  };
  const [rounded, exact] = [true, false].map((weights) => solved({ alpha: 5, time: 60 }, weights));
  t.ok(rounded.floats.weights);
  near(t, lastOf(rounded.states).epsilon, lastOf(exact.states).epsilon, { relative: 1e-4 });
  t.same(solved({ alpha: 0.1, time: 20 }, true).floats, { examples: true, weights: false });
});
