import { rising, sum } from "../../lib/arrays.js";
import { InputError } from "../../lib/errors.js";
import { checkResultSize, valuesOf } from "../../theory/experiment/access.js";
import { gridSize, valuesAt } from "../../theory/experiment/grid.js";
import type { Experiment, ExperimentInput } from "../../theory/experiment/schema.js";
import { numbersPerPoint, type Plan, planWithin } from "../simulation/plan.js";

export type ListKey = "K" | "beta" | "N" | "alpha";

/** Simulations in one comparison. */
const MOST_SETTINGS = 200;

/** The different values of a key, rising. */
export function risingValues(experiment: Experiment, key: ListKey): number[] {
  return rising(valuesOf(experiment, key));
}

/** One simulation for each combination of the keys' values. Each has its own seed, so their errors are independent. */
export function planSettings(
  experiment: Experiment,
  keys: readonly ListKey[],
  shared: ExperimentInput,
  mostPoints = Number.POSITIVE_INFINITY,
): Plan[] {
  const axes = keys
    .map((key) => ({ key, values: risingValues(experiment, key) }))
    .filter(({ values }) => values.length);
  const count = gridSize({ axes });
  if (count > MOST_SETTINGS) {
    const names = axes.filter(({ values }) => values.length > 1).map(({ key }) => key);
    throw new InputError(`${names.join(", ")}: ${count} simulations are above the limit of ${MOST_SETTINGS}.`);
  }
  const seedOf = (index: number): number => Number((BigInt(experiment.seed) + BigInt(index)) % 2n ** 53n);
  const plans: Plan[] = [];
  for (let index = 0; index < count; index++) {
    plans.push(planWithin({ ...experiment, ...shared, ...valuesAt({ axes }, index), seed: seedOf(index) }, mostPoints));
    const sizes = plans.map((plan) => plan.jobs.length * plan.steps.length * numbersPerPoint(plan));
    checkResultSize(sum(sizes), ["runs", "points"]);
  }
  return plans;
}

/** The keys that repeat `planSettings`. A default that differs between the settings is left out. */
export function echoSettings(
  experiment: Experiment,
  keys: readonly ListKey[],
  plans: readonly Plan[],
): ExperimentInput {
  const common = Object.entries(plans[0].experiment).filter(([key, value]) =>
    plans.every((plan) => JSON.stringify(plan.experiment[key as ListKey]) === JSON.stringify(value)),
  );
  const lists = keys.map((key) => [key, risingValues(experiment, key)] as const).filter(([, list]) => list.length > 1);
  return { ...Object.fromEntries([...common, ...lists]), seed: experiment.seed };
}
