import { InputError } from "../../lib/errors.js";
import { atPoint, inputAt } from "../../theory/experiment/grid.js";
import type { Needs } from "../command.js";
import { findCommand } from "../registry.js";
import type { Plan } from "./outcome.js";

/** The most cells in a sweep's table. Its JSON must stay within the longest string that Node can hold. */
const TABLE_CELLS = 10_000_000;

export type PointNeeds = Required<Needs> & { point: number };

/** What each of the points needs. Each is validated here, so that no work starts on a grid with bad input. */
export async function assess(plan: Plan, points: readonly number[]): Promise<PointNeeds[]> {
  const { needs: check } = await findCommand(plan.command).load();
  let [rows, columns] = [0, 0];
  return points.map((point) => {
    try {
      const needs = { point, rows: 1, columns: 10, seconds: 0, bytes: 0, runs: 1, ...check(inputAt(plan, point)) };
      [rows, columns] = [rows + needs.rows, Math.max(columns, needs.columns)];
      if (rows * columns <= TABLE_CELLS) return needs;
    } catch (error) {
      throw error instanceof InputError ? new InputError(atPoint(plan, point, error)) : error;
    }
    const keys = plan.axes.map(({ key }) => key).join(", ");
    throw new InputError(
      `${keys}: the table would pass the limit of ${TABLE_CELLS} numbers. Ask for fewer values or output points.`,
    );
  });
}

/** The most that any of the points needs of one thing. */
export function most(needs: readonly PointNeeds[], what: keyof Needs): number {
  return needs.reduce((largest, point) => Math.max(largest, point[what]), 0);
}
