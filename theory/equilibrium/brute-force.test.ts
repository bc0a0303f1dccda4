import t from "tap";
import { linspace } from "../../lib/arrays.js";
import { near } from "../../lib/testing.js";
import { statesAt } from "./branches.js";
import { landscape, siteDiagram } from "./equilibrium.js";
import { descend, siteEquilibrium as equilibrium, KERNELS, plainFreeEnergy, polynomial } from "./testing.js";

/** The distinct minima of the printed free energy that a search finds from starts along R − S, lowest first. */
function search(k, K, alpha) {
  // The search moves in R − S, R + (K − 1)S and the log of the first entropy argument, where the valleys are round.
  const overlaps = ([Delta, m, log]) => [
    Delta + (m - Delta) / K,
    (m - Delta) / K,
    (Math.exp(log) + m * m - 1) / (K - 1),
  ];
  const minima = [];
  for (const Delta of linspace(K === 2 ? 0.1 : -0.85, 0.9, 8)) {
    const { point, value } = descend((x) => plainFreeEnergy(k, K, alpha, overlaps(x)), [Delta, 0.9, -4]);
    if (minima.every((other) => Math.abs(other[3] - value) > 1e-8)) minima.push([...overlaps(point), value]);
  }
  return minima.sort((a, b) => a[3] - b[3]);
}

function agrees(t, states, k, K, alpha) {
  const rank = ({ stability }) => (stability === "global" ? 0 : 1);
  // This search keeps site symmetry, in which the anti-specialized state is always a minimum.
  const stable = states.filter(({ branch, stability }) => stability !== "unstable" || branch === "anti-specialized");
  stable.sort((a, b) => rank(a) - rank(b) || a.freeEnergy - b.freeEnergy);
  const found = stable.map(({ R, S, C, freeEnergy }) => [R, S, C, freeEnergy]);
  near(t, found, search(k, K, alpha), { absolute: 1e-5 }, `K = ${K}, α = ${alpha}`);
}

t.test("the wells are the minima that a brute-force search over R, S and C finds", async (t) => {
  for (const [activation, K, alphas] of [
    ["erf", 2, [10, 40]],
    ["erf", 3, [20, 60]],
    ["erf", 5, [45, 50, 90]],
    ["relu", 2, [3, 10]],
    ["relu", 4, [5, 17]],
  ]) {
    for (const alpha of alphas) agrees(t, equilibrium({ activation, K, alpha }).states, KERNELS[activation], K, alpha);
  }
});

t.test("a kernel with a quadratic and a high power specializes in two steps", async (t) => {
  const { k, kernel } = polynomial([0, 1, 0.1, ...Array(8).fill(0), 0.17]);
  const diagram = siteDiagram(kernel, 6);
  const last = diagram.transitions.at(-1);
  t.equal(diagram.transitions.length, 2);
  t.equal(last.order, "first");
  for (const alpha of [(last.alphaS + last.alphaC) / 2, (last.alphaC + last.alphaD) / 2]) {
    agrees(t, statesAt(diagram, alpha), k, 6, alpha);
  }
});

t.test("a quadratic kernel has a continuous transition at every K", async (t) => {
  const { kernel } = polynomial([0, 1, 0.3]);
  for (const K of [3, 1000]) t.match(siteDiagram(kernel, K).transitions, [{ order: "continuous" }]);
});

t.test("kernels that the solver does not cover are refused with the reason", async (t) => {
  t.throws(() => polynomial([0, 0, 1]), /no linear part/);
  t.throws(() => polynomial([0, 1, 1e-9]), /nearly linear/);
  t.throws(() => siteDiagram(polynomial([0, 0.03, 0, 0.5, 0, 0.2]).kernel, 2), /several unspecialized states/);
});

t.test("the landscape is the printed free energy, minimized at each R − S", async (t) => {
  for (const { Delta, R, S, C, freeEnergy } of landscape({ activation: "relu", K: 3, alpha: 9, points: 6 }).points) {
    const f = ([S, C]) => plainFreeEnergy(KERNELS.relu, 3, 9, [S + Delta, S, C]);
    const best = descend(f, [-Delta / 3, -0.4999]);
    near(t, [R - S, f([S, C]), best.value], [Delta, freeEnergy, freeEnergy], { absolute: 1e-9 });
  }
});
