import t from "tap";
import { findRoot } from "../../../lib/roots.js";
import { near } from "../../../lib/testing.js";
import { statesAt } from "../../equilibrium/branches.js";
import { siteStates } from "../../equilibrium/equilibrium.js";
import { parseExperiment } from "../../experiment/schema.js";
import { replica, replicaStates } from "../replica.js";
import { Curve } from "./curve.js";
import { finiteDiagram } from "./diagram.js";
import { firstGuess } from "./equations.js";
import { finiteSetting } from "./model.js";
import { valuesOf } from "./saddle.js";

const settingOf = ({ beta, ...input }) => finiteSetting(parseExperiment(input), beta);
const labels = (states) => states.map(({ branch, stability }) => `${branch} ${stability}`);
const pick = (state, keys) => keys.map((key) => state[key]);

t.test("a state has the values of a separate solver, and errors that cover a much finer rule", async (t) => {
  const input = { K: 2, beta: 8, alpha: [2, 3.62, 8] };
  const result = replica(input);
  // From plain Gauss–Hermite grids in NumPy, with 40 nodes in each teacher field. 24 nodes give the same to 5e-6.
  const last = result.states.at(-1);
  const separate = { R: 0.875483, S: 0.108629, C: -0.005616, q: 0.784836, p: 0.18403 };
  for (const key in separate) near(t, last[key], separate[key], { absolute: last.errors[key] }, key);

  const finer = finiteDiagram(settingOf({ K: 2, beta: 8 }), { resolutions: { coarse: 5.5, fine: 7.5 } });
  const exact = input.alpha.flatMap((alpha) => statesAt(finer, alpha));
  t.same(labels(result.states), labels(exact));
  for (const [i, { errors, ...state }] of result.states.entries()) {
    t.same(
      Object.keys(errors).filter((key) => Math.abs(state[key] - exact[i][key]) > errors[key]),
      [],
    );
    t.ok(errors.epsilon < 2e-3 * state.epsilon);
  }
  near(t, result.transition.alphaC, finer.transitions[0].alphaC, { absolute: result.transition.errors.alphaC });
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
  const { states } = replicaStates({ activation: "relu", K: 3, beta: 1e-3, alpha: 8000 });
  t.same(labels(states), labels(siteStates({ activation: "relu", K: 3, alpha: 8 }).states));
});

t.test("growing K approaches the limit K → ∞, and its replicon", async (t) => {
  const [activation, beta, keys] = ["relu", 4, ["epsilon", "trainingError", "replicon"]];
  const gaps = [3, 4, 6].map((K) => {
    const setting = settingOf({ activation, K, beta });
    const curve = new Curve({ setting, resolutions: { coarse: 4.5, fine: 4.5 } }, "specialized");
    curve.add(1.2, firstGuess(setting, "specialized"));
    const sample = curve.at(1.2);
    const limit = replicaStates({ activation, beta, alpha: sample.alpha }).states.at(-1);
    return keys.map((key) => valuesOf(setting, sample)[key] / limit[key] - 1);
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
  t.strictSame(replica(result.experiment), result);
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

t.test("what is past the limits is refused by name", async (t) => {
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
