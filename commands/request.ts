// From what a user gave to a command's result, for the command line, the library and the lessons alike.

import type { Result } from "../theory/experiment/access.js";
import { checkPlainModel } from "../theory/experiment/coverage.js";
import { canonicalLists, type Grid, inputAt, outerKey, readGrid, withValues } from "../theory/experiment/grid.js";
import { type ExperimentInput, parseExperiment } from "../theory/experiment/schema.js";
import type { RunOptions } from "../verification/run-options.js";
import { type Command, reads } from "./command.js";
import { noteUnused } from "./unused.js";

export interface Request {
  /** All that was given, with each key in its own spelling. */
  given: ExperimentInput;
  /** The same without the lists that have no effect, which a file may hold for other commands. */
  input: ExperimentInput;
  /** The keys of those lists. */
  idle: string[];
  /** The listed keys, if they are more than `compute` takes, and so need a sweep. */
  listed: string[];
}

/** Whether a listed key has no effect. It is judged at each value of each list, with the other lists at their first. */
function isIdle(command: Command, grid: Grid, key: string): boolean {
  if (!reads(command, key)) return true;
  const first = inputAt(grid, 0);
  const isIdleAt = (given: ExperimentInput): unknown => command.unused?.(parseExperiment(given), given)[key];
  return grid.axes.every((axis) => axis.values.every((value) => isIdleAt(withValues(first, { [axis.key]: value }))));
}

export function readRequest(command: Command, typed: unknown): Request {
  const given: ExperimentInput = canonicalLists(typed);
  checkPlainModel(given, command.name, (key) => reads(command, key));
  const grid = readGrid(given, command.lists ?? []);
  if (!grid.axes.length) return { given, input: given, idle: [], listed: [] };
  parseExperiment(inputAt(grid, 0));
  const gathered: readonly string[] = command.gathers?.(given) ?? [];
  const keys = grid.axes.map(({ key }) => outerKey(key));
  const idle = keys.filter((key) => isIdle(command, grid, key));
  const others = grid.axes.filter(({ key }) => ![...idle, ...gathered].includes(outerKey(key)));
  // A list of one value is that value.
  const single = others.filter(({ values }) => values.length === 1).map(({ key, values }) => [key, values[0]]);
  const input = withValues(given, Object.fromEntries(single));
  for (const key of idle) delete input[key];
  return { given, input, idle, listed: others.filter(({ values }) => values.length > 1).map(({ key }) => key) };
}

/** The result of a request that needs no sweep. */
export async function answer<R extends Result, Options>(
  command: Command<R, Options>,
  { given, input }: Request,
  options: Options & RunOptions,
): Promise<R> {
  return noteUnused(command as Command, given, await (await command.load()).compute(input, options));
}

/** `compute` as a function of the library, whose result has the notes that the command's has. */
export function asFunction<Compute extends (input: never, options?: never) => Result>(
  command: Command,
  compute: Compute,
): Compute {
  return ((typed: unknown = {}, options: never) => {
    const { given, input } = readRequest(command, typed);
    return noteUnused(command, given, compute(input as never, options));
  }) as unknown as Compute;
}
