import fc from "fast-check";
import t from "tap";
import { tabulate } from "../../lib/arrays.js";
import { near } from "../../lib/testing.js";
import { diagramOf, statesAt } from "./branches.js";
import { siteDiagram } from "./equilibrium.js";
import { descendFrom, equilibriumFaults, plainProblem, stateFaults } from "./search/testing.js";
import { siteEquilibrium as equilibrium, labels, polynomial, stateOn } from "./testing.js";

const INF = Number.POSITIVE_INFINITY;
const anti = (activation, K, alpha) => stateOn(equilibrium({ activation, K, alpha }), "anti-specialized");
const nudged = (y, size, seed) => y.map((value, i) => value + size * Math.sin(seed * (i + 1) ** 2));

t.test(
  "the anti-specialized state has the unstable modes of a dense Hessian computed apart from this package",
  async (t) => {
    for (const [activation, K, alpha, modes] of [
      ["relu", 3, 17, 1],
      ["relu", 5, 17, 6],
      ["relu", 7, 17, 0],
      ["relu", 20, 17, 0],
      ["erf", 3, 200, 1],
      ["erf", 5, 70, 11],
      ["erf", 5, 150, 15],
    ]) {
      const { stability, unstableModes } = anti(activation, K, alpha);
      t.same([stability, unstableModes], [modes ? "unstable" : "metastable", modes], `${activation}, K = ${K}`);
    }
  },
);

t.test("every label and count agrees with the dense Hessian of the full free energy", async (t) => {
  for (const [activation, K, alpha] of [
    ["erf", 2, [10, 40, 3000]],
    ["erf", 5, [44.4, 50, 3000]],
    ["relu", 4, [6.275, 6.28, 17]],
    ["relu", 6, [40, 50]],
    ["x + x^2", 3, [0.2, 2]],
  ]) {
    t.same(equilibriumFaults(equilibrium({ activation, K, alpha })), [], `${activation}, K = ${K}`);
  }
  const weights = fc.array(fc.constantFrom(0, 0.01, 0.05, 0.2), { minLength: 6, maxLength: 6 });
  const property = fc.property(weights, fc.integer({ min: 2, max: 4 }), fc.nat(30), (higher, K, step) => {
    const { averages, kernel } = polynomial([0, 1, ...higher, 0.01]);
    const diagram = siteDiagram(kernel, K);
    const alpha = diagram.transitions[0].alphaS * 1.1 ** (step - 2.5);
    return statesAt(diagram, alpha).every(
      (state) => stateFaults(plainProblem({ K }, alpha, averages), state).length === 0,
    );
  });
  t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns: 40 }));
});

t.test("the dense Hessian catches a saddle that is called metastable, and a wrong count", async (t) => {
  const state = anti("relu", 4, 17);
  const faults = (change) =>
    stateFaults(plainProblem({ activation: "relu", K: 4 }, 17), { ...state, ...change }).join();
  t.match(faults({ stability: "metastable", unstableModes: 0 }), /3 to 3 unstable modes, not 0$/);
  t.match(faults({ unstableModes: 4 }), /not 4$/);
  t.match(faults({ R: state.R + 1e-3 }), /gradient/);
});

t.test(
  "minimizing over all overlaps leaves each unstable state, returns to each stable one, and finds none below the global",
  async (t) => {
    for (const [activation, K, alpha] of [
      ["erf", 3, 34.3],
      ["erf", 4, 45],
      ["relu", 4, 17],
    ]) {
      const { states } = equilibrium({ activation, K, alpha });
      const problem = plainProblem({ activation, K }, alpha);
      const bottom = (state, size, seed) =>
        descendFrom(problem, nudged(problem.coordinates(state), size, seed)).freeEnergy;
      for (const state of states) {
        const drop = state.freeEnergy - bottom(state, 3e-3, 1);
        t.equal(drop > 1e-7, state.stability === "unstable", `${activation}, K = ${K}, ${state.branch}`);
      }
      const lowest = Math.min(...tabulate(3, (i) => bottom(states[0], 0.5, i + 1)));
      t.ok(lowest > states.find(({ stability }) => stability === "global").freeEnergy - 1e-9);
    }
  },
);

t.test("ReLU's anti-specialized branch turns stable where k''(S) = (k'(R) − k'(S))/(R − S)", async (t) => {
  const slope = (c) => 1 / 4 + Math.asin(c) / (2 * Math.PI);
  for (const K of [6, 10, 100]) {
    const onset = ({ branch, stability }) => branch === "anti-specialized" && stability === "metastable";
    const { from } = equilibrium({ activation: "relu", K, alpha: 100 }).curves.lines.find(onset);
    const [before, on] = [1 - 1e-9, 1].map(
      (factor) => equilibrium({ activation: "relu", K, alpha: from * factor }).states,
    );
    t.equal(before.at(-1).unstableModes, ((K - 1) * (K - 2)) / 2);
    t.same(labels(on), ["unspecialized unstable", "specialized global", "anti-specialized metastable"]);
    const { R, S } = on.at(-1);
    near(t, (slope(R) - slope(S)) / (R - S), 1 / (2 * Math.PI * Math.sqrt(1 - S * S)), { relative: 1e-10 });
  }
});

t.test("large K has the labels of K = ∞, and counts of order K²", async (t) => {
  for (const [activation, alpha] of [
    ["erf", 65],
    ["relu", 7],
    ["relu", 1e15],
    ["max(x, 0) + erf(x)", 6.4],
  ]) {
    const [large, limit] = [1e6, INF].map((K) => equilibrium({ activation, K, alpha }).states);
    t.same(labels(large), labels(limit));
    t.same(
      large.map(({ unstableModes }) => (unstableModes >= 1e6 ? INF : unstableModes)),
      limit.map(({ unstableModes }) => unstableModes),
    );
  }
  t.equal(equilibrium({ activation: "relu", K: 1e6, alpha: 7 }).states[0].unstableModes, (1e6 - 1) ** 2);
});

t.test("α_s is where the minimum appears, also if that is past the fold", async (t) => {
  const { transitions, branches } = siteDiagram(polynomial([0, 0.64, 0.031, 0, 0.0052]).kernel, 100);
  const saddle = branches.find(({ branch, stability }) => branch === "specialized" && stability === "unstable");
  t.equal(saddle.to, transitions[0].alphaS);
  t.equal(saddle.from, branches.find(({ branch }) => branch === "barrier").from);
  t.equal(saddle.at((saddle.from + saddle.to) / 2).unstableModes, 99);
});

t.test("with a quadratic kernel the anti-specialized state is a rotation of the global one", async (t) => {
  for (const K of [4, INF]) {
    const { states } = equilibrium({ activation: "x + x^2", K, alpha: 2 });
    t.same(labels(states), ["unspecialized unstable", "specialized global", "anti-specialized global"]);
    near(t, states[2].freeEnergy, states[1].freeEnergy, { relative: 1e-12 });
  }
});

t.test("no state is called global where a saddle lies below it", async (t) => {
  // The specialized branch falls below the plateau at α = 2, and is a saddle as far as `onset`.
  const stretch = (kind, from, to, start) => ({ kind, from, to, start, at: (alpha) => ({ freeEnergy: 3 - alpha }) });
  const diagram = (onset) =>
    diagramOf({
      unspecialized: () => ({ freeEnergy: 1 }),
      positive: [stretch("barrier", 1, 4, 0), stretch("saddle", 1, onset, 0.2), stretch("minimum", onset, INF, 0.3)],
    });
  t.same(diagram(1.5).transitions, [{ order: "first", alphaS: 1.5, alphaC: 2, alphaD: 4 }]);
  t.throws(() => diagram(3), /^Near α = 3 no site-symmetric state is the global minimum/);
});
