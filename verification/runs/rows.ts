import type { Row } from "../../lib/table.js";
import { overlapColumns } from "../../theory/model/blocks.js";
import type { SimulationPoint } from "./means.js";
import type { SimulationResult } from "./summary.js";

/** The error on each stage's teacher, as epsilon_1, epsilon_2, … */
export const stageColumns = (errors: readonly number[] = []): Record<string, number> =>
  Object.fromEntries(errors.map((error, stage) => [`epsilon_${stage + 1}`, error]));

/** A mean point as columns. Its overlaps are R, S, Q, C or, with graded teachers, R_1_1, R_1_2, … */
export function pointRow({ low, high, stageErrors, ...point }: SimulationPoint): Row {
  const none = { v: undefined, bias: undefined, weighted: undefined, parts: undefined };
  const { R, Q, v, bias, weighted, parts, ...others } = { ...none, ...point };
  return { ...("S" in point ? point : { ...others, ...overlapColumns(point) }), ...stageColumns(stageErrors) };
}

/** A row for each α and time. */
export const simulationRows = ({ points }: SimulationResult): Row[] => points.map(pointRow);
