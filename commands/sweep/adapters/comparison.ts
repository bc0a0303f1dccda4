import { parseExperiment } from "../../../theory/experiment/schema.js";
import { compare as runComparison } from "../../../verification/comparison/compare.js";
import { comparisonRows } from "../../../verification/comparison/rows.js";
import { planSettings } from "../../../verification/comparison/settings.js";
import type { Sweepable } from "../sweepable.js";
import { simulationNeeds } from "./simulation.js";

export const compare: Sweepable = {
  check(input) {
    const experiment = parseExperiment(input);
    const plans = planSettings(experiment, ["N"], {});
    const needs = simulationNeeds(plans);
    const { K, M } = plans[0].model;
    if (plans[0].mode === "gibbs") return { ...needs, rows: plans.length, columns: 25 };
    // A curve has a row for each time and each overlap.
    const overlaps = typeof experiment.init?.Q === "number" ? 4 : Math.ceil(K * (M + (K + 1) / 2));
    return { ...needs, rows: needs.rows * (1 + overlaps) };
  },
  async run(input, options) {
    const result = await runComparison(input, options);
    const rows = comparisonRows(result);
    if (result.mode === "gibbs") return { result, rows };
    const summary = result.simulations.map(({ N, runs, deviation, epsilonDeviation, plateauLength }) => ({
      ...{ N, runs, deviation: deviation?.value ?? null, epsilonDeviation: epsilonDeviation?.value ?? null },
      ...{ plateauLength: plateauLength?.value ?? null, exponent: result.exponent?.value ?? null },
    }));
    return { result, rows, summary };
  },
};
