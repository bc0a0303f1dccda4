import { tabulate } from "../../lib/arrays.js";
import { eachRow, rowsWithAllColumns, withPackedRows } from "../../lib/packed-rows.js";
import { pulse } from "../../lib/pulse.js";
import type { Row } from "../../lib/table.js";
import type { Result } from "../../theory/experiment/access.js";
import { describeValues, gridInput, gridSize, type Keyed, toCell, valuesAt } from "../../theory/experiment/grid.js";
import type { Tables } from "../command.js";
import type { Outcome, Plan } from "./outcome.js";

export interface SweepPoint extends Tables {
  /** The swept keys' values. */
  values: Keyed;
  /** A point is `pending` only while Slurm has it, or in a saved sweep that was not finished. */
  status: "done" | "failed" | "pending";
  /** Why the point failed. */
  reason?: string;
  notes: string[];
}

export interface SweepResult extends Result {
  command: string;
  /** The swept keys. The last one varies fastest along `points`. */
  swept: string[];
  points: SweepPoint[];
}

const NOTES_SHOWN = 4;
/** Defaults that follow other keys, as M follows K, and so are not known for a point without a result. */
const DERIVED = ["M", "a", "teacherActivation", "time", "points"];

export function withStatus(points: readonly SweepPoint[], status: SweepPoint["status"]): SweepPoint[] {
  return points.filter((point) => point.status === status);
}

/** The points' notes, each once, and a count of the points that have no result. */
function gatherNotes(points: readonly SweepPoint[]): string[] {
  const [done, failed, pending] = (["done", "failed", "pending"] as const).map((status) => withStatus(points, status));
  const places = new Map<string, SweepPoint[]>();
  for (const point of done) {
    for (const note of point.notes) (places.get(note) ?? places.set(note, []).get(note))?.push(point);
  }
  const at = ([first, ...more]: SweepPoint[]): string =>
    `${describeValues(first.values)}${more.length ? ` and ${more.length} more` : ""}`;
  const common = [...places].filter(([, where]) => where.length === done.length);
  const local = [...places].filter(([, where]) => where.length < done.length);
  return [
    ...common.map(([note]) => note),
    ...local.slice(0, NOTES_SHOWN).map(([note, where]) => `At ${at(where)}: ${note}`),
    local.length > NOTES_SHOWN && `The JSON result has ${local.length - NOTES_SHOWN} more notes, with their points.`,
    failed.length && `${failed.length} of ${points.length} points could not be computed. Their rows say why.`,
    pending.length && `${pending.length} of ${points.length} points are not done yet. The same command collects them.`,
  ].filter((note) => typeof note === "string");
}

/** The defaults that every point shares. */
function commonDefaults(plan: Plan, outcomes: ReadonlyMap<number, Outcome>): Keyed {
  const all = tabulate(gridSize(plan), (point) => outcomes.get(point)?.defaults);
  const isCommon = ([key, value]: [string, unknown]): boolean =>
    all.every((defaults) => (defaults ? defaults[key] === value : !DERIVED.includes(key)));
  return Object.fromEntries(Object.entries(all.find(Boolean) ?? {}).filter(isCommon));
}

/** The result depends on the plan and the outcomes alone, and not on when or where they were computed. */
export function assemble(
  plan: Plan,
  outcomes: ReadonlyMap<number, Outcome>,
  notes: readonly string[] = [],
): SweepResult {
  const points = tabulate(gridSize(plan), (index): SweepPoint => {
    const [values, outcome] = [valuesAt(plan, index), outcomes.get(index)];
    if (!outcome) return { values, status: "pending", rows: [], notes: [] };
    const { point, defaults, failure, packed, ...tables } = outcome;
    const whole: SweepPoint = {
      values,
      ...(failure === undefined ? { status: "done" } : { status: "failed", reason: failure }),
      ...tables,
    };
    return packed ? withPackedRows(whole, packed) : whole;
  });
  return {
    ...{
      experiment: { ...gridInput(plan), ...commonDefaults(plan, outcomes) },
      version: plan.version,
      notes: [...notes, ...gatherNotes(points)],
    },
    ...{ command: plan.command, swept: plan.axes.map(({ key }) => key), points },
  };
}

/** Keys that are also the names of results: the order of a transition, and the number of runs in one state. */
const HOMONYMS = ["order", "runs"];

/**
 * The column of each swept key. It shares a column of the command's table only if that repeats it, and is otherwise
 * named as `givenOrder` is. The rows of a curve have a `time` of their own.
 */
export function sweptColumns(points: readonly SweepPoint[]): Record<string, string> {
  const clashes = (key: string): boolean =>
    points.some((point) => {
      if (![...rowsWithAllColumns(point), ...(point.summary ?? [])].some((row) => key in row)) return false;
      const differs = (row: Row): boolean => key in row && row[key] !== toCell(point.values[key]);
      return HOMONYMS.includes(key) || [...point.rows, ...(point.summary ?? [])].some(differs);
    });
  const columnOf = (key: string): string => {
    if (key === "time") return "endTime";
    return clashes(key) ? `given${key[0].toUpperCase()}${key.slice(1)}` : key;
  };
  return Object.fromEntries(Object.keys(points[0]?.values ?? {}).map((key) => [key, columnOf(key)]));
}

/**
 * The tidy table: the swept keys, then the command's own columns. If any point has no result, each row also has a
 * `status` and a `reason`. With `summary`, a curve over time gives its summary instead of a row for each time.
 */
export function sweepRows(result: Pick<SweepResult, "points">, options: { summary?: boolean } = {}): Row[] {
  return [...rowsByPoint(result, options)].flat();
}

/** Few enough that they are garbage while they are young. */
const ROWS_IN_A_BATCH = 200;

/** The same rows, a few at a time. */
export function* rowsByPoint({ points }: Pick<SweepResult, "points">, { summary = false } = {}): Generator<Row[]> {
  const tables = points.map((point) => (summary && point.summary ? { rows: point.summary } : point));
  const columns = sweptColumns(points);
  const isComplete = points.every(({ status }) => status === "done");
  const names = new Set<string>();
  for (const table of tables) for (const row of rowsWithAllColumns(table)) for (const name in row) names.add(name);
  const blank = Object.fromEntries([...names].map((name) => [name, null]));
  for (const [i, { values, status, reason = null }] of points.entries()) {
    pulse();
    const keys = Object.fromEntries(Object.entries(values).map(([key, value]) => [columns[key], toCell(value)]));
    const first = { ...keys, ...blank };
    const last = isComplete ? keys : { ...keys, status, reason };
    let batch: Row[] = [];
    for (const row of rowsWithAllColumns(tables[i]).length ? eachRow(tables[i]) : [{}]) {
      if (batch.push(Object.assign({}, first, row, last)) < ROWS_IN_A_BATCH) continue;
      yield batch;
      batch = [];
    }
    if (batch.length) yield batch;
  }
}
