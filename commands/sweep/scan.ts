import { tabulate } from "../../lib/arrays.js";
import { version } from "../../lib/version.js";
import type { Result } from "../../theory/experiment/access.js";
import { checkedGrid, type Grid, gridSize, inputAt } from "../../theory/experiment/grid.js";
import type { ExperimentInput } from "../../theory/experiment/schema.js";
import type { Tables } from "../command.js";
import { failureOf, type Outcome, outcomeOf } from "./outcome.js";
import { assemble, type SweepResult } from "./result.js";

/** A sweep for quick computations: at once, in this thread, and without saving. */
export function scan<R extends Result>(
  command: string,
  typed: Grid,
  compute: (input: ExperimentInput) => R,
  tables: (result: R, input: ExperimentInput) => Tables,
): SweepResult {
  const grid = checkedGrid(typed, []);
  const used = new Set<string>();
  const outcomes = tabulate(gridSize(grid), (point): Outcome => {
    try {
      const input = inputAt(grid, point);
      const result = compute(input);
      for (const key in result.experiment) used.add(key);
      return outcomeOf(point, input, result, tables(result, input));
    } catch (error) {
      return failureOf(grid, point, error);
    }
  });
  const whole = assemble({ version, command, ...grid }, new Map(outcomes.entries()));
  return {
    ...whole,
    experiment: Object.fromEntries(Object.entries(whole.experiment).filter(([key]) => used.has(key))),
  };
}
