// Runge–Kutta–Chebyshev steps (van der Houwen and Sommeijer, 1980). Their s stages are stable over about s²/2 relaxation
// times of the fastest mode, so they cross a stiff stretch with no Jacobian and no memory of earlier steps.
import { tabulate } from "../arrays.js";
import { cached } from "../cache.js";
import type { Flow } from "./system.js";

/** Each step leaves a fast mode at most 3/4 of its size. */
const DAMPING = 1;
/** With that damping, s stages are stable up to rate × step = this × (s² − 1). */
const REACH = 0.57;

/** Stage j is a_j + b_j T_j(w0 + w1 z) on y' = z y, and is taken at the share c_j of the step. */
const coefficientsOf = cached(64, (stages: number) => {
  const w0 = 1 + DAMPING / stages ** 2;
  const [T, slope, bend] = [
    [1, w0],
    [0, 1],
    [0, 0],
  ];
  for (let j = 2; j <= stages; j++) {
    T[j] = 2 * w0 * T[j - 1] - T[j - 2];
    slope[j] = 2 * w0 * slope[j - 1] - slope[j - 2] + 2 * T[j - 1];
    bend[j] = 2 * w0 * bend[j - 1] - bend[j - 2] + 4 * slope[j - 1];
  }
  const w1 = slope[stages] / bend[stages];
  const b = T.map((_, j) => bend[Math.max(j, 2)] / slope[Math.max(j, 2)] ** 2);
  return { w0, w1, b, a: T.map((value, j) => 1 - b[j] * value), c: slope.map((value, j) => b[j] * w1 * value) };
});

/** How many evaluations a step of `span` relaxation times takes. */
export const stagesFor = (span: number): number => Math.max(2, Math.ceil(Math.sqrt(1 + span / REACH)));

/** Advances `y` in place by `h`, to second order, where no rate exceeds `fastest`. */
export type ChebyshevStep = (flow: Flow, y: Float64Array, time: number, h: number, fastest: number) => void;

export function createChebyshevStep(size: number): ChebyshevStep {
  const [first, rate, ...states] = tabulate(4, () => new Float64Array(size));
  return (flow, y, time, h, fastest) => {
    const stages = stagesFor(fastest * h);
    const { w0, w1, a, b, c } = coefficientsOf(stages);
    let last = states[0];
    let before = states[1];
    flow(y, first, time);
    before.set(y);
    for (let i = 0; i < size; i++) last[i] = y[i] + c[1] * h * first[i];
    for (let j = 2; j <= stages; j++) {
      flow(last, rate, time + c[j - 1] * h);
      const mu = (2 * w0 * b[j]) / b[j - 1];
      const nu = -b[j] / b[j - 2];
      const pull = (mu * w1 * h) / w0;
      const back = a[j - 1];
      const next = before;
      for (let i = 0; i < size; i++)
        next[i] = y[i] + mu * (last[i] - y[i]) + nu * (before[i] - y[i]) + pull * (rate[i] - back * first[i]);
      before = last;
      last = next;
    }
    y.set(last);
  };
}
