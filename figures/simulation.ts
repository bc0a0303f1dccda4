import { distinct, lowest, tabulate } from "../lib/arrays.js";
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
import { mean } from "../lib/statistics.js";
import { type Row, thin } from "../lib/table.js";
import { describeModel } from "../theory/model/model.js";
import { simulationRows } from "../verification/runs/rows.js";
import { byAlpha, type SimulationResult, type SimulationRun } from "../verification/runs/summary.js";

type ErrorField = "epsilon" | "trainingError";

const MOST_POINTS = 1000;
const MOST_CURVES = 8;
/** Smaller errors are rounding. The log axis ends a decade higher, so that a curve leaves it and shows no false floor. */
const FLOOR = 1e-16;

/** One line that says what was simulated. */
export function describeSimulation({ mode, experiment }: SimulationResult): string {
  const { N, runs, alpha, beta } = experiment;
  const method = { online: "On-line SGD", "fixed-set": "SGD on a fixed set", gibbs: `Gibbs sampling at β = ${beta}` };
  const size = typeof alpha === "number" ? `, α = ${alpha}` : "";
  return `${method[mode]}${size}, N = ${N}, ${countOf(Number(runs), "run")}`;
}

/** One row of a mean error and its range over the runs, kept above zero for the log axis. */
function spread(series: string, at: number, errors: readonly number[]): Row {
  const sorted = errors.map((error) => Math.max(error, FLOOR)).sort((a, b) => a - b);
  return { series, at, error: mean(sorted), low: sorted[0], high: sorted.at(-1) };
}

function overTime(series: string, runs: readonly SimulationRun[], field: ErrorField): Row[] {
  const count = lowest(runs.map(({ points }) => points.length));
  return thin(
    tabulate(count, (index) => index),
    MOST_POINTS,
  ).map((index) =>
    spread(
      series,
      runs[0].points[index].time,
      runs.map(({ points }) => points[index][field] as number),
    ),
  );
}

function overAlpha(
  series: string,
  groups: SimulationRun[][],
  state: "plateau" | "converged",
  field: ErrorField,
): Row[] {
  return groups.flatMap((runs) => {
    const errors = runs.flatMap((run) => run[state]?.[field] ?? []);
    return errors.length ? [spread(series, runs[0].alpha as number, errors)] : [];
  });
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

function overlapPanel(rows: readonly Row[], along: string, x: Axis, point: boolean): Panel {
  const names = ["R", "S", "Q", "C"].filter((name) => rows[0][name] !== null);
  const values = rows.flatMap((row) => names.map((name) => ({ at: row[along], name, overlap: row[name] })));
  const y = linearAxis("overlap", "mean overlap, units matched", { padding: 8, nice: false });
  return panel([layer(values, { type: "line", point }, { x, y, color: colourBy("name", names) })]);
}

/** ε_g and the overlaps against time. With several α: the learning curves, and the final states against α. */
export function simulationFigure(result: SimulationResult): Figure {
  const { mode, runs } = result;
  const subtitle = `${describeModel(result.experiment)}; mean and range of the runs`;
  const title = { text: describeSimulation(result), subtitle };
  const time = linearAxis("at", mode === "gibbs" ? "Monte Carlo moves" : "t = steps/N", { nice: false });
  const sparse = runs[0].points.length < 10;
  const band: Mark = sparse ? { type: "rule" } : { type: "area", opacity: 0.18 };
  const groups = byAlpha(runs);
  if (groups.length === 1) {
    const training = mode === "online" ? [] : overTime("training error", runs, "trainingError");
    return figure(title, [
      errorPanel(
        [...overTime("ε_g", runs, "epsilon"), ...training],
        time,
        training.length ? "error" : "ε_g",
        band,
        sparse,
      ),
      overlapPanel(thin(simulationRows(result), MOST_POINTS), "time", time, sparse),
    ]);
  }
  const alpha = linearAxis("at", "α = P/(KN)", { padding: 10, nice: false });
  const finals = [
    ...overAlpha("final ε_g", groups, "converged", "epsilon"),
    ...overAlpha("final training error", groups, "converged", "trainingError"),
    ...overAlpha("plateau ε_g", groups, "plateau", "epsilon"),
  ];
  const ends = result.states.filter(({ state }) => state === "converged").map((state) => ({ ...state }));
  const curves = thin(groups, MOST_CURVES).flatMap((group) => overTime(`α = ${group[0].alpha}`, group, "epsilon"));
  return figure(title, [
    errorPanel(finals, alpha, "error", { type: "rule" }, true),
    overlapPanel(ends, "alpha", alpha, true),
    errorPanel(curves, time, "ε_g", { ...band, opacity: 0.08 }, sparse),
  ]);
}
