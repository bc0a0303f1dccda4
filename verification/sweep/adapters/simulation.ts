import { batchSeconds } from "../../simulation/batch.js";
import { planSimulation, simulate as run, simulationRows } from "../../simulation/index.js";
import type { Sweepable } from "../sweepable.js";

export const simulate: Sweepable = {
  check(input) {
    const plan = planSimulation(input);
    const { steps, jobs, bytes } = plan;
    return { cells: 10 * steps.length, seconds: batchSeconds(plan, jobs), bytes, runs: jobs.length };
  },
  async run(input, options) {
    const result = await run(input, options);
    return {
      result,
      rows: simulationRows(result),
      summary: result.states.map(({ state, runs, settled = null, ...means }) => ({ state, runs, settled, ...means })),
    };
  },
};
