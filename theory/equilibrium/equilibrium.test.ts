import fc from "fast-check";
import t from "tap";
import { phaseRows } from "../../commands/phases.js";
import { toJson } from "../../lib/format.js";
import { near } from "../../lib/testing.js";
import { dynamics } from "../online/index.js";
import { equilibriumPhases, siteStates } from "./equilibrium.js";
import { criticals, siteEquilibrium as equilibrium, labels, stateOn } from "./testing.js";

const INF = Number.POSITIVE_INFINITY;
const transitionAt = (activation, K) => equilibrium({ activation, K, alpha: 1 }).transition;

// These values and those of the states solve ∇F = 0 for the F of docs/equilibrium.md, by a solver apart from this package.
t.test("the transitions have their independently computed values", async (t) => {
  for (const [activation, K, order, values] of [
    ["erf", 2, "continuous", [23.675957245, 23.675957245, 23.675957245]],
    ["erf", 5, "first", [44.3378029643, 45.91372021, 62.2145624138]],
    ["shifted-erf", 5, "first", [44.3378029643, 45.91372021, 62.2145624138]],
    ["relu", 2, "continuous", [6.09407389332, 6.09407389332, 6.09407389332]],
    ["relu", 5, "first", [6.28246042082, 6.28322847976, 6.28937916226]],
    ["relu", 10, "first", [6.28522083335, 6.28554844883, 6.28817052534]],
    ["relu", INF, "continuous", [2 * Math.PI, 2 * Math.PI, 2 * Math.PI]],
    // From Newton's method on the printed free energy in 90-digit arithmetic.
    ["erf", 1e6, "first", [60.9925305176792, 69.0873435182518, 12566370.614356]],
    ["relu", 1e6, "first", [6.28318530717997, 6.28318530718003, 6.28318530718044]],
  ]) {
    const transition = transitionAt(activation, K);
    t.equal(transition.order, order);
    near(t, criticals(transition), values, { relative: 1e-11 }, `${activation}, K = ${K}`);
  }
  const { alphaS, alphaC, alphaD } = transitionAt("erf", INF);
  near(t, [alphaS, alphaC], [60.9926, 69.0875], { absolute: 5e-5 });
  t.equal(alphaD, null);
});

t.test("a weak transition has α_c a ninth of the way through its window, as Landau theory says", async (t) => {
  for (const K of [100, 500, 1000, 10_000]) {
    const [s, c, d] = criticals(transitionAt("relu", K));
    near(t, (c - s) / (d - s), 1 / 9, { absolute: 5e-3 }, `K = ${K}`);
  }
});

t.test("the states have their independently computed values", async (t) => {
  const result = equilibrium({ activation: "relu", K: 5, alpha: 17 });
  near(
    t,
    result.states.map(({ R, S, C, epsilon, freeEnergy }) => [R, S, C, epsilon, freeEnergy]),
    [
      [0.211351518839, 0.211351518839, 0.0401323201093, 0.0791377075976, 8.37276926238],
      [0.86266070424, 0.0322788377207, 0.00606048646202, 0.031404341358, 6.64987863999],
      [-0.438083722119, 0.357979243715, 0.00728493033966, 0.0392611679243, 6.97788402013],
    ],
    { relative: 1e-10 },
  );
});

t.test("the branches change at each critical α, and exactly on it each state is listed once", async (t) => {
  const [s, c, d] = criticals(transitionAt("erf", 5));
  const at = (alpha, K = 5) => labels(equilibrium({ K, alpha }).states);
  t.same(at(s * (1 - 1e-12)), ["unspecialized global"]);
  t.same(at(s), ["unspecialized global", "specialized metastable"]);
  t.same(at(s * (1 + 1e-12)), ["unspecialized global", "specialized metastable", "barrier unstable"]);
  t.same(at(c), ["unspecialized global", "specialized global", "barrier unstable"]);
  t.same(at(50), ["unspecialized metastable", "specialized global", "barrier unstable"]);
  t.same(at(d), ["unspecialized metastable", "specialized global"]);
  t.same(at(70), ["unspecialized unstable", "specialized global", "anti-specialized unstable"]);
  t.same(at(transitionAt("erf", 2).alphaC, 2), ["unspecialized global"]);
  t.same(at(40, 2), ["unspecialized unstable", "specialized global"]);
});

t.test("ε_g is the model's, which the on-line theory starts from", async (t) => {
  for (const activation of ["erf", "relu"]) {
    for (const { R, S, C, epsilon } of siteStates({ activation, K: 6, alpha: [1, 50, 100] }).states) {
      const [start] = dynamics({
        activation,
        K: 6,
        eta: 1,
        scaling: "sqrt",
        init: { R, S, C, Q: 1 },
        times: [0],
      }).points;
      near(t, epsilon, start.epsilon, { relative: 1e-11 });
    }
  }
});

t.test("ε_g keeps its digits at extreme α", async (t) => {
  for (const K of [2, 7, 1e6, INF]) {
    const { epsilon } = stateOn(equilibrium({ K, alpha: 1e15 }), "specialized");
    near(t, epsilon, 0.5e-15, { relative: 1e-10 }, `ε_g → 1/2α at K = ${K}`);
  }
  const [{ R, C }] = equilibrium({ K: 7, alpha: 1e-20 }).states;
  near(t, [R, C], [1e-20 / Math.PI, -1e-20 / Math.PI], { relative: 1e-10 }, "R = −C = α k'(0)");
});

t.test("random inputs give valid states whose labels agree with their free energies", async (t) => {
  const log = (min, max) => fc.integer({ min: 1000 * min, max: 1000 * max }).map((power) => 10 ** (power / 1000));
  const units = fc.oneof(fc.integer({ min: 2, max: 12 }), log(1, 6).map(Math.round), fc.constant(INF));
  const alphas = fc.oneof(log(-12, 15), log(0, 2));
  const property = fc.property(fc.constantFrom("erf", "relu"), units, alphas, (activation, K, alpha) => {
    const { states } = siteStates({ activation, K, alpha });
    const global = states.filter(({ stability }) => stability === "global");
    const valid = ({ R, S, C, epsilon, freeEnergy }) =>
      Math.max(R * R, S * S, C * C) <= 1 && epsilon > 0 && freeEnergy >= global[0].freeEnergy * (1 - 1e-12);
    return global.length === 1 && states.every(valid);
  });
  t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns: 400 }));
});

t.test("the automatic range holds the critical values, and the echo repeats the run", async (t) => {
  const result = equilibrium({ activation: "ReLU", K: 5, points: 40, eta: 0.5, time: 10, scaling: "unit" });
  const alphas = new Set(result.states.map(({ alpha }) => alpha));
  t.equal(alphas.size, 40);
  t.ok(criticals(result.transition).every((alpha) => alphas.has(alpha)));
  t.strictSame(equilibrium(result.experiment), result);
  const infinite = equilibrium({ K: "inf", alpha: 80 });
  t.strictSame(equilibrium(JSON.parse(toJson(infinite)).experiment), infinite);
});

t.test("a list of K gives each K's transition, and its states if α is given", async (t) => {
  t.same(phaseRows(equilibriumPhases({ K: "2:3" }))[1], { K: 3, ...transitionAt("erf", 3) });
  const [state] = equilibrium({ K: 3, alpha: 9 }).states;
  t.same(phaseRows(equilibriumPhases({ K: "2:3", alpha: 9, symmetry: "site" }))[1], { K: 3, ...state });
});

t.test("α → ∞ gives the fixed points of on-line learning on the sphere at small η", async (t) => {
  for (const [activation, K, branch, init] of [
    ["erf", 3, "unspecialized", { R: 0.1, S: 0.1, C: 0 }],
    ["erf", 5, "specialized", { R: 0.5, S: 0.1, C: 0 }],
    ["erf", 5, "anti-specialized", { R: -0.2, S: 0.2, C: 0 }],
    ["relu", 5, "unspecialized", { R: 0.1, S: 0.1, C: 0 }],
    ["relu", 5, "anti-specialized", { R: -0.4, S: 0.3, C: 0 }],
    ["relu", 50, "anti-specialized", { R: -0.5, S: 0.02, C: 0 }],
  ]) {
    const online = { eta: 1, order: "small-eta", scaling: "sqrt", spherical: true, times: [1e6] };
    const [end] = dynamics({ activation, K, ...online, init: { ...init, Q: 1 } }).points;
    const values = ({ R, S, C, epsilon }) => [R, S, C, epsilon];
    const state = stateOn(equilibrium({ activation, K, alpha: 1e13 }), branch);
    near(t, values(state), values(end), { absolute: 1e-7 }, `${activation}, K = ${K}, ${branch}`);
  }
});

t.test("erf and ReLU typed as formulas give the built-in results", async (t) => {
  for (const [name, formula] of Object.entries({ erf: "erf(x/sqrt(2))", relu: "max(x, 0)" })) {
    for (const K of [3, 1e6, INF]) {
      const [want, got] = [name, formula].map((activation) => equilibrium({ activation, K, alpha: [7, 70, 1e10] }));
      const values = ({ transition, states }) => [...criticals(transition), ...states.map(({ epsilon }) => epsilon)];
      t.same([got.transition.order, labels(got.states)], [want.transition.order, labels(want.states)]);
      near(t, values(got), values(want), { relative: 1e-9 }, `${formula}, K = ${K}`);
    }
  }
});

t.test("a linear activation has one branch and no transition", async (t) => {
  const { transition, states, notes } = equilibrium({ activation: "linear", K: 3, alpha: 1e12 });
  t.same([transition, labels(states)], [null, ["unspecialized global"]]);
  near(t, states[0].epsilon, 1 / (2 * 3 * 1e12), { relative: 1e-9 }, "only the sum of the units is learned");
  t.match(notes[0], /no transition/);
});

t.test("a key that site symmetry does not cover is refused by name", async (t) => {
  for (const [key, value] of [
    ["alpha", 0],
    ["K", 1],
    ["K", [2, 3]],
    ["M", 4],
    ["T", { offDiagonal: 0.2 }],
    ["T", [1, 2, 3]],
    ["a", 1],
    ["teacherActivation", "relu"],
  ]) {
    t.throws(() => equilibrium({ K: 3, [key]: value }), { name: "InputError", message: new RegExp(`^${key}: `) });
  }
  t.doesNotThrow(() => equilibrium({ K: 4, M: 4, T: [1, 1, 1, 1], a: 0.5, teacherActivation: "ERF", alpha: 1 }));
});
