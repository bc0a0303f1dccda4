import type { ExperimentInput } from "../../theory/experiment/schema.js";
import { replica } from "../../theory/replica/index.js";
import type { Suite } from "../timing.js";

const JOBS: Record<string, ExperimentInput> = {
  "erf, K = 2, β = 8, one α": { K: 2, beta: 8, alpha: 8 },
  "relu, K = 2, β = 2, one α": { activation: "relu", K: 2, beta: 2, alpha: 8 },
  "erf, K = 2, β = 100, diagram": { K: 2, beta: 100 },
  "relu, K = 2, β = 100, diagram": { activation: "relu", K: 2, beta: 100 },
  "erf, K = 5, β = 4, diagram": { K: 5, beta: 4 },
  "relu, K = 5, β = 4, diagram": { activation: "relu", K: 5, beta: 4 },
};

/** Each job takes too long to repeat. */
const suite: Suite = async () =>
  Object.entries(JOBS).map(([job, input]) => {
    const begin = performance.now();
    replica(input);
    return { job, seconds: (performance.now() - begin) / 1000 };
  });

export default suite;
