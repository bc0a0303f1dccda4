import { ComputationError, InputError } from "../../lib/errors.js";
import { toJson } from "../../lib/format.js";
import type { RunOptions } from "../../verification/run-options.js";
import type { Tables } from "../command.js";
import { findCommand } from "../registry.js";
import { atPoint, inputAt, type Keyed } from "./grid.js";
import type { Plan } from "./plan.js";

/** What is saved of a point: its tables, or why it has none. */
export interface Outcome extends Tables {
  point: number;
  notes: string[];
  /** The numbers, names and switches that the command filled in. */
  defaults?: Keyed;
  failure?: string;
}

/**
 * The outcome of a point, as JSON. Fresh and saved outcomes both pass through this text, so a resumed sweep has the
 * same result. A failed computation would fail again, and is an outcome. A refusal, as for lack of memory, is not.
 */
export async function computePoint(plan: Plan, point: number, options: RunOptions): Promise<string> {
  const command = findCommand(plan.command);
  const { compute } = await command.load();
  try {
    const input = inputAt(plan, point);
    const result = await compute(input, { ...options, inGrid: true });
    const { notes = [], ...tables }: Tables = (await command.tables?.(result, input)) ?? {
      rows: await command.rows(result, {}),
    };
    const filled = Object.entries(result.experiment).filter(
      ([key, value]) => !(key in input || value instanceof Object),
    );
    return toJson({
      point,
      ...tables,
      notes: [...notes, ...result.notes],
      defaults: Object.fromEntries(filled),
    } satisfies Outcome);
  } catch (error) {
    if (error instanceof InputError) throw new InputError(atPoint(plan, point, error));
    if (!(error instanceof ComputationError)) throw error;
    return toJson({ point, rows: [], notes: [], failure: error.message } satisfies Outcome);
  }
}
