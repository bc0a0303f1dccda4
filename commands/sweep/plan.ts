import { InputError } from "../../lib/errors.js";
import { toJson } from "../../lib/format.js";
import { version } from "../../lib/version.js";
import { LIMITS } from "../../theory/experiment/limits.js";
import { canonicalInput, EXPERIMENT_KEYS, parseExperiment } from "../../theory/experiment/schema.js";
import { reads } from "../command.js";
import { findCommand } from "../registry.js";
import { type Grid, gridInput, gridSize, inputAt, type Keyed, readGrid, withValues } from "./grid.js";

/** All that decides a sweep's results. */
export interface Plan extends Grid {
  version: string;
  command: string;
}

/** The given keys of one point, validated and in one spelling and order, so that equal sweeps have equal plans. */
function normalized(input: Keyed): Keyed {
  const parsed: Keyed = { ...parseExperiment(input) };
  const code = Object.keys(parsed).find((key) => typeof parsed[key] === "function");
  if (code) throw new InputError(`${code}: a sweep cannot save a function. Give it as a formula in x.`);
  if (parsed.beta === 0) parsed.beta = "0+";
  return Object.fromEntries(EXPERIMENT_KEYS.filter((key) => key in input).map((key) => [key, parsed[key]]));
}

/** The values of an axis as the schema reads them. `first` supplies the other keys. */
function readValues(key: string, typed: readonly unknown[], first: Keyed): unknown[] {
  const [outer, inner] = key.split(".");
  const seen = new Set<string>();
  return typed.map((item) => {
    const whole = normalized(withValues({ [outer]: first[outer] }, { [key]: item }))[outer];
    const value = inner ? (whole as Keyed)[inner] : whole;
    if (seen.has(toJson(value))) throw new InputError(`${key}: lists ${toJson(value)} twice.`);
    seen.add(toJson(value));
    return value;
  });
}

/** The plan of a sweep, with notes on what it leaves out. Each value is checked here, and each point by `assess`. */
export function makePlan(name: string, input: unknown): { plan: Plan; notes: string[] } {
  const definition = findCommand(name);
  const { name: command, lists = [] } = definition;
  // A list of starts is not yet an experiment, so its keys are read with each start.
  const { init, ...rest } = (input ?? {}) as Keyed;
  const keyed = Array.isArray(init) ? { ...canonicalInput(rest), init } : canonicalInput(input);
  const typed = readGrid(keyed, lists);
  const isUsed = (key: string): boolean => reads(definition, key.split(".")[0]);
  const notes = typed.axes.flatMap(({ key }) =>
    isUsed(key) ? [] : `${key} is not swept: ${command} does not use it.`,
  );
  const axes = typed.axes.filter(({ key }) => isUsed(key));
  const size = gridSize({ axes });
  if (size > LIMITS.points) {
    const keys = axes.map(({ key }) => key).join(", ");
    throw new InputError(`${keys}: the sweep would have ${size} points, and the limit is ${LIMITS.points}.`);
  }
  if (!axes.length && !lists.some((key) => key in keyed)) {
    throw new InputError(
      [...notes, "There is nothing to sweep. Give a key a list or a range, as in -K 2:10."].join(" "),
    );
  }
  const first = inputAt(typed, 0);
  const used = Object.entries(normalized(first)).filter(([key]) => isUsed(key));
  const read = axes.map(({ key, values }) => ({ key, values: readValues(key, values, first) }));
  const grid = readGrid(gridInput({ fixed: Object.fromEntries(used), axes: read }), lists);
  return { plan: { version, command, ...grid }, notes };
}
