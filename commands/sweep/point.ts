import { toJson } from "../../lib/format.js";
import { packTable, withRows } from "../../lib/packed-rows.js";
import { inputAt } from "../../theory/experiment/grid.js";
import type { RunOptions } from "../../verification/run-options.js";
import type { Command } from "../command.js";
import { findCommand } from "../registry.js";
import { noteUnused } from "../unused.js";
import { failureOf, outcomeOf, type Plan, type SentOutcome } from "./outcome.js";

/** An import takes as long as a quick point, even when its module is there. */
const loaded = new Map<Command, ReturnType<Command["load"]>>();

export async function computePoint(plan: Plan, point: number, options: RunOptions): Promise<SentOutcome> {
  const command = findCommand(plan.command);
  if (!loaded.has(command)) loaded.set(command, command.load());
  const { compute } = await (loaded.get(command) as ReturnType<Command["load"]>);
  try {
    const input = inputAt(plan, point);
    const result = noteUnused(command, input, await compute(input, { ...options, inGrid: true }));
    const tables = (await command.tables?.(result, input)) ?? { rows: await command.rows(result, {}) };
    const packed = packTable(tables);
    return { json: toJson(outcomeOf(point, input, result, packed ? withRows(tables, []) : tables)), packed };
  } catch (error) {
    return { json: toJson(failureOf(plan, point, error)) };
  }
}
