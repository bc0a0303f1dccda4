import { equilibrium, equilibriumPhases, landscape } from "../../theory/equilibrium/index.js";
import { replica, replicaPhases } from "../../theory/replica/index.js";
import { fastest, type Suite } from "../timing.js";

const JOBS: Record<string, (activation: string) => unknown> = {
  "search, K = 5, 200 α": (activation) => equilibrium({ activation, K: 5, points: 200 }),
  "search, K = 4, M = 2, 200 α": (activation) => equilibrium({ activation, K: 4, M: 2, points: 200 }),
  "search, K = 1000, M = 2, 200 α": (activation) => equilibrium({ activation, K: 1000, M: 2, points: 200 }),
  "equilibrium, K = 5, 200 α": (activation) => equilibrium({ activation, K: 5, points: 200, symmetry: "site" }),
  "equilibrium, K = 1e6, 200 α": (activation) => equilibrium({ activation, K: 1e6, points: 200 }),
  "landscape, K = 5, 200 points": (activation) => landscape({ activation, K: 5, alpha: 50, points: 200 }),
  "phase diagram, 50 K": (activation) => equilibriumPhases({ activation, K: "2:51" }),
  "replica, β = 1, 200 α": (activation) => replica({ activation, beta: 1, points: 200 }),
  "replica, β = 1e6, 200 α": (activation) => replica({ activation, beta: 1e6, points: 200 }),
  "phase diagram, 47 β": (activation) => replicaPhases({ activation, beta: "1e-8:1e6:x2" }),
};

const suite: Suite = async () => {
  const rows = [];
  for (const [job, work] of Object.entries(JOBS)) {
    const time = async (activation: string): Promise<number> => 1000 * (await fastest(() => work(activation), 0.2));
    rows.push({ job, "erf (ms)": await time("erf"), "relu (ms)": await time("relu"), "tanh (ms)": await time("tanh") });
  }
  return rows;
};

export default suite;
