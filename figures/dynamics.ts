import { lastOf } from "../lib/arrays.js";
import {
  type Axis,
  colourBy,
  type Figure,
  figure,
  layer,
  linearAxis,
  logAxis,
  marker,
  type Panel,
  panel,
} from "../lib/figure.js";
import { type Row, thin } from "../lib/table.js";
import { describeModel } from "../theory/model/model.js";
import type { DynamicsResult } from "../theory/online/dynamics.js";

type Point = DynamicsResult["points"][number];

/** The log axis of ε_g ends here, a decade below the absolute accuracy. */
const LEAST_ERROR = 1e-12;
const MOST_ROWS = 40_000;
const LINE = { type: "line", clip: true } as const;

/** A time axis: logarithmic if the times are spread that way. */
export function timeAxis(times: readonly number[]): Axis {
  const [title, last] = ["time t = steps/N", lastOf(times)];
  const isGeometric = times.length > 3 && times[0] > 0 && times[times.length >> 1] < last / 10;
  return isGeometric
    ? logAxis("time", title, times)
    : linearAxis("time", title, { zero: true, nice: false, padding: times.length < 12 ? 8 : 0 });
}

/** One row for each entry of R or Q, with the group that colours it. */
function entries(point: Point, name: "R" | "Q"): Row[] {
  const row = (value: number, entry: string, group = entry): Row => ({ time: point.time, value, entry, group });
  if ("S" in point)
    return name === "R" ? [row(point.R, "R"), row(point.S, "S")] : [row(point.Q, "Q"), row(point.C, "C")];
  if (name === "Q")
    return point.Q.flatMap((line, i) =>
      line.map((value, k) => row(value, `${i} ${k}`, i === k ? "i = k" : "i ≠ k")).slice(i),
    );
  return point.R.flatMap((line, i) =>
    line.map((value, n) => row(value, `${i} ${n}`, point.R.length > 8 ? "all i" : `i = ${i + 1}`)),
  );
}

function linesPanel(rows: Row[], x: Axis, title: string): Panel {
  const color = colourBy("group", [...new Set(rows.map(({ group }) => group as string))]);
  const mark = { ...LINE, strokeWidth: 1.4, point: rows.at(-1)?.time === rows[0].time };
  return panel(
    [
      layer(rows, mark, {
        x,
        y: linearAxis("value", title, { nice: false, padding: 10 }),
        color,
        detail: { field: "entry" },
      }),
    ],
    {
      width: 260,
    },
  );
}

/** The learning curve on a log axis with the plateau marked, and the overlaps. */
export function dynamicsFigure({ experiment, points, plateaus }: DynamicsResult): Figure {
  const x = timeAxis(points.map(({ time }) => time));
  const errors = thin(points, 2000).map(({ time, epsilon }) => ({
    time,
    epsilon: Math.max(epsilon, LEAST_ERROR / 10),
  }));
  const span = [...errors, ...plateaus].map(({ epsilon }) => Math.max(epsilon, LEAST_ERROR));
  const y = logAxis("epsilon", "generalization error ε_g", span);
  const curve = layer(errors, { ...LINE, point: errors.length < 12 }, { x, y });
  const shown = thin(points, Math.min(500, Math.max(20, Math.floor(MOST_ROWS / entries(points[0], "R").length))));
  const isMatrix = !("S" in points[0]);
  const weights = shown.flatMap(({ time, v }) =>
    [v].flat().map((value, i) => ({
      time,
      value,
      entry: i,
      group: isMatrix && Number(experiment.K) <= 8 ? `i = ${i + 1}` : "all i",
    })),
  );
  return figure(
    `On-line learning: ${describeModel(experiment)}`,
    [
      panel([curve, ...plateaus.flatMap(({ epsilon }) => marker("y", y, epsilon, "ε_pl"))], { width: 300 }),
      linesPanel(
        shown.flatMap((point) => entries(point, "R")),
        x,
        `student–teacher overlaps${isMatrix ? " R_in" : ""}`,
      ),
      linesPanel(
        shown.flatMap((point) => entries(point, "Q")),
        x,
        `student overlaps${isMatrix ? " Q_ik" : ""}`,
      ),
      ...(experiment.etaOutput ? [linesPanel(weights, x, "output weights v_i")] : []),
    ],
    experiment.etaOutput ? 2 : 3,
  );
}
