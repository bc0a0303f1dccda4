import { schedule } from "../../entry/index.js";
import type { Suite } from "../timing.js";

const init = { R: 0.02, S: 0, Q: 0.5, C: 0 };

const JOBS = {
  "site-symmetric erf, K = 2, to t = 80": { K: 2, noise: 0.2, time: 80, init },
  "site-symmetric erf, K = 10, to t = 4000": { K: 10, noise: 0.1, time: 4000, init },
  "site-symmetric ReLU, K = 3, to t = 150": { activation: "relu", K: 3, noise: 0.1, time: 150, init },
  "site-symmetric erf, K = 100, to t = 400,000": { K: 100, noise: 0.1, time: 4e5, init },
  "site-symmetric tanh, K = 2, to t = 150": { activation: "tanh", K: 2, noise: 0.1, time: 150, init },
  "general ReLU, K = 4, to t = 150": { activation: "relu", K: 4, noise: 0.1, time: 150 },
  "general erf, K = 4, to t = 400": { K: 4, noise: 0.1, time: 400 },
};

/** Best schedules, each found once. */
const suite: Suite = async () =>
  Object.entries(JOBS).map(([job, input]) => {
    const begin = performance.now();
    const { epsilon, constant, converged } = schedule(input);
    return { job, s: (performance.now() - begin) / 1000, ε_g: epsilon, "best constant": constant.epsilon, converged };
  });

export default suite;
