import { distinct } from "../lib/arrays.js";
import {
  type Axis,
  colourBy,
  type Figure,
  figure,
  layer,
  linearAxis,
  logAxis,
  type Mark,
  meanWithBand,
  type Panel,
  panel,
} from "../lib/figure.js";
import { countOf } from "../lib/format.js";
import { type Row, thin } from "../lib/table.js";
import { describeModel } from "../theory/model/model.js";
import type { Errors, SimulationPoint } from "../verification/runs/means.js";
import { byAlpha, type SimulationResult } from "../verification/runs/summary.js";
import { entryLayers, entryOf, FEW_UNITS } from "./entries.js";

/** The field of a point that goes on the x axis. */
type Along = "time" | "alpha";

const MOST_POINTS = 1000;
const MOST_CURVES = 8;
/** Fewer points than this are drawn as dots with bars, and not as a line with a band. */
const FEWEST_IN_LINE = 10;
/** Smaller errors are rounding. The log axis ends a decade higher, so that a curve leaves it and shows no false floor. */
const FLOOR = 1e-16;

/** One line that says what was simulated. */
export function describeSimulation({ mode, experiment }: SimulationResult): string {
  const { N, runs, alpha, beta } = experiment;
  const method = { online: "On-line SGD", "fixed-set": "SGD on a fixed set", gibbs: `Gibbs sampling at β = ${beta}` };
  const size = typeof alpha === "number" ? `, α = ${alpha}` : "";
  return `${method[mode]}${size}, N = ${N}, ${countOf(Number(runs), "run")}`;
}

/** A mean error and its range over the runs, kept above zero for the log axis. */
function errorRows(series: string, points: readonly SimulationPoint[], along: Along, field: keyof Errors): Row[] {
  return thin(points, MOST_POINTS).map((point) => {
    const [error, low, high] = [point, point.low, point.high].map((errors) => Math.max(Number(errors[field]), FLOOR));
    return { series, at: point[along], error, low, high };
  });
}

/** The mean error on each stage's teacher: the forgetting curves. */
function stageRows(points: readonly SimulationPoint[]): Row[] {
  return thin(points, MOST_POINTS).flatMap(({ time, stageErrors = [] }) =>
    stageErrors.slice(0, MOST_CURVES).map((epsilon, stage) => {
      const error = Math.max(epsilon, FLOOR);
      return { series: `stage ${stage + 1}`, at: time, error, low: error, high: error };
    }),
  );
}

function errorPanel(rows: Row[], x: Axis, title: string, spreadMark: Mark, point: boolean): Panel {
  const y = logAxis(
    "error",
    title,
    rows.flatMap(({ low, high }) => [low, high].map((error) => Math.max(error as number, 10 * FLOOR))),
  );
  const names = distinct(rows.map(({ series }) => series as string));
  const color = { ...colourBy("series", names), ...(names.length === 1 && { legend: null }) };
  return panel(meanWithBand(rows, { x, y, color }, { ...spreadMark, clip: true }, { type: "line", point, clip: true }));
}

/** The overlaps that are drawn: R, S, Q and C or, with graded teachers, each R_in in the colour of its teacher. */
function overlapsIn(point: SimulationPoint): (Row & { name: string })[] {
  if ("S" in point) return (["R", "S", "Q", "C"] as const).map((name) => ({ name, student: 0, overlap: point[name] }));
  return point.R.slice(0, MOST_CURVES).flatMap((row, student) =>
    row
      .slice(0, MOST_CURVES)
      .map((overlap, n) => ({ name: `teacher ${n + 1}`, student, overlap, ...entryOf("R", student, n) })),
  );
}

function overlapPanel(points: readonly SimulationPoint[], along: Along, x: Axis, dotted: boolean): Panel {
  const rows = thin(points, MOST_POINTS)
    .flatMap((point) => overlapsIn(point).map((entry) => ({ at: point[along], ...entry })))
    .filter((row: Row) => row.overlap !== null);
  const [first] = points;
  const some = !("S" in first) && Math.max(first.R.length, first.R[0].length) > MOST_CURVES;
  const name = "S" in first ? "overlap" : `R_in${some ? ` for i, n ≤ ${MOST_CURVES}` : ""}`;
  const y = linearAxis("overlap", `mean ${name}, units matched`, { padding: 8, nice: false });
  if (!("S" in first) && Math.max(first.R.length, first.R[0].length) <= FEW_UNITS)
    return panel(entryLayers(rows, { type: "line" }, { x, y }));
  const color = colourBy("name", distinct(rows.map(({ name }) => name)));
  return panel([layer(rows, { type: "line", point: dotted }, { x, y, color, detail: { field: "student" } })]);
}

/** ε_g and the overlaps against time. With several α: the learning curves, and the final states against α. */
export function simulationFigure(result: SimulationResult): Figure {
  const { mode, points, states } = result;
  const subtitle = `${describeModel(result.experiment)}; mean and range of the runs`;
  const title = { text: describeSimulation(result), subtitle };
  const time = linearAxis("at", mode === "gibbs" ? "Monte Carlo moves" : "t = steps/N", { nice: false });
  const curves = byAlpha(points);
  const sparse = curves[0].length < FEWEST_IN_LINE;
  const band: Mark = sparse ? { type: "rule" } : { type: "area", opacity: 0.18 };
  if (curves.length === 1) {
    const training = mode === "online" ? [] : errorRows("training error", points, "time", "trainingError");
    const errors = [...errorRows("ε_g", points, "time", "epsilon"), ...training];
    return figure(title, [
      errorPanel(errors, time, training.length ? "error" : "ε_g", band, sparse),
      ...(points[0].stageErrors
        ? [errorPanel(stageRows(points), time, "ε_g on each stage's teacher", band, sparse)]
        : []),
      overlapPanel(points, "time", time, sparse),
    ]);
  }
  const alpha = linearAxis("at", "α = P/(KN)", { padding: 10, nice: false });
  const [finals, plateaus] = ["final", "plateau"].map((name) => states.filter(({ state }) => state === name));
  const levels = [
    ...errorRows("final ε_g", finals, "alpha", "epsilon"),
    ...errorRows("final training error", finals, "alpha", "trainingError"),
    ...errorRows("plateau ε_g", plateaus, "alpha", "epsilon"),
  ];
  const errors = thin(curves, MOST_CURVES).flatMap((curve) =>
    errorRows(`α = ${curve[0].alpha}`, curve, "time", "epsilon"),
  );
  return figure(title, [
    errorPanel(levels, alpha, "error", { type: "rule" }, true),
    overlapPanel(finals, "alpha", alpha, true),
    errorPanel(errors, time, "ε_g", { ...band, opacity: 0.08 }, sparse),
  ]);
}
