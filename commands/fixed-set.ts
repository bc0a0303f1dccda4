// What `dynamics` prints of the fixed-set theory.
import { lastOf } from "../lib/arrays.js";
import { formatNumber } from "../lib/format.js";
import { paragraphs, type Row, thin, toText } from "../lib/table.js";
import { type ScheduledKey, symbolOf } from "../theory/experiment/rule-keys.js";
import type { FixedSetPoint, FixedSetResult } from "../theory/fixed-set/fixed-set.js";
import { overlapColumns } from "../theory/model/blocks.js";
import { describeModel } from "../theory/model/model.js";
import { formatEstimate } from "../verification/comparison/describe.js";
import type { Tables } from "./command.js";

const numbersOf = (values: FixedSetPoint["standardError"]): Row => ({
  ...{ epsilon: values.epsilon, trainingError: values.trainingError },
  ...overlapColumns(values),
});

const renamed = (row: Row, name: (key: string) => string): Row =>
  Object.fromEntries(Object.entries(row).map(([key, value]) => [name(key), value]));

export function fixedSetRows({ points }: FixedSetResult): Row[] {
  return points.map((point) => ({
    ...{ time: point.time, ...numbersOf(point), ...renamed(point.rates ?? {}, (key) => `${key}_t`) },
    ...{ ...renamed(numbersOf(point.standardError), (key) => `${key}StandardError`), resolved: point.resolved },
  }));
}

export function fixedSetTables(result: FixedSetResult): Tables {
  const rows = fixedSetRows(result);
  const { time, epsilon, epsilonStandardError, trainingError, R, S, Q, C, resolved } = lastOf(rows);
  return { rows, summary: [{ time, epsilon, epsilonStandardError, trainingError, R, S, Q, C, resolved }] };
}

/** A standard error below this share of its number is rounding, as in a norm on the sphere. */
const EXACT = 1e-10;

function textRow(point: FixedSetPoint, showsV: boolean): Row {
  const [values, errors] = [point, point.standardError].map(numbersOf) as Record<string, number>[];
  const cell = (name: string): string => {
    const [value, error] = [values[name], errors[name]];
    return error > EXACT * Math.abs(value) + Number.EPSILON ? formatEstimate({ value, error }) : formatNumber(value);
  };
  const extremes = (label: string, pattern: RegExp): [string, string][] => {
    const names = Object.keys(values).filter((name) => pattern.test(name));
    names.sort((one, other) => values[one] - values[other]);
    return [
      [`least ${label}`, cell(names[0])],
      [`largest ${label}`, cell(lastOf(names))],
    ];
  };
  const overlaps =
    "S" in point
      ? ["R", "S", "Q", "C", ...(showsV ? ["v"] : [])].map((name) => [name, cell(name)])
      : [...extremes("R_in", /^R_/), ...extremes("Q_ii", /^Q_(\d+)_\1$/)];
  return {
    ...{ time: point.time, ε_g: cell("epsilon"), "training error": cell("trainingError") },
    ...{ ...renamed(point.rates ?? {}, (key) => symbolOf(key as ScheduledKey)), ...Object.fromEntries(overlaps) },
  };
}

export function fixedSetText({ experiment, points, statistics }: FixedSetResult): string {
  const rows = thin(points, experiment.times ? 21 : 11).map((point) => textRow(point, Boolean(experiment.etaOutput)));
  const { solutions, steps, examples } = statistics;
  return paragraphs(
    `SGD on a fixed set as N → ∞: ${describeModel(experiment)}, α = ${experiment.alpha}`,
    toText(rows),
    `± is one standard error, with that of the time step, from ${solutions} solutions of ${steps} steps and ${formatNumber(examples)} sample examples each.`,
    rows.length < points.length && `${rows.length} of ${points.length} times are shown; --csv and --json have all.`,
  );
}
