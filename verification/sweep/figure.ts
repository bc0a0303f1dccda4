import { InputError } from "../../lib/errors.js";
import { type Figure, figure, type Spec } from "../../lib/figure.js";
import { type Cell, formatCell, type Row, thin } from "../../lib/table.js";
import { fold } from "../../theory/experiment/values.js";
import { chart, distinct, isNumeric } from "./chart.js";
import { COMMANDS } from "./commands.js";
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

/** The main results against the swept key with most values, with the other keys in colour, and any curves over time. */
export function sweepFigure(result: SweepResult, axes: SweepAxes = {}): Figure {
  const { command, points } = result;
  const { lists = [], shows, kind, apart = [] } = COMMANDS[command];
  const done = withStatus(points, "done");
  const summary = sweepRows(result, { summary: true });
  const curves = done[0]?.summary ? sweepRows({ points: thin(done, CURVES) }) : [];
  const columns = [...new Set([summary, curves].flatMap(([row = {}]) => Object.keys(row)))];
  const [x, colour] = (["x", "colour"] as const).map(
    (option) => axes[option] && findColumn(option, axes[option], columns),
  );
  const ys = axes.y?.map((typed) => findColumn("y", typed, columns));
  const swept = [...result.swept.map(columnOf), ...lists.filter((key) => columns.includes(key))];

  const panels = (rows: readonly Row[], chosen: string | undefined, wanted: readonly string[]): Spec[] => {
    const keys = rankKeys(rows, swept);
    const across = chosen ?? keys[0];
    // Against a result, such as ε_g against R, each line runs along the first key.
    const others = keys.filter((key) => key !== across).slice(across === "time" || swept.includes(across) ? 0 : 1);
    const channels = { x: across, colour: colour ? [colour] : others, kind, apart: [...others, ...apart] };
    return wanted
      .filter((y) => rows.some((row) => Number.isFinite(row[y]) && row[across] !== Number.POSITIVE_INFINITY))
      .map((y) => chart(rows, { ...channels, y }));
  };
  const hasCurves = curves.length > 0 && distinct(curves, "time").length > 1;
  const drawn =
    hasCurves && x === "time"
      ? panels(curves, x, ys ?? ["epsilon"])
      : [
          ...panels(summary, x, ys ?? shows).slice(0, ys?.length ?? 4 - Number(hasCurves)),
          ...(hasCurves && !x && !ys ? panels(curves, "time", ["epsilon"]) : []),
        ];
  if (!drawn.length) throw new InputError(`y: the sweep has no numbers to draw in ${(ys ?? shows).join(", ")}.`);
  const absent = points.length - done.length;
  const subtitle = [
    describeFixed(result, symbolOf),
    absent && `${absent} of ${points.length} points have no result`,
    hasCurves && done.length > CURVES && `curves at ${CURVES} of the points`,
  ].filter(Boolean);
  return figure({ text: `Sweep of ${command}`, subtitle: subtitle.join("; ") }, drawn);
}
