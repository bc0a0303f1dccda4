import { distinct } from "../../figures/grid/chart.js";
import { gridPanel } from "../../figures/grid/panels.js";
import { symbolOf } from "../../figures/grid/symbols.js";
import { InputError } from "../../lib/errors.js";
import { type Figure, figure, PALETTE, type Panel } from "../../lib/figure.js";
import { withRecord } from "../../lib/figure-record.js";
import { toJson } from "../../lib/format.js";
import { type Cell, formatCell, type Row, thin } from "../../lib/table.js";
import type { Grid, Keyed } from "../../theory/experiment/grid.js";
import { fold } from "../../theory/experiment/values.js";
import { describeModel } from "../../theory/model/model.js";
import { findCommand } from "../registry.js";
import { type SweepResult, sweepRows, sweptColumns, withStatus } from "./result.js";

/** Columns of the table to draw, in place of those that the figure would choose. */
export interface SweepAxes {
  x?: string;
  /** A panel for each. */
  y?: readonly string[];
  colour?: string;
}

/** The most curves over time in one panel. */
const CURVES = 50;

/** The keys beside the model's that a heading names. */
const SETTING_KEYS = ["time", "N", "runs", "seed", "alpha", "beta"] as const;

/** The model and the other keys that stay fixed. */
export function describeFixed({ experiment, swept }: SweepResult, name = (key: string): string => key): string {
  const settings = SETTING_KEYS.filter((key) => experiment[key] && !Array.isArray(experiment[key])).map(
    (key) => `${name(key === "time" ? "endTime" : key)} = ${formatCell(experiment[key] as Cell)}`,
  );
  const isPerEta = experiment.order === "small-eta" && experiment.eta === undefined;
  const { pair = [] } = experiment as Pick<Grid, "pair">;
  const paired = pair.map((keys) => `${keys.map((key) => name(key)).join(" and ")} paired`);
  return [describeModel(experiment, swept), ...settings, ...paired, isPerEta && "rates per unit η"]
    .filter(Boolean)
    .join(", ");
}

function findColumn(option: string, typed: string, columns: readonly string[]): string {
  const found = columns.find((name) => name === typed) ?? columns.find((name) => fold(name) === fold(typed));
  if (found) return found;
  throw new InputError(`${option}: the table has no column ${typed}. It has ${columns.join(", ")}.`);
}

/** The columns of the swept keys, without those that follow from a key they are paired with, and would cut its line. */
function leadingColumns({ experiment, points }: SweepResult, x?: string): string[] {
  const columns = sweptColumns(points);
  const { pair = [] } = experiment as Pick<Grid, "pair">;
  const count = (keys: string[]): number =>
    new Set(points.map(({ values }) => toJson(keys.map((key) => values[key])))).size;
  const followers = pair.flatMap((group) => {
    const able = group.filter((key) => count([key]) === count(group));
    const leader =
      able.find((key) => columns[key] === x) ??
      able.find((key) => typeof points[0].values[key] === "number") ??
      able[0];
    return leader ? group.filter((key) => key !== leader) : [];
  });
  return Object.keys(columns).flatMap((key) => (followers.includes(key) ? [] : columns[key]));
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

  const panelOf = (
    rows: Row[],
    y: string,
    axes: Omit<SweepAxes, "y">,
    swept = Object.values(sweptColumns(points)),
  ): Panel[] => gridPanel({ rows, swept, columns: findCommand(command).columns }, y, axes);
  const overTime = (y: string): Panel[] => (curves.length ? panelOf(curves, y, { x: x ?? "time", colour }) : []);
  const overKeys = (y: string): Panel[] => panelOf(summary, y, { x, colour }, leadingColumns(result, x));
  const isCurve = (y: string): boolean => x === "time" || [x ?? y, y].some((column) => !(column in summary[0]));
  // A few learning curves are the whole figure. Many show more as their summaries against the keys.
  const isFew = command === "dynamics" && !x && done.length <= PALETTE.length && distinct(curves, "time").length > 1;
  const ys = isFew && !chosen ? [] : (chosen ?? findCommand(command).columns.shows.filter((y) => columns.includes(y)));
  const panels = ys.flatMap((y) => (isCurve(y) ? overTime(y) : overKeys(y)));
  if (!x && !chosen && distinct(curves, "time").length > 1) panels.unshift(...overTime("epsilon"));
  if (!panels.length) throw new InputError(`y: the sweep has no numbers to draw in ${ys.join(", ") || "its table"}.`);

  const absent = points.length - done.length;
  const isInfinite = (values: Keyed): boolean => Object.values(values).includes(Number.POSITIVE_INFINITY);
  const subtitle = [
    describeFixed(result, symbolOf),
    absent && `${absent} of ${points.length} points have no result`,
    done.some(({ values }) => isInfinite(values)) && "∞ is not on the x axis",
    curves.length && done.length > CURVES && `curves over time at ${CURVES} of the points`,
  ];
  const text = isFew && !chosen ? "Learning curves" : `Sweep of ${command}`;
  return withRecord(figure({ text, subtitle: subtitle.filter(Boolean).join("; "), offset: 14 }, panels), result);
}
