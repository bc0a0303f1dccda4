import { sum, tabulate } from "../../lib/arrays.js";

/**
 * The exact errors of one linear unit without noise, from Q = ½ and R = 0, at α ≥ 1. Each eigenvalue λ of the
 * Marchenko–Pastur law has dm/dt = −2ηλ m + 2η²λ E, with the training error E = ⟨λ m⟩/2 and ε_g = ⟨m⟩/2.
 */
export function exactLinear(eta, alpha, times) {
  const angles = tabulate(64, (j) => (Math.PI * (j + 0.5)) / 64);
  const lambdas = angles.map((angle) => 1 + 1 / alpha + (2 * Math.cos(angle)) / Math.sqrt(alpha));
  const weights = angles.map((angle, j) => Math.sin(angle) ** 2 / (32 * lambdas[j]));
  const training = (m) => sum(m.map((value, j) => weights[j] * lambdas[j] * value)) / 2;
  const moved = (from, at, h) => {
    const E = training(at);
    return from.map((value, j) => value + 2 * h * eta * lambdas[j] * (eta * E - at[j]));
  };
  let m = lambdas.map(() => 1.5);
  return times.map((time, i) => {
    const h = (time - (times[i - 1] ?? 0)) / 300;
    for (let step = 0; step < 300; step++) m = moved(m, moved(m, m, h / 2), h);
    return { epsilon: sum(m.map((value, j) => weights[j] * value)) / 2, trainingError: training(m) };
  });
}
