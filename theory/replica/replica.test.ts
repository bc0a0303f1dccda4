import fc from "fast-check";
import t from "tap";
import { toJson } from "../../lib/format.js";
import { near } from "../../lib/testing.js";
import { equilibrium } from "../equilibrium/equilibrium.js";
import { criticals, labels, stateOn } from "../equilibrium/testing.js";
import { replicaFreeEnergy } from "./free-energy.js";
import { replica, replicaPhases, replicaStates } from "./replica.js";

const VARIABLES = ["Delta", "delta", "SHat", "pHat", "CTilde"];

// These values solve ∇f = 0 for the f of docs/replica.md, by a solver apart from this package.
t.test("the saddles and transitions have their independently computed values", async (t) => {
  for (const [experiment, transition, values] of [
    [
      { activation: "erf", beta: 100, alpha: 3 },
      [1.64003795158, 1.80176331392],
      [0.942341856991, 0.891836670953, 0.0026431662439, 0.00173511005311, 3.46451745699, 0.0153500577842],
    ],
    [
      { activation: "relu", beta: 1, alpha: 10 },
      [6.85398163397, 6.85398163397],
      [0.598541272569, 0.367035075113, 0.0613754021347, 0.0553630238534, 1.60891509828, 0.431999708088],
    ],
  ]) {
    const result = replica(experiment);
    const { Delta, delta, epsilon, trainingError, freeEnergy, CTilde } = stateOn(result, "specialized");
    near(t, [Delta, delta, epsilon, trainingError, freeEnergy, CTilde], values, { relative: 1e-10 });
    near(t, criticals(result.transition).slice(0, 2), transition, { relative: 1e-10 });
  }
  // From Newton's method in 90-digit arithmetic.
  const { alphaS, alphaC } = replica({ beta: 1e6, alpha: 1 }).transition;
  near(t, [alphaS, alphaC], [1.00250191664447, 1.03056803102814], { relative: 1e-11 });
});

t.test("the plateau is 1/3 − 1/π for erf and 1/4 − 1/2π for ReLU, with Ŝ = p̂ = 1", async (t) => {
  for (const [activation, plateau] of Object.entries({ erf: 1 / 3 - 1 / Math.PI, relu: 1 / 4 - 0.5 / Math.PI })) {
    const [{ epsilon, SHat, pHat }] = replica({ activation, beta: 3, alpha: 2 }).states;
    near(t, [epsilon, SHat, pHat], [plateau, 1, 1], { relative: 1e-13 });
  }
});

t.test("the five-variable free energy is the printed one for erf", async (t) => {
  const [alpha, beta, Delta, delta, SHat, pHat, CTilde] = [3, 7, 0.4, 0.3, 0.5, 0.8, 0.2];
  const u = 1 / 3 + (delta + pHat - 1) / Math.PI;
  const v = (2 * Math.asin(delta / 2) + pHat) / Math.PI;
  const w = (2 * Math.asin(Delta / 2) + SHat) / Math.PI;
  const energy = (beta * (v - 2 * w + 1 / 3)) / (1 + beta * (u - v)) + Math.log(1 + beta * (u - v));
  const rest = (delta - Delta ** 2) / (delta - 1) - Math.log(1 - delta) - (delta + pHat - (Delta + SHat) ** 2) / CTilde;
  const point = { Delta, delta, SHat, pHat, CTilde };
  near(t, replicaFreeEnergy({ alpha, beta }, point), alpha * energy + rest, { relative: 1e-13 });
  t.throws(() => replicaFreeEnergy({ alpha, beta }, { ...point, CTilde: 0 }), /^CTilde: /);
  t.throws(() => replicaFreeEnergy({ alpha, beta }, { ...point, delta: 1 }), /^delta: /);
});

t.test("its gradient vanishes at every state returned, and ∂f/∂β is 2α times the training error", async (t) => {
  for (const activation of ["erf", "relu"]) {
    for (const beta of [1e-3, 1, 100, 1e5]) {
      const residuals = replica({ activation, beta, points: 25 }).states.flatMap((state) => {
        const { alpha } = state;
        const f = (point, factor = 1) => replicaFreeEnergy({ activation, alpha, beta: beta * factor }, point);
        const gradient = VARIABLES.map((key) => {
          const scale = key === "CTilde" ? state.CTilde : state.pHat;
          const moved = (step) => f({ ...state, [key]: state[key] + step * scale });
          return (8 * (moved(1e-3) - moved(-1e-3)) - (moved(2e-3) - moved(-2e-3))) / 12e-3;
        });
        const heat = (f(state, 1 + 1e-4) - f(state, 1 - 1e-4)) / 2e-4 - 2 * alpha * beta * state.trainingError;
        return [...gradient, heat, f(state) - state.freeEnergy];
      });
      near(t, Math.max(...residuals.map(Math.abs)), 0, { absolute: 1e-6 }, `${activation}, β = ${beta}`);
    }
  }
});

t.test("β → 0 meets the high-temperature theory as K → ∞", async (t) => {
  for (const activation of ["erf", "relu"]) {
    const summary = (result, beta, perUnit) => {
      const { R, Delta = R, epsilon, freeEnergy } = stateOn(result, "specialized");
      return [beta * result.transition.alphaS, beta * result.transition.alphaC, Delta, epsilon, freeEnergy * perUnit];
    };
    const limit = summary(replica({ activation, beta: "0+", alpha: 80 }), 1, 0.5);
    near(t, summary(replica({ activation, beta: 1e-8, alpha: 80e8 }), 1e-8, 0.5), limit, { relative: 1e-8 });
    near(t, summary(equilibrium({ activation, K: "inf", alpha: 80 }), 1, 1), limit, { relative: 1e-12 });
    near(t, summary(equilibrium({ activation, K: 1e6, alpha: 80 }), 1, 1e-6), limit, { relative: 2e-5 });
  }
});

t.test("β = ∞ is the limit of large β, with a perfect student beyond α = 1", async (t) => {
  for (const [activation, alpha] of [
    ["erf", 1.2],
    ["erf", 5],
    ["relu", 0.8],
    ["relu", 1.02],
  ]) {
    const [large, limit] = [1e12, "inf"].map((beta) => replica({ activation, beta, alpha }).states);
    const values = (states) =>
      states.map((state) => [...VARIABLES, "epsilon", "trainingError"].map((key) => state[key]));
    t.same(labels(limit), labels(large));
    near(t, values(limit), values(large), { absolute: 1e-7 });
  }
  t.same(replica({ beta: "inf", alpha: 2 }).transition, {
    order: "first",
    alphaS: 1,
    alphaC: 1,
    alphaD: null,
    replicaSymmetry: "stable",
  });
});

t.test("at β = ∞ a quadratic activation has Δ = 2α − 1, and reaches the teacher without a jump", async (t) => {
  const { laterTransitions, states } = replica({ activation: "x + x^2", beta: "inf", alpha: [0.8, 1, 1.5] });
  t.same(laterTransitions, [{ order: "continuous", alphaS: 1, alphaC: 1, alphaD: 1, replicaSymmetry: "stable" }]);
  const global = states.filter(({ stability }) => stability === "global");
  near(
    t,
    global.map(({ Delta }) => Delta),
    [0.6, 1, 1],
    { absolute: 1e-10 },
  );
});

t.test("at low temperature ReLU has a second, first-order transition", async (t) => {
  const { transition, laterTransitions } = replica({ activation: "relu", beta: 1e6, alpha: 1 });
  near(t, transition.alphaC, Math.PI / 2 - 1 + 2e-6 * Math.PI, { relative: 1e-12 });
  near(t, criticals(laterTransitions[0]).slice(0, 2), [1.0091732141377, 1.01791835548952], { relative: 1e-11 });
});

t.test(
  "near its critical point that transition is still resolved, with a window that grows as (β − β_c)^1.5",
  async (t) => {
    const later = (beta) => replica({ activation: "relu", beta, alpha: 1 }).laterTransitions;
    const [a, b, c] = [12_580, 12_590, 12_600].map(
      (beta) => (later(beta)[0].alphaD - later(beta)[0].alphaS) ** (2 / 3),
    );
    near(t, c - b, b - a, { relative: 0.01 });
    t.same(later(12_570), []);
  },
);

t.test("random inputs give valid states, with the lowest minimum marked global", async (t) => {
  const log = (min, max) => fc.integer({ min: 1000 * min, max: 1000 * max }).map((power) => 10 ** (power / 1000));
  const property = fc.property(fc.constantFrom("erf", "relu"), log(-8, 12), log(-1, 4), (activation, beta, scaled) => {
    const { states } = replicaStates({ activation, beta, alpha: scaled * (1 + 1 / beta) });
    const global = states.filter(({ stability }) => stability === "global");
    const valid = ({ Delta, delta, epsilon, trainingError, freeEnergy, stability }) =>
      Delta ** 2 <= delta &&
      delta <= Delta + 1e-15 &&
      trainingError > 0 &&
      trainingError <= epsilon &&
      (stability === "unstable" || freeEnergy >= global[0].freeEnergy);
    return global.length === 1 && states.every(valid);
  });
  t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns: 400 }));
});

t.test("the echo repeats the run, also for the limits", async (t) => {
  const again = (result) => JSON.parse(toJson(result)).experiment;
  for (const beta of ["0+", 2, "inf"]) {
    const result = replica({ beta, points: 5 });
    t.strictSame(replica(again(result)), result);
  }
  const phases = replicaPhases({ beta: ["0+", 2, "inf"], alpha: 70 });
  t.strictSame(replicaPhases(again(phases)), phases);
  for (const beta of [undefined, 0, -1]) t.throws(() => replica({ beta }), /^beta: /);
});
