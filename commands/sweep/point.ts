import { toJson } from "../../lib/format.js";
import { inputAt } from "../../theory/experiment/grid.js";
import type { RunOptions } from "../../verification/run-options.js";
import type { Command } from "../command.js";
import { findCommand } from "../registry.js";
import { noteUnused } from "../unused.js";
import { failureOf, outcomeOf, type Plan } from "./outcome.js";

/** An import takes as long as a quick point, even when its module is there. */
const loaded = new Map<Command, ReturnType<Command["load"]>>();

/** The outcome of a point, as JSON. Fresh and saved outcomes both pass through this text, so a resumed sweep has the same result. */
export async function computePoint(plan: Plan, point: number, options: RunOptions): Promise<string> {
  const command = findCommand(plan.command);
  if (!loaded.has(command)) loaded.set(command, command.load());
  const { compute } = await (loaded.get(command) as ReturnType<Command["load"]>);
  try {
    const input = inputAt(plan, point);
    const result = noteUnused(command, input, await compute(input, { ...options, inGrid: true }));
    const tables = (await command.tables?.(result, input)) ?? { rows: await command.rows(result, {}) };
    return toJson(outcomeOf(point, input, result, tables));
  } catch (error) {
    return toJson(failureOf(plan, point, error));
  }
}
