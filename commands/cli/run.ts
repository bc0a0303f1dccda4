// A command of the registry, run with its flags, for the command line and the workbench alike.

import { InputError } from "../../lib/errors.js";
import type { Row } from "../../lib/table.js";
import type { Result } from "../../theory/experiment/access.js";
import type { ExperimentInput } from "../../theory/experiment/schema.js";
import type { RunOptions } from "../../verification/run-options.js";
import type { Command as Definition } from "../command.js";
import { readUsage } from "../flag.js";
import { answer, readRequest } from "../request.js";
import { noteUnused } from "../unused.js";
import type { Output } from "./output.js";

/** The input of a grid, with the keys that stand for the command's own flags. */
export function withOwnFlags({ flags = [] }: Definition, input: ExperimentInput, values: object): ExperimentInput {
  const keys = flags.map(({ usage, inGrid }) => {
    const { long, name } = readUsage(usage);
    const value = values[name as keyof object];
    if (value === undefined) return {};
    if (!inGrid) throw new InputError(`${long}: is for one setting, and the lists here make several.`);
    return inGrid(value, input);
  });
  return Object.assign({}, input, ...keys);
}

/** Few enough that their rows are garbage while they are young. */
const POINTS_IN_A_BATCH = 20;

async function* rowBatches(definition: Definition, result: Result, flags: object): AsyncGenerator<Row[]> {
  const { points } = result as Result & { points: unknown[] };
  for (let from = 0; from < points.length; from += POINTS_IN_A_BATCH) {
    const part = { ...result, points: points.slice(from, from + POINTS_IN_A_BATCH) };
    yield await definition.rows(part, flags);
  }
}

/** The result of one setting, or of the grid that the lists of `input` make. */
export async function runCommand(
  definition: Definition,
  input: ExperimentInput,
  options: RunOptions,
  flags: object,
): Promise<Output> {
  const request = readRequest(definition, input);
  if (request.listed.length) {
    const listed = withOwnFlags(definition, request.input, flags);
    const [{ sweep }, { sweepOutput }] = await Promise.all([import("../sweep/sweep.js"), import("../sweep/output.js")]);
    const result = await sweep(definition.name, listed, { ...options, save: false });
    return sweepOutput(noteUnused(definition, request.given, result, request.idle), flags);
  }
  const result = await answer(definition, request, { ...flags, ...options });
  return {
    result,
    text: () => definition.text(result),
    rows: () => definition.rows(result, flags),
    batches: definition.hasRowsByPoint ? rowBatches(definition, result, flags) : undefined,
    figure: () => definition.figure(result, flags),
  };
}
