import { InputError } from "../../lib/errors.js";
import { type Figure, figure, type Panel } from "../../lib/figure.js";
import { type Cell, formatCell, type Row, thin } from "../../lib/table.js";
import { fold } from "../../theory/experiment/values.js";
import { findCommand } from "../registry.js";
import { chart, distinct, isNumeric, isPlaceable } from "./chart.js";
import type { Keyed } from "./grid.js";
import { columnOf, type SweepResult, sweepRows, withStatus } from "./result.js";
import { symbolOf } from "./symbols.js";

/** Columns of the table to draw, in place of those that the figure would choose. */
export interface SweepAxes {
  x?: string;
  /** A panel for each. */
  y?: readonly string[];
  colour?: string;
}

/** The most curves over time in one panel. */
const CURVES = 50;

/** The keys that stay fixed, without the lists and those that say nothing. */
export function describeFixed({ experiment }: SweepResult, name = (key: string): string => key): string {
  const { K, activation, points, a } = experiment;
  const silent: Keyed = { M: K, teacherActivation: activation, order: "full", points, a };
  const words: Keyed = { activation, scaling: `${experiment.scaling} scaling`, spherical: "spherical" };
  return Object.entries(experiment)
    .filter(([key, value]) => value && !(value instanceof Object) && value !== silent[key])
    .map(([key, value]) => words[key] ?? `${name(columnOf(key))} = ${formatCell(value as Cell)}`)
    .join(", ");
}

function findColumn(option: string, typed: string, columns: readonly string[]): string {
  const found = columns.find((name) => name === typed) ?? columns.find((name) => fold(name) === fold(typed));
  if (found) return found;
  throw new InputError(`${option}: the table has no column ${typed}. It has ${columns.join(", ")}.`);
}

/** The keys that vary in `rows`, best first for the x axis: numbers before names and seeds, and many values before few. */
function rankKeys(rows: readonly Row[], keys: readonly string[]): string[] {
  const merit = (key: string): number => {
    const cells = distinct(rows, key);
    return isNumeric(cells) && key !== "seed" ? cells.length : -1 / cells.length;
  };
  const varying = keys.filter((key) => distinct(rows, key).length > 1);
  return (varying.length ? varying : keys.slice(0, 1)).sort((a, b) => merit(b) - merit(a));
}

/** The panel of the column `y`, or none if it has no numbers. */
function panelOf({ command, swept }: SweepResult, rows: readonly Row[], y: string, axes: SweepAxes): Panel[] {
  const { keys: own = [], kind: kindColumn, apart = [] } = findCommand(command).columns;
  const candidates = [...new Set([...swept.map(columnOf), ...own])].filter((key) => key in rows[0]);
  const keys = rankKeys(rows, candidates);
  const { x = keys[0], colour } = axes;
  if (!rows.some((row) => Number.isFinite(row[y]) && isPlaceable(row[x]))) return [];
  // Against another result, such as ε_g against R, each line runs along the first key.
  const others = keys.filter((key) => key !== x).slice(x === "time" || candidates.includes(x) ? 0 : 1);
  const kind = kindColumn && kindColumn in rows[0] ? kindColumn : undefined;
  const coloured = colour ? [colour] : others.length || !kind ? others : [kind];
  return [chart(rows, { x, y, colour: coloured, kind, apart: [...others, ...apart] })];
}

/** The main results against the swept key with most values, with the other keys in colour, and any curves over time. */
export function sweepFigure(result: SweepResult, typed: SweepAxes = {}): Figure {
  const { command, points } = result;
  const done = withStatus(points, "done");
  const summary = sweepRows(result, { summary: true });
  const curves = done[0]?.summary ? sweepRows({ points: thin(done, CURVES) }) : [];
  const columns = [...new Set([summary, curves].flatMap(([row = {}]) => Object.keys(row)))];
  const x = typed.x && findColumn("x", typed.x, columns);
  const colour = typed.colour && findColumn("colour", typed.colour, columns);
  const chosen = typed.y?.map((name) => findColumn("y", name, columns));

  const overTime = (y: string): Panel[] =>
    curves.length ? panelOf(result, curves, y, { x: x ?? "time", colour }) : [];
  const overKeys = (y: string): Panel[] => panelOf(result, summary, y, { x, colour });
  const isCurve = (y: string): boolean => x === "time" || [x ?? y, y].some((column) => !(column in summary[0]));
  const ys = chosen ?? findCommand(command).columns.shows.filter((y) => columns.includes(y));
  const panels = ys.flatMap((y) => (isCurve(y) ? overTime(y) : overKeys(y)));
  if (!x && !chosen && distinct(curves, "time").length > 1) panels.push(...overTime("epsilon"));
  if (!panels.length) throw new InputError(`y: the sweep has no numbers to draw in ${ys.join(", ") || "its table"}.`);

  const absent = points.length - done.length;
  const isInfinite = (values: Keyed): boolean => Object.values(values).includes(Number.POSITIVE_INFINITY);
  const subtitle = [
    describeFixed(result, symbolOf),
    absent && `${absent} of ${points.length} points have no result`,
    done.some(({ values }) => isInfinite(values)) && "∞ is not on the x axis",
    curves.length && done.length > CURVES && `curves over time at ${CURVES} of the points`,
  ];
  return figure({ text: `Sweep of ${command}`, subtitle: subtitle.filter(Boolean).join("; "), offset: 14 }, panels);
}
