import { clamp, lastOf } from "../lib/arrays.js";
import {
  type Axis,
  colourBy,
  dashBy,
  type Figure,
  figure,
  GUIDE_STYLE,
  layer,
  linearAxis,
  logAxis,
  marker,
  type Panel,
  panel,
} from "../lib/figure.js";
import { type Row, thin } from "../lib/table.js";
import { type ScheduledKey, symbolOf } from "../theory/experiment/rule-keys.js";
import type { StageInput } from "../theory/experiment/stage-input.js";
import type { FixedSetResult } from "../theory/fixed-set/fixed-set.js";
import { describeModel } from "../theory/model/model.js";
import { alikeStages } from "../theory/model/stage-errors.js";
import type { DynamicsResult } from "../theory/online/dynamics.js";
import { entryLayers, entryOf, FEW_UNITS } from "./entries.js";
import { fixedSetErrorPanel } from "./fixed-set.js";

type Point = DynamicsResult["points"][number];

/** The log axis of ε_g ends here, a decade below the absolute accuracy. */
export const LEAST_ERROR = 1e-12;
const MOST_ROWS = 40_000;
/** The overlaps between more students than this would only fill an area, and take minutes to draw. */
const MOST_PAIRED = 32;
const LINE = { type: "line", clip: true } as const;

/** A time axis: logarithmic if the times are spread that way. */
export function timeAxis(times: readonly number[]): Axis {
  const [title, last] = ["time t = steps/N", lastOf(times)];
  const isGeometric = times.length > 3 && times[0] > 0 && times[times.length >> 1] < last / 10;
  return isGeometric
    ? logAxis("time", title, times)
    : linearAxis("time", title, { zero: true, nice: false, padding: times.length < 12 ? 8 : 0 });
}

/** The students whose overlaps with each other are drawn: those that are longest at a point. */
function pairedAt(point: Point): Set<number> {
  if ("S" in point) return new Set();
  const { Q } = point;
  return new Set([...Q.keys()].sort((i, k) => Q[k][k] - Q[i][i]).slice(0, MOST_PAIRED));
}

/** One row for each entry of R or Q that is drawn, with the group that colours it. */
function entries(point: Point, name: "R" | "Q", paired: Set<number>): Row[] {
  const row = (value: number, entry: string, group = entry): Row => ({ time: point.time, value, entry, group });
  if ("S" in point)
    return name === "R" ? [row(point.R, "R"), row(point.S, "S")] : [row(point.Q, "Q"), row(point.C, "C")];
  const isFew = Math.max(point.R.length, point.R[0].length) <= FEW_UNITS;
  const groupOf = (i: number, j: number): string => {
    if (name === "Q")
      return i === j ? "i = k" : `i ≠ k${paired.size < point.R.length ? `, ${paired.size} longest` : ""}`;
    return point.R.length > 8 ? "all i" : `i = ${i + 1}`;
  };
  const isDrawn = (i: number, j: number): boolean =>
    name === "R" || i === j || (i < j && paired.has(i) && paired.has(j));
  return point[name].flatMap((line, i) =>
    [...line.keys()]
      .filter((j) => isDrawn(i, j))
      .map((j) =>
        isFew ? { time: point.time, value: line[j], ...entryOf(name, i, j) } : row(line[j], `${i} ${j}`, groupOf(i, j)),
      ),
  );
}

function linesPanel(rows: Row[], x: Axis, title: string): Panel {
  const mark = { ...LINE, strokeWidth: 1.4, point: rows.at(-1)?.time === rows[0].time };
  const y = linearAxis("value", title, { nice: false, padding: 10 });
  if ("first" in rows[0]) return panel(entryLayers(rows, mark, { x, y }), { width: 260 });
  const groups = [...new Set(rows.map(({ group }) => group as string))];
  const styles = { color: colourBy("group", groups), strokeDash: dashBy("group", groups) };
  return panel([layer(rows, mark, { x, y, ...styles, detail: { field: "entry" } })], { width: 260 });
}

/** The learning curve on a log axis with its plateaus marked, or the error on each stage's teacher. */
function errorPanel({ experiment, points, plateaus }: DynamicsResult, x: Axis): Panel {
  const shown = thin(points, 2000);
  const row = (time: number, epsilon: number) => ({ time, epsilon: Math.max(epsilon, LEAST_ERROR / 10) });
  const errors = shown.map(({ time, epsilon }) => row(time, epsilon));
  const teachers = teacherNames(points);
  const onTeachers = shown.flatMap(({ time, stageErrors = [] }) =>
    [...teachers].map(([stage, group]) => ({ ...row(time, stageErrors[stage]), group })),
  );
  const span = [...errors, ...onTeachers, ...plateaus].map(({ epsilon }) => Math.max(epsilon, LEAST_ERROR));
  const y = logAxis("epsilon", "generalization error ε_g", span);
  const line = { ...LINE, point: errors.length < 12 };
  const color = colourBy("group", [...teachers.values()], "teacher of");
  const changes = ((experiment.stages ?? []) as StageInput[])
    .filter(({ from }) => from > points[0].time && from < lastOf(points).time)
    .map(({ from }) => ({ time: from }));
  return panel(
    [
      teachers.size ? layer(onTeachers, line, { x, y, color }) : layer(errors, line, { x, y }),
      ...(changes.length ? [layer(changes, { type: "rule", ...GUIDE_STYLE }, { x })] : []),
      ...plateaus.flatMap(({ epsilon }) => marker("y", y, epsilon, "ε_pl")),
    ],
    { width: 300 },
  );
}

/** The first stage of each distinct curve of `stageErrors`, with a name for all its stages. */
function teacherNames(points: Point[]): Map<number, string> {
  const name = (alike: number[]): string => `stage${alike.length > 1 ? "s" : ""} ${alike.map((j) => j + 1).join(", ")}`;
  return new Map([...alikeStages(points)].map(([first, alike]) => [first, name(alike)]));
}

/** The learning curve, the overlaps, and the output weights, the biases and the rates if those change. */
export function dynamicsFigure(result: DynamicsResult | FixedSetResult): Figure {
  const { experiment } = result;
  const points: Point[] = result.points;
  const x = timeAxis(points.map(({ time }) => time));
  const paired = pairedAt(lastOf(points));
  const lines = Math.max(entries(points[0], "R", paired).length, entries(points[0], "Q", paired).length);
  const shown = thin(points, clamp(Math.floor(MOST_ROWS / lines), 20, 500));
  const isMatrix = !("S" in points[0]);
  const perUnit = (block: "v" | "bias"): Row[] =>
    shown.flatMap((point) =>
      [point[block] ?? []].flat().map((value, i) => ({
        time: point.time,
        value,
        entry: i,
        group: isMatrix && Number(experiment.K) <= 8 ? `i = ${i + 1}` : "all i",
      })),
    );
  const rates = thin(points, 2000).flatMap(({ time, rates = {} }) =>
    Object.entries(rates).map(([key, value]) => ({ time, value, entry: key, group: symbolOf(key as ScheduledKey) })),
  );
  const movesWeights = experiment.etaOutput || points.some(({ v }) => String(v) !== String(points[0].v));
  const movesBiases = experiment.etaBias || points.some(({ bias }) => String(bias) !== String(points[0].bias));
  const panels = [
    "plateaus" in result ? errorPanel(result, x) : fixedSetErrorPanel(result.points, x, LEAST_ERROR),
    linesPanel(
      shown.flatMap((point) => entries(point, "R", paired)),
      x,
      `student–teacher overlaps${isMatrix ? " R_in" : ""}`,
    ),
    linesPanel(
      shown.flatMap((point) => entries(point, "Q", paired)),
      x,
      `student overlaps${isMatrix ? " Q_ik" : ""}`,
    ),
    ...(movesWeights ? [linesPanel(perUnit("v"), x, "output weights v_i")] : []),
    ...(movesBiases ? [linesPanel(perUnit("bias"), x, "biases β_i")] : []),
    ...(rates.length ? [linesPanel(rates, x, "rate")] : []),
  ];
  const subject = "plateaus" in result ? "On-line learning" : `SGD on a fixed set, α = ${experiment.alpha}, N → ∞`;
  return figure(`${subject}: ${describeModel(experiment)}`, panels, panels.length === 4 ? 2 : 3);
}
