import { sum } from "../../../lib/arrays.js";
import { batchSeconds } from "../../../verification/simulation/batch.js";
import { type Plan, planSimulation } from "../../../verification/simulation/plan.js";
import { simulationRows } from "../../../verification/simulation/rows.js";
import { simulate as runSimulation } from "../../../verification/simulation/simulate.js";
import type { Needs, Sweepable } from "../sweepable.js";

/** What simulations take if they are run one after another. */
export function simulationNeeds(plans: readonly Plan[]): Needs & { rows: number } {
  return {
    rows: sum(plans.map(({ steps }) => steps.length)),
    seconds: sum(plans.map((plan) => batchSeconds(plan, plan.jobs))),
    bytes: Math.max(...plans.map(({ bytes }) => bytes)),
    runs: plans[0].jobs.length,
  };
}

export const simulate: Sweepable = {
  check: (input) => simulationNeeds([planSimulation(input)]),
  async run(input, options) {
    const result = await runSimulation(input, options);
    const summary = result.states.map(({ state, runs, settled = null, ...means }) => ({
      state,
      runs,
      settled,
      ...means,
    }));
    return { result, rows: simulationRows(result), summary };
  },
};
