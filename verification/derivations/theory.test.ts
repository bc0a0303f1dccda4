// The checker's formulas and the theory package share no code, so each is a test of the other.
import t from "tap";
import { dynamics, plateau, replica } from "../../entry/index.js";
import { GENERAL_THEORY } from "./problem-set.js";
import { lastClaim } from "./testing.js";

async function agrees(t, head, formula, value, tolerance, at) {
  const verdict = async (number) =>
    (await lastClaim(`${head}\n|${formula} - (${number})| < ${tolerance} at ${at}`)).verdict;
  t.same([await verdict(value), await verdict(value + 3 * tolerance)], ["verified", "failed"], formula);
}

t.test("the general ODEs and ε_g are those that dynamics integrates", async (t) => {
  const [init, step] = [{ R: 0.4, S: -0.1, Q: 0.9, C: 0.2 }, 0.01];
  const times = [0, step, 2 * step];
  const { points } = dynamics({ K: 3, eta: 0.7, order: "small-eta", scaling: "sqrt", init, times });
  const at = `K = M = 3, eta = 0.7, ${Object.entries(init)
    .map((pair) => pair.join(" = "))
    .join(", ")}`;
  const weights = "1/sqrt(3), 1/sqrt(3)";
  const rates = { R: "F_R(1, 1", S: "F_R(1, 2", Q: "2 F_Q(1, 1", C: "2 F_Q(1, 2" };
  for (const [name, start] of Object.entries(rates)) {
    const slope = (-3 * points[0][name] + 4 * points[1][name] - points[2][name]) / (2 * step);
    await agrees(t, GENERAL_THEORY, `${start}, ${weights})`, slope, 1e-6, at);
  }
  await agrees(t, GENERAL_THEORY, "E(1/sqrt(3))", points[0].epsilon, 1e-13, at);
});

t.test("the topic's plateau is the one that the solver finds", async (t) => {
  const { R, Q, epsilon } = plateau({ K: 7 });
  for (const [name, value] of Object.entries({ R_pl: R, Q_pl: Q, eps_pl: epsilon })) {
    await agrees(t, "topic: online", name, value, 1e-10, "K = 7");
  }
});

t.test("the replica solver's states are saddle points of the topic's f", async (t) => {
  const { states } = replica({ alpha: 80, beta: 2 });
  t.ok(states.some(({ branch }) => branch === "specialized"));
  for (const { Delta, delta, CTilde, epsilon, freeEnergy } of states) {
    const at = `alpha = 80, beta = 2, Delta = ${Delta}, delta = ${delta}, Ctilde = ${CTilde}, Shat = 1 - Delta, phat = 1 - delta`;
    await agrees(t, "topic: replica", "f", freeEnergy, 1e-8, at);
    await agrees(t, "topic: replica", "eps_g", epsilon, 1e-10, at);
    await agrees(t, "topic: replica", "(|df/dDelta| + |df/ddelta| + |df/dShat| + |df/dphat|)", 0, 1e-6, at);
  }
});
