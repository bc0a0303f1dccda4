import t from "tap";
import { findRoot } from "../../../lib/roots.js";
import { near } from "../../../lib/testing.js";
import { statesAt } from "../../equilibrium/branches.js";
import { siteStates } from "../../equilibrium/equilibrium.js";
import { parseExperiment } from "../../experiment/schema.js";
import { replicaFreeEnergy } from "../free-energy.js";
import { replica, replicaStates } from "../replica.js";
import { Curve } from "./curve.js";
import { finiteDiagram } from "./diagram.js";
import { coordinateOf, type Family, firstGuess } from "./equations.js";
import { finiteSetting } from "./model.js";
import { isRotating } from "./rotation.js";
import { valuesOf } from "./saddle.js";
import { trackOf } from "./unspecialized.js";

const settingOf = ({ beta, ...input }) => finiteSetting(parseExperiment(input), beta);
const labels = (states) => states.map(({ branch, stability }) => `${branch} ${stability}`);
const pick = (state, keys) => keys.map((key) => state[key]);

/** One state of a curve, at its coordinate c, without the rest of the diagram. */
function nodeAt(input, c, { family = "specialized", fine = 5.5 }: { family?: Family; fine?: number } = {}) {
  const setting = settingOf(input);
  const curve = new Curve({ setting, resolutions: { coarse: 4.5, fine } }, family);
  curve.add(c, firstGuess(setting, family));
  const sample = curve.at(c);
  return { alpha: sample.alpha, ...valuesOf(setting, sample), rotates: () => isRotating(setting, trackOf(curve), c) };
}

/** The labels at one α, from rules that are too coarse for the numbers. */
function roughLabels(input, alpha) {
  return labels(
    statesAt(finiteDiagram(settingOf(input), { upTo: alpha, resolutions: { coarse: 3, fine: 3.5 } }), alpha),
  );
}

t.test("a state has the values of a separate solver, and errors that cover a much finer rule", async (t) => {
  const { states, transition } = replicaStates({ K: 2, beta: 8, alpha: [2, 3.62, 8] });
  // The saddle of f by Newton's method, on plain grids in C. Those of 24, 36 and 56 points in each ω give the same digits.
  const separate = { R: 0.875483, S: 0.108629, C: -0.005616, q: 0.784836, p: 0.18403, freeEnergy: 3.36346 };
  for (const key in separate) near(t, states[4][key], separate[key], { absolute: states[4].errors[key] }, key);

  // From finiteDiagram with the resolutions 5.5 and 7.5.
  const keys = ["R", "S", "C", "q", "p", "epsilon", "trainingError", "freeEnergy", "replicon"];
  const finer = [
    [0.448693, 0.448693, -0.06405168, 0.4077263, 0.4077263, 0.03503848, 0.02256238, 1.878704, 0.2198007],
    [0.4749446, 0.4749446, -0.03194709, 0.4532331, 0.4532331, 0.022973, 0.01659137, 2.46948, 0.201713],
    [0.5007966, 0.4491355, -0.03188588, 0.4551874, 0.451339, 0.02294118, 0.01657, 2.469476, 0.1974487],
    [0.4916168, 0.4916168, -0.005320295, 0.4842045, 0.4842045, 0.01627296, 0.01240391, 3.59572, 0.4517047],
    [0.8754861, 0.1086253, -0.005616741, 0.7848413, 0.184024, 0.009401803, 0.007896141, 3.363449, 0.09738452],
  ];
  const past = ["unspecialized unstable", "specialized global"];
  t.same(labels(states), ["unspecialized global", ...past, ...past]);
  for (const [i, { errors, ...state }] of states.entries()) {
    const missed = keys.filter((key, j) => !(Math.abs(state[key] - finer[i][j]) <= errors[key]));
    t.same(missed, []);
    t.ok(errors.epsilon < 2e-3 * state.epsilon);
  }
  near(t, transition.alphaC, 3.604604, { absolute: transition.errors.alphaC });
});

t.test("kinks are averaged to four digits", async (t) => {
  // From NumPy, with Gauss–Legendre panels that end at the teachers' kinks. 24 and 36 points in each agree to 1e-5.
  const [R, S] = [0.864788, 0.097791];
  const cool = nodeAt({ activation: "relu", K: 2, beta: 2 }, coordinateOf(Math.log((R - S) / (1 - R + S)), 8));
  near(t, pick(cool, ["alpha", "R", "q", "p", "epsilon"]), [8, R, 0.763102, 0.165774, 0.0389495], { relative: 5e-4 });
  // As β → 0, R/(1 − R²) = αβ k'(R), and |x| has k'(R) = (2/π) asin R.
  const hot = nodeAt({ activation: "abs(x)", K: 3, beta: 1e-3 }, coordinateOf(1.5, 4000));
  near(t, (1e-3 * hot.alpha * 2 * Math.asin(hot.R)) / Math.PI, hot.R / (1 - hot.R ** 2), { relative: 1e-3 });
});

t.test("one linear unit has its closed form", async (t) => {
  const [beta, noise] = [20, 0.4];
  for (const state of replicaStates({ activation: "linear", K: 1, beta, noise, alpha: [0.3, 1.5, 40] }).states) {
    // Z is Gaussian, so with B = 1 + βV the forces are m̂ = V̂ = β/B and q̂ = (β/B)² ⟨(τ − ω)²⟩.
    const { alpha } = state;
    const at = (V) => {
      const B = 1 + beta * V;
      const R = (alpha * beta * V) / B;
      return { B, R, A: 2 - 2 * R - V + noise ** 2, replicon: (R * R) / alpha };
    };
    const V = findRoot(
      (V) => 1 - V - at(V).R ** 2 - at(V).replicon * at(V).A,
      0,
      alpha > 1 ? 1 / (beta * (alpha - 1)) : 1,
    );
    const { B, R, A, replicon } = at(V);
    const freeEnergy = alpha * ((beta * A) / B + Math.log(B)) - Math.log(V) - (1 - V - R * R) / V;
    const want = { R, q: 1 - V, epsilon: 1 - R, trainingError: (A / B + V) / (2 * B), freeEnergy, replicon };
    for (const key in want) near(t, state[key], want[key], { absolute: state.errors[key] }, `${key} at α = ${alpha}`);
  }
});

t.test("a result's experiment repeats it", async (t) => {
  const result = replica({ activation: "relu", K: 1, beta: 2, noise: 0.3, points: 3 });
  t.strictSame(replica(result.experiment), result);
});

t.test("β → 0 meets the high-temperature theory at the same K, in every branch and label", async (t) => {
  const [beta, alphas] = [1e-3, [20, 34.3, 35.5, 60]];
  const { transition, states } = replicaStates({ K: 3, beta, alpha: alphas.map((alpha) => alpha / beta) });
  const hot = siteStates({ K: 3, alpha: alphas });
  const criticals = ["alphaS", "alphaC", "alphaD"];
  t.equal(transition.order, "first");
  for (const key of criticals) {
    near(t, transition[key], hot.transition[key] / beta, { absolute: transition.errors[key] }, key);
    t.ok(transition.errors[key] < 5e-3 * transition[key]);
  }
  t.same(labels(states), labels(hot.states));
  const keys = ["R", "S", "C", "epsilon"];
  for (const [i, state] of states.entries()) {
    near(t, pick(state, keys), pick(hot.states[i], keys), { relative: 2e-3, absolute: 2e-5 });
    near(t, state.freeEnergy, (2 * hot.states[i].freeEnergy) / 3, { relative: 1e-3 });
  }
});

t.test("at high temperature ReLU's anti-specialized state is a saddle too, although its kinks are sharp", async (t) => {
  const input = { activation: "relu", K: 3 };
  for (const family of ["specialized", "anti-specialized"] as const) {
    const { alpha, rotates } = nodeAt({ ...input, beta: 1e-3 }, coordinateOf(0, 8000), { family, fine: 4.5 });
    const hot = siteStates({ ...input, alpha: alpha / 1000 }).states.find(({ branch }) => branch === family);
    t.same([rotates(), hot.stability], family === "specialized" ? [false, "global"] : [true, "unstable"]);
  }
});

t.test("growing K approaches the limit K → ∞, and its replicon", async (t) => {
  const [activation, beta, keys] = ["relu", 4, ["epsilon", "trainingError", "replicon"]];
  const gaps = [3, 4, 6].map((K) => {
    const state = nodeAt({ activation, K, beta }, 1.2, { fine: 4.5 });
    const limit = replicaStates({ activation, beta, alpha: state.alpha }).states.at(-1);
    return keys.map((key) => state[key] / limit[key] - 1);
  });
  t.ok(gaps[0].every((gap) => Math.abs(gap) > 0.02));
  const extrapolated = keys.map((_, i) => 3 * gaps[0][i] - 8 * gaps[1][i] + 6 * gaps[2][i]);
  near(t, extrapolated, [0, 0, 0], { absolute: 0.01 }, "a parabola in 1/K ends at no gap");
});

t.test("at the Bayes point q = R, p = S and C = 0, and the mean prediction halves the error", async (t) => {
  const result = replica({ K: 2, beta: 4, noise: 0.5, alpha: [3, 12] });
  for (const { R, S, C, q, p, epsilon, bayesError, trainingError } of result.states) {
    near(t, [q, p, C], [R, S, 0], { absolute: 1e-4 });
    near(t, [bayesError, trainingError], [epsilon / 2, 0.125], { relative: 1e-3 });
  }
  // There the plateau's replicon reaches 1 just where it turns unstable.
  t.same(
    result.states.map(({ stability, replicaSymmetry }) => `${stability} ${replicaSymmetry}`),
    ["global stable", "unstable broken", "global stable"],
  );
  const plateau = result.curves.lines.find(
    ({ branch, stability }) => branch === "unspecialized" && stability === "global",
  );
  near(t, plateau.points.at(-1).replicon, 1, { absolute: 5e-3 });
});

t.test("beyond the Bayes point a glass comes first, and the transition is marked", async (t) => {
  const { transition, states, notes } = replicaStates({ K: 2, beta: 6, noise: 0.5, alpha: [1, 5.5] });
  const [plateau, glass] = states;
  t.same([plateau.q - plateau.p, plateau.replicaSymmetry], [0, "stable"]);
  t.same([glass.R - glass.S, glass.stability, glass.q - glass.p > 0.1], [0, "global", true]);
  t.same([glass.replicaSymmetry, transition.replicaSymmetry], ["broken", "broken"]);
  t.match(notes.join(), /not exact/);
});

t.test("an even activation leaves R = 0 where its linearized equation says", async (t) => {
  // For g = x² at β → 0, k(c) = 2c², so α β k''(0) = 1 at αβ = 1/4.
  near(t, replicaStates({ activation: "x^2", K: 1, beta: 1e-3, alpha: 1 }).transition.alphaC, 250, { relative: 0.02 });
});

t.test("the free rotation of quadratic students is no instability", async (t) => {
  t.same(roughLabels({ activation: "x^2", K: 3, beta: 1e-3 }, 1000), ["unspecialized unstable", "specialized global"]);
});

t.test("at the Bayes point the branch with R < S is found, although it does not start at α_d", async (t) => {
  t.equal(roughLabels({ K: 5, beta: 4, noise: 0.5 }, 35).at(-1), "anti-specialized unstable");
});

t.test("what is past the limits is refused by name", async (t) => {
  const point = { Delta: 0, delta: 0, SHat: 1, pHat: 1, CTilde: 0.04 };
  t.throws(() => replicaFreeEnergy({ alpha: 80, beta: 1, teacherBias: 1 }, point), /^teacherBias: /);
  for (const [input, message] of [
    [{ K: 7 }, /^K: must be at most 6/],
    [{ beta: 101 }, /^beta: /],
    [{ beta: "0+" }, /^beta: .*use equilibrium/],
    [{ beta: 100, noise: 0.5 }, /^beta, noise: /],
    [{ alpha: 1e7 }, /^alpha: /],
    [{ activation: "x^3 - 3x" }, /too steep or too large for this beta/],
    [{ alpha: 2e4 }, /^alpha, beta: /],
    [{ M: 3 }, /^M: /],
    [{ teacherActivation: "relu" }, /^teacherActivation: /],
    [{ K: undefined, noise: 0.1 }, /^noise: .*Give K/],
  ]) {
    t.throws(() => replica({ K: 2, beta: 1, ...input }), message);
  }
});
