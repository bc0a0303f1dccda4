import { highest, lowest } from "../lib/arrays.js";
import {
  type Axis,
  colourBy,
  type Figure,
  figure,
  layer,
  linearAxis,
  logAxis,
  marker,
  meanWithBand,
  PALETTE,
  type Panel,
  panel,
} from "../lib/figure.js";
import { formatNumber } from "../lib/format.js";
import { thin } from "../lib/table.js";
import type { Escape, FluctuationsResult } from "../theory/fluctuations/fluctuations.js";
import type { SpreadPoint } from "../theory/fluctuations/predict.js";
import { describeModel } from "../theory/model/model.js";
import { timeAxis } from "./dynamics.js";

/** Log axes end here, where ε_g is no longer resolved. */
const LEAST_ERROR = 1e-10;
const MOST_POINTS = 500;
const BAND = { type: "area", opacity: 0.25, clip: true } as const;
const LEGEND = {
  orient: "top",
  direction: "horizontal",
  columns: 2,
  symbolType: "stroke",
  symbolStrokeWidth: 2,
} as const;

const lineOf = (points: readonly SpreadPoint[]) => ({ type: "line", clip: true, point: points.length < 12 }) as const;

function curvePanel(points: readonly SpreadPoint[], x: Axis, level?: number): Panel {
  const names = ["median, and 10% to 90% of runs", "N → ∞"];
  const shown = (epsilon: number): number => Math.max(epsilon, LEAST_ERROR / 10);
  const runs = points.map(({ time, epsilonLow, epsilonMedian, epsilonHigh }) => ({
    ...{ time, name: names[0] },
    ...{ epsilon: shown(epsilonMedian), low: shown(epsilonLow), high: shown(epsilonHigh) },
  }));
  const limit = points.map(({ time, epsilonLimit }) => ({ time, name: names[1], epsilon: shown(epsilonLimit) }));
  const span = [...runs.flatMap(({ low, high }) => [low, high]), ...limit.map(({ epsilon }) => epsilon)];
  const y = logAxis(
    "epsilon",
    "generalization error ε_g",
    span.map((epsilon) => Math.max(epsilon, LEAST_ERROR)),
  );
  const color = { ...colourBy("name", names), scale: { domain: names, range: [PALETTE[0], "#000"] }, legend: LEGEND };
  return panel([
    ...meanWithBand(runs, { x, y, color }, BAND, lineOf(points)),
    layer(limit, { type: "line", clip: true, strokeWidth: 1, strokeDash: [2, 2] }, { x, y, color }),
    ...(level !== undefined && level > lowest(span) && level < highest(span) ? marker("y", y, level, "") : []),
  ]);
}

function spreadPanel(points: readonly SpreadPoint[], x: Axis): Panel {
  const names = ["ε_g", "R₁₁", "Q₁₁"];
  const rows = points
    .flatMap(({ time, epsilonStd, RStd, QStd }) =>
      [epsilonStd, RStd[0][0], QStd[0][0]].map((spread, index) => ({ time, spread, name: names[index] })),
    )
    .filter(({ spread }) => spread > LEAST_ERROR / 100);
  const y = logAxis(
    "spread",
    "standard deviation over runs",
    rows.map(({ spread }) => spread),
  );
  const color = { ...colourBy("name", names), legend: { ...LEGEND, columns: 3 } };
  return panel([layer(rows, lineOf(points), { x, y, color })], { width: 280 });
}

function escapePanel({ level, distribution, low, median, high }: Escape): Panel {
  const x = linearAxis("time", `time of first crossing ε_g = ${formatNumber(level, 3)}`, { nice: false });
  const y = linearAxis("share", "share of runs that have crossed", { domain: [0, 1.12], nice: false });
  const quantiles = Object.entries({ "10%": low, "50%": median, "90%": high });
  return panel(
    [
      layer(distribution, "line", { x, y }),
      ...quantiles.flatMap(([label, time]) => (time === null ? [] : marker("x", x, time, label))),
    ],
    { width: 280 },
  );
}

/** The learning curve in its band, the spreads, and the distribution of the escape times. */
export function fluctuationsFigure({ experiment, points, escape: crossing }: FluctuationsResult): Figure {
  const shown = thin(points, MOST_POINTS);
  const x = timeAxis(shown.map(({ time }) => time));
  const panels = [curvePanel(shown, x, crossing?.level), spreadPanel(shown, x)];
  if (crossing?.share) panels.push(escapePanel(crossing));
  return figure(`Fluctuations at N = ${experiment.N}: ${describeModel(experiment)}`, panels, 3);
}
