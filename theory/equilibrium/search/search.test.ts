import t from "tap";
import { tabulate } from "../../../lib/arrays.js";
import { toJson } from "../../../lib/format.js";
import { LONG, near } from "../../../lib/testing.js";
import { parseExperiment } from "../../experiment/schema.js";
import { dynamics } from "../../online/index.js";
import { equilibrium, equilibriumPhases, equilibriumStates, siteDiagram, siteStates } from "../equilibrium.js";
import { networksFor, setupOf, siteKernel } from "../solve.js";
import { criticals, labels } from "../testing.js";
import { describe, matricesOf } from "./describe.js";
import { searchedDiagram } from "./diagram.js";
import { searchMinima } from "./minima.js";
import { minimize } from "./minimize.js";
import { unstableModes } from "./stability.js";
import { aimedRole, sharedRole, startOf } from "./starts.js";
import { bruteForce, equilibriumFaults, plainProblem, stateFaults } from "./testing.js";

const globalOf = ({ states }) => states.find(({ stability }) => stability === "global");
const setupFor = (input) => setupOf(parseExperiment(input), input.K);

// From minimizing F over all Q and R, by a program apart from this package.
t.test("the states have their independently computed values", async (t) => {
  for (const [input, label, groups, values] of [
    [{ K: 4, M: 2, alpha: 30 }, "unspecialized global", "4:2", [0.0128213225977, 3.55589044584]],
    [{ activation: "relu", K: 4, M: 2, alpha: 10 }, "specialized global", "2×(2:1)", [0.0403960773747, 3.33721769229]],
    [{ K: 2, M: 4, alpha: 100 }, "partly-specialized global", "1:1 1:3", [0.0165419101483, 6.17577344541]],
    [{ K: 5, alpha: 50 }, "partly-specialized metastable", "1:1 4:4", [0.0159585691346, 6.31632315443]],
  ]) {
    const found = equilibriumStates(input).states.filter((state) => state.groups === groups);
    t.same(labels(found), [label]);
    near(t, [found[0].epsilon, found[0].freeEnergy], values, { relative: 1e-7 });
  }
});

t.test("the stable states are the minima that random starts over all matrices find, each once", async (t) => {
  for (const input of [
    { K: 4, M: 3, alpha: 220 },
    { activation: "relu", K: 3, T: [2, 1, 0.5], alpha: 30 },
    { K: 3, M: 2, T: { offDiagonal: 0.4 }, a: [0.9, -0.4], alpha: 90 },
    { activation: "sign", K: 3, alpha: 3.55 },
    { activation: "abs(x)", K: 2, M: 3, alpha: 4 },
    { activation: "relu", teacherActivation: "erf", K: 2, alpha: 20 },
  ]) {
    const result = equilibriumStates(input);
    const stable = result.states
      .filter(({ stability }) => stability !== "unstable")
      .sort((a, b) => a.freeEnergy - b.freeEnergy);
    const energies = (states) => states.map(({ freeEnergy }) => freeEnergy);
    near(
      t,
      energies(stable),
      energies(bruteForce(result.experiment, input.alpha, 24)),
      { absolute: 1e-8 },
      toJson(input),
    );
    t.equal(stable[0], globalOf(result));
    t.same(equilibriumFaults(result), []);
  }
});

t.test("the unstable modes of states with several families are those of the dense Hessian", async (t) => {
  for (const [input, aimed, against] of [
    [{ activation: "relu", K: 6, M: 6, alpha: 17 }, 2, 0],
    [{ activation: "relu", K: 7, M: 7, alpha: 12 }, 3, 4],
    [{ activation: "relu", K: 9, M: 4, alpha: 40 }, 0, 9],
    [{ activation: "erf", K: 10, M: 2, alpha: 3000 }, 4, 0],
    [{ activation: "erf", K: 8, M: 5, alpha: 900 }, 4, 0],
  ]) {
    const setup = setupFor(input);
    const networks = networksFor(setup);
    const roles = [
      aimedRole(networks, aimed, 0),
      aimedRole(networks, against, 0, -1),
      sharedRole(networks, input.K - aimed - against),
    ];
    const state = minimize(networks, startOf(networks, roles), input.alpha);
    const described = describe(networks, state);
    const modes = unstableModes(networks, state);
    const listed = {
      ...described,
      ...matricesOf(networks, described.blocks),
      alpha: input.alpha,
      stability: "unstable",
    };
    const faults = (count) => stateFaults(plainProblem(setup.echo, input.alpha), { ...listed, unstableModes: count });
    t.same(faults(modes), [], described.groups);
    t.match(faults(modes + 1), [/unstable modes, not/], "one more is caught");
  }
});

t.test("the search alone finds the transitions of the site-symmetric solver", async (t) => {
  for (const input of [{ K: 2 }, { K: 4 }, { activation: "relu", K: 3 }]) {
    const setup = setupFor(input);
    const [found, exact] = [
      searchedDiagram(networksFor(setup), { asked: [], wanted: () => [] }),
      siteDiagram(siteKernel(setup), input.K),
    ];
    t.same(
      found.transitions.map(({ order }) => order),
      exact.transitions.map(({ order }) => order),
    );
    near(t, criticals(found.transitions[0]), criticals(exact.transitions[0]), { relative: 1e-7 });
  }
});

t.test(
  "the search leaves the site-symmetric states as they are, and adds every number of specialized students",
  async (t) => {
    const input = { K: 6, alpha: 55 };
    const [{ states }, site] = [equilibriumStates(input), siteStates(input).states];
    t.strictSame(states.slice(0, site.length), site);
    t.same(
      states.slice(site.length).map(({ specialized }) => specialized),
      [1, 2, 3, 4],
    );
  },
);

t.test("among 1,000 students the global state has the best of all numbers of specialized ones", LONG, async (t) => {
  const input = { K: 1000, M: 3, alpha: 54 };
  const networks = networksFor(setupFor(input));
  const withCount = (count) => startOf(networks, [aimedRole(networks, count, 0), sharedRole(networks, 1000 - count)]);
  const energies = tabulate(1001, (count) => minimize(networks, withCount(count), input.alpha).freeEnergy);
  const result = equilibriumStates(input);
  const { branch, specialized, freeEnergy, Q } = globalOf(result);
  t.same([branch, specialized, Q], ["partly-specialized", energies.indexOf(Math.min(...energies)), undefined]);
  near(t, freeEnergy, Math.min(...energies), { relative: 1e-12 });
  t.ok(toJson(result).length < 5000);
});

// From BFGS over all matrices (bruteForce), which is too slow at this size to run here.
t.test("two idle students that cancel are found as a minimum", async (t) => {
  const minima = searchMinima(networksFor(setupFor({ activation: "x^3", K: 5 })), 0.15, { stream: 0, resizes: false });
  near(t, minima[1].freeEnergy, 5.651495249046, { relative: 1e-9 });
});

t.test("ε_g is the model's, with the teachers in their given order", async (t) => {
  const model = { activation: "relu", K: 3, M: 3, T: [0.5, 2, 0.5], a: [0.4, 0.7, 0.4], scaling: "sqrt" };
  const { Q, R, epsilon } = globalOf(equilibriumStates({ ...model, alpha: 40 }));
  near(t, dynamics({ ...model, eta: 1, init: { Q, R }, times: [0] }).points[0].epsilon, epsilon, { relative: 1e-11 });
});

t.test("an even activation specializes at α k''(0) = 1, at any K", async (t) => {
  for (const K of [2, "inf"]) {
    const { transition } = equilibriumStates({ activation: "abs(x)", K, alpha: 1 });
    t.equal(transition.order, "continuous");
    near(t, transition.alphaC, Math.PI / 2, { relative: 1e-8 });
  }
});

t.test("a quadratic kernel, whose minima drift in flat valleys, has one transition", async (t) => {
  const { transition, laterTransitions, states } = equilibriumStates({ activation: "x + x^2", K: 5, M: 3, alpha: 2 });
  t.same([transition.order, laterTransitions, states.length], ["continuous", [], 2]);
});

t.test("sign at large K approaches K = ∞, where ε_g falls as 1/α", async (t) => {
  const [large, limit] = [500, "inf"].map((K) => equilibriumStates({ activation: "sign", K, alpha: 8 }));
  near(t, [large.transition.alphaC, globalOf(large).epsilon], [limit.transition.alphaC, globalOf(limit).epsilon], {
    relative: 1e-2,
  });
  near(t, globalOf(equilibriumStates({ activation: "sign", K: "inf", alpha: 1e12 })).epsilon, 1e-12, {
    relative: 1e-9,
  });
});

t.test("label noise adds α·noise²/2 per unit to every free energy, and changes nothing else", async (t) => {
  for (const [K, units] of [
    [2, 2],
    ["inf", 1],
  ]) {
    const [clean, noisy] = [0, 0.5].map((noise) => equilibrium({ K, alpha: 80, noise, symmetry: "site" }));
    const parts = ({ states, landscape, curves }) => [...states, ...landscape, ...curves.lines[0].points];
    const shifted = parts(clean).map((state) => ({
      ...state,
      freeEnergy: state.freeEnergy + ((state.alpha ?? 80) * units) / 8,
    }));
    t.same(parts(noisy), shifted);
  }
});

t.test("at α_c each of the two global states is listed once", async (t) => {
  const { alphaC } = siteStates({ K: 5, alpha: 1 }).transition;
  const { states } = equilibriumStates({ K: 5, alpha: alphaC, noise: 0.1, symmetry: "site" });
  t.same(labels(states), ["unspecialized global", "specialized global", "barrier unstable"]);
});

t.test("the echo repeats a search, and a list of K takes one M", async (t) => {
  const input = { K: 2, M: 3, T: { offDiagonal: 0.2 }, alpha: 80 };
  const result = equilibrium({ ...input, noise: 0.3 });
  t.strictSame(equilibrium(JSON.parse(toJson(result)).experiment), result);
  const { epsilon, freeEnergy, Q, R } = globalOf(result);
  const problem = plainProblem(result.experiment, 80);
  const plain = problem.evaluate(problem.coordinates({ Q, R }));
  near(t, [epsilon, freeEnergy], [plain.epsilon, plain.freeEnergy], { relative: 1e-10 });
  const [{ K, alphaC }] = equilibriumPhases({ ...input, K: [2], alpha: undefined }).transitions;
  near(t, [K, alphaC], [2, result.transition.alphaC], { relative: 1e-8 });
});

t.test("what the search does not cover is refused by name", async (t) => {
  for (const [key, input] of [
    ["T", { K: 3, T: { offDiagonal: 1 } }],
    ["T", { K: 2, T: [1, 0] }],
    ["a", { K: 9, a: tabulate(9, (n) => n + 1) }],
    ["a", { K: 3, a: [1, 2] }],
    ["M", { K: 1e5, M: 2 }],
    ["M", { K: "inf", M: 2 }],
    ["alpha", { K: 3, M: 2, alpha: 1e12 }],
    ["teacherActivation", { K: 2, teacherActivation: "sign" }],
    ["teacherBias", { K: 2, teacherBias: 0.5 }],
    ["spectrum", { K: 2, spectrum: { values: [1, 2] } }],
    ["drift", { K: "inf", drift: 0.1 }],
  ]) {
    t.throws(() => equilibrium(input), { name: "InputError", message: new RegExp(`^${key}: `) });
  }
});
