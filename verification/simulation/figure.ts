import { colourBy, type Figure, figure, layer, linearAxis, logAxis, panel, type Spec } from "../../lib/figure.js";
import { type Row, thin } from "../../lib/table.js";
import { describeModel } from "../../theory/model/model.js";
import { simulationRows } from "./rows.js";
import { byAlpha, type SimulationPoint, type SimulationResult } from "./summary.js";

const MOST_POINTS = 1000;
const MOST_CURVES = 8;
/** Smaller errors are rounding, and would only stretch the log axis. */
const FLOOR = 1e-16;
const LINE = { type: "line", clip: true };

/** One line that says what was simulated. */
export function describeSimulation({ mode, experiment }: SimulationResult): string {
  const { N, runs, alpha, beta } = experiment;
  const method = { online: "On-line SGD", "fixed-set": "SGD on a fixed set", gibbs: `Gibbs sampling at β = ${beta}` };
  const size = typeof alpha === "number" ? `, α = ${alpha}` : "";
  return `${method[mode]}${size}, N = ${N}, ${runs} ${runs === 1 ? "run" : "runs"}`;
}

/** A mean error with one standard deviation on either side, kept above zero for the log axis. */
function spread(series: string, at: number, value: number, deviation = 0): Row {
  const error = Math.max(value, FLOOR);
  return { series, at, error, low: Math.max(error - deviation, error / 10), high: error + deviation };
}

function errorPanel(rows: Row[], x: Spec, title: string, spreadMark: Spec, point: boolean): Spec {
  const y = logAxis("error", title, rows.flatMap(({ low, high }) => [low, high]) as number[]);
  const names = [...new Set(rows.map(({ series }) => series as string))];
  const color = { ...colourBy("series", names), ...(names.length === 1 && { legend: null }) };
  return panel([
    layer(rows, spreadMark, { x, y: { ...y, field: "low" }, y2: { field: "high" }, color }),
    layer(rows, { ...LINE, point }, { x, y, color }),
  ]);
}

function overlapPanel(rows: readonly Row[], along: string, x: Spec, point: boolean): Spec {
  const names = ["R", "S", "Q", "C"].filter((name) => rows[0][name] !== null);
  const values = rows.flatMap((row) => names.map((name) => ({ at: row[along], name, overlap: row[name] })));
  const y = linearAxis("overlap", "mean overlap, units matched");
  return panel([layer(values, { ...LINE, point }, { x, y, color: colourBy("name", names) })]);
}

/** ε_g and the overlaps against time. With several α: the learning curves, and the final states against α. */
export function simulationFigure(result: SimulationResult): Figure {
  const title = {
    text: describeSimulation(result),
    subtitle: `${describeModel(result.experiment)}; mean ± standard deviation`,
  };
  const time = linearAxis("at", result.mode === "gibbs" ? "Monte Carlo moves" : "t = steps/N", { nice: false });
  const curves = byAlpha(result.points).map((curve) => thin(curve, MOST_POINTS));
  const sparse = curves[0].length < 10;
  const band = sparse ? { type: "rule" } : { type: "area", opacity: 0.2 };
  const errors = (name: string, points: SimulationPoint[], along: "time" | "alpha"): Row[] =>
    points.map((point) => spread(name, point[along] as number, point.epsilon, point.epsilonStd));
  const training = (points: SimulationPoint[], along: "time" | "alpha"): Row[] =>
    points
      .filter(({ trainingError }) => trainingError !== undefined)
      .map((point) =>
        spread("training error", point[along] as number, point.trainingError as number, point.trainingErrorStd),
      );
  if (curves.length === 1) {
    const rows = [...errors("ε_g", curves[0], "time"), ...training(curves[0], "time")];
    return figure(title, [
      errorPanel(rows, time, result.mode === "online" ? "ε_g" : "error", band, sparse),
      overlapPanel(thin(simulationRows(result), MOST_POINTS), "time", time, sparse),
    ]);
  }
  const alpha = linearAxis("at", "α = P/(KN)");
  const [plateaus, ends] = ["plateau", "converged"].map((name) => result.states.filter(({ state }) => state === name));
  const finals = [
    ...errors("ε_g", ends, "alpha"),
    ...training(ends, "alpha"),
    ...errors("plateau ε_g", plateaus, "alpha"),
  ];
  const learning = thin(curves, MOST_CURVES).flatMap((curve) => errors(`α = ${curve[0].alpha}`, curve, "time"));
  return figure(title, [
    errorPanel(finals, alpha, "final error", { type: "rule" }, true),
    overlapPanel(ends as unknown as Row[], "alpha", alpha, true),
    errorPanel(learning, time, "ε_g", band, sparse),
  ]);
}
