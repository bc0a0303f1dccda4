// From what a user gave to a command's result, for the command line, the library and the lessons alike.

import { formatNumber } from "../lib/format.js";
import type { Result } from "../theory/experiment/access.js";
import { checkPlainModel } from "../theory/experiment/coverage.js";
import {
  type Axis,
  canonicalLists,
  type Grid,
  inputAt,
  outerKey,
  readGrid,
  withValues,
} from "../theory/experiment/grid.js";
import { canonicalKeys } from "../theory/experiment/names.js";
import { isPoint } from "../theory/experiment/point.js";
import { type ExperimentInput, INPUT_KEYS, parseExperiment } from "../theory/experiment/schema.js";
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
  /** The point of an earlier result that `init` was. */
  point?: { epsilon?: unknown };
}

/** Overlaps rounded to six digits move ε_g by less than this share of it, or than this much where it is small. */
const [SAME_ERROR, NO_ERROR] = [1e-3, 1e-5];

/** The result with its notes. A point carries no model, but its ε_g shows whether it came from this one. */
function withNotes<R extends Result>(command: Command, { given, point }: Request, result: R): R {
  const first = point && (result as { points?: { time?: number; epsilon?: number }[] }).points?.[0];
  const [before, now] = [Number(point?.epsilon ?? Number.NaN), Number(first?.epsilon)];
  if (first?.time === 0 && Math.abs(now - before) > SAME_ERROR * before + NO_ERROR) {
    const errors = `ε_g = ${formatNumber(before)}, but its state has ${formatNumber(now)} here`;
    result.notes.push(
      `The point given as init had ${errors}. It comes from another model, or is a mean over runs or units.`,
    );
  }
  return noteUnused(command, given, result);
}

/** Whether a listed key has no effect. It is judged at each value of each list, with the other lists at their first. */
function isIdle(command: Command, grid: Grid, key: string): boolean {
  if (!reads(command, key)) return true;
  const first = inputAt(grid, 0);
  const isIdleAt = (given: ExperimentInput): unknown => command.unused?.(parseExperiment(given), given)[key];
  return grid.axes.every((axis) => axis.values.every((value) => isIdleAt(withValues(first, { [axis.key]: value }))));
}

export function readRequest(command: Command, typed: unknown): Request {
  const whole = canonicalLists(typed);
  checkPlainModel(whole, command.name, (key) => reads(command, key));
  const grid = readGrid(whole, command.lists ?? []);
  const { pair: _pair, ...given } = whole;
  const { weights, init } = canonicalKeys(typed, INPUT_KEYS);
  // Nobody asked for the N that weights set, so it needs no note where it has no effect.
  if (weights) delete given.N;
  if (!grid.axes.length) return { given, input: whole, idle: [], listed: [], point: isPoint(init) ? init : undefined };
  parseExperiment(inputAt(grid, 0));
  const paired = grid.pair?.flat() ?? [];
  const gathered: readonly string[] = (!grid.pair && command.gathers?.(whole)) || [];
  const keys = grid.axes.map(({ key }) => outerKey(key));
  const idle = keys.filter((key) => !paired.map(outerKey).includes(key) && isIdle(command, grid, key));
  const others = grid.axes.filter(({ key }) => ![...idle, ...gathered].includes(outerKey(key)));
  // A list of one value is that value.
  const isSingle = ({ key, values }: Axis): boolean => values.length === 1 && !paired.includes(key);
  const single = others.filter(isSingle).map(({ key, values }) => [key, values[0]]);
  const input = withValues(whole, Object.fromEntries(single));
  for (const key of idle) delete input[key];
  return { given, input, idle, listed: others.filter((axis) => !isSingle(axis)).map(({ key }) => key) };
}

/** The result of a request that needs no sweep. */
export async function answer<R extends Result, Options>(
  command: Command<R, Options>,
  request: Request,
  options: Options & RunOptions,
): Promise<R> {
  return withNotes(command as Command, request, await (await command.load()).compute(request.input, options));
}

/** `compute` as a function of the library, whose result has the notes that the command's has. */
export function asFunction<Compute extends (input: never, options?: never) => Result>(
  command: Command,
  compute: Compute,
): Compute {
  return ((typed: unknown = {}, options: never) => {
    const request = readRequest(command, typed);
    return withNotes(command, request, compute(request.input as never, options));
  }) as unknown as Compute;
}
