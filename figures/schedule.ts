import { colourBy, type Figure, figure, layer, linearAxis, logAxis, panel } from "../lib/figure.js";
import { formatNumber } from "../lib/format.js";
import { thin } from "../lib/table.js";
import { describeModel } from "../theory/model/model.js";
import type { ScheduleResult } from "../theory/schedule/schedule.js";
import { LEAST_ERROR, timeAxis } from "./dynamics.js";

/** A schedule whose rates span more than this factor is drawn on a log axis. */
const WIDE = 100;

/** The best η(t) and the best constant rate, and the learning curve of each. */
export function scheduleFigure({ experiment, schedule, converged, constant, points }: ScheduleResult): Figure {
  const names = [
    converged ? "best η(t)" : "best η(t) found, not converged",
    `best constant, η = ${formatNumber(constant.eta, 3)}`,
  ];
  const color = colourBy("rate", names);
  const x = timeAxis(schedule.map(({ time }) => time));
  const rates = schedule.flatMap(({ time, value }) =>
    [value, constant.eta].map((eta, j) => ({ time, eta, rate: names[j] })),
  );
  const errors = thin(points, 2000).flatMap(({ time, epsilon, constantEpsilon }) =>
    [epsilon, constantEpsilon].map((error, j) => ({ time, epsilon: Math.max(error, LEAST_ERROR), rate: names[j] })),
  );
  const etas = rates.map(({ eta }) => eta);
  const isWide = Math.max(...etas) > WIDE * Math.min(...etas);
  const eta = isWide ? logAxis("eta", "learning rate η", etas) : linearAxis("eta", "learning rate η", { zero: true });
  const epsilon = logAxis(
    "epsilon",
    "generalization error ε_g",
    errors.map((row) => row.epsilon),
  );
  return figure(`Best learning rate: ${describeModel(experiment, ["eta"])}`, [
    panel([layer(rates, "line", { x, y: eta, color: { ...color, legend: null } })]),
    panel([layer(errors, { type: "line", point: points.length < 12 }, { x, y: epsilon, color })]),
  ]);
}
