import { dynamics, fixedPoints, learningRates, plateau } from "../../entry/index.js";
import type { Row } from "../../lib/table.js";
import { fastest, type Suite } from "../timing.js";

const init = { R: 0.01, S: 0, Q: 0.5, C: 0 };

const JOBS: Record<string, () => unknown> = {
  "plateau, erf, K = 5": () => plateau({ K: 5 }),
  "plateau, erf, K = 1e6, η = 1e-8": () => plateau({ K: 1e6, eta: 1e-8 }),
  "plateau, ReLU, K = 5, η = 0.1": () => plateau({ activation: "relu", K: 5, eta: 0.1 }),
  "plateau, ReLU, K = 1e6, η = 1e-7": () => plateau({ activation: "relu", K: 1e6, eta: 1e-7 }),
  "site-symmetric erf curve, K = 10": () => dynamics({ K: 10, eta: 0.04, init, time: 2e4 }),
  "site-symmetric erf curve, K = 10,000": () => dynamics({ K: 1e4, eta: 1e-6, init, time: 1e12 }),
  "general ReLU curve with η², K = 4": () => dynamics({ activation: "relu", K: 4, eta: 0.25, time: 800 }),
  "general small-η erf curve, K = 32": () => dynamics({ K: 32, eta: 1, order: "small-eta", time: 8000 }),
  "over-realizable erf curve to t = 1e6": () => dynamics({ K: 4, M: 2, eta: 1, scaling: "sqrt", time: 1e6 }),
  "fixed points, erf, K = 2, η = 2": () => fixedPoints({ K: 2, eta: 2 }),
  "fixed points, ReLU, K = 5, η = 0.1": () => fixedPoints({ activation: "relu", K: 5, eta: 0.1 }),
  "learning rates, erf, K = 100": () => learningRates({ K: 100 }),
};

/** The on-line theory's other jobs. A curve's final ε_g shows that it ran to convergence. */
const suite: Suite = async () => {
  const rows: Row[] = [];
  for (const [job, work] of Object.entries(JOBS)) {
    const { points } = work() as { points?: { epsilon?: number }[] };
    rows.push({
      job,
      ms: 1000 * (await fastest(work, 0.5)),
      "final ε_g": job.includes("curve") ? points?.at(-1)?.epsilon : null,
    });
  }
  return rows;
};

export default suite;
