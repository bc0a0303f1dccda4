import { distinct } from "../../lib/arrays.js";
import { colourBy, GUIDE_STYLE, layer, linearAxis, logAxis, type Panel, panel } from "../../lib/figure.js";
import { formatNumber, withMinus } from "../../lib/format.js";
import { mean } from "../../lib/statistics.js";
import type { CurveComparison } from "../../verification/comparison/curves.js";
import { formatEstimate } from "../../verification/comparison/describe.js";
import type { Estimate } from "../../verification/comparison/estimates.js";
import { barColumns, errorBars, heading, settingAxis, spanOf } from "./marks.js";

const GUIDE = { type: "line", ...GUIDE_STYLE, strokeWidth: 1, clip: true } as const;

const signed = (estimate: Estimate): string => withMinus(formatEstimate(estimate));

/** A straight line of this slope through the centre of the points (x, y), at each of their x. */
function lineThrough(xs: number[], ys: number[], slope: number): number[] {
  return xs.map((x) => mean(ys) + slope * (x - mean(xs)));
}

/** A single run's deviation against N, beside N^(−1/2). At one N, or beside the ODEs, against α. None if there is only one. */
export function deviationPanel({ simulations, experiment, exponent, fixedSet }: CurveComparison): Panel[] {
  const hasAlphas = Array.isArray(experiment.alpha);
  const byAlpha = hasAlphas && !(fixedSet.length && Array.isArray(experiment.N));
  const rows = simulations.flatMap(({ N, alpha, deviation, epsilonDeviation }) => {
    const series = Object.entries(
      hasAlphas
        ? { [byAlpha ? `N = ${N}` : `α = ${alpha}`]: deviation }
        : { overlaps: deviation, ε_g: epsilonDeviation },
    );
    return series.flatMap(([name, estimate]) =>
      estimate?.value ? [{ at: byAlpha ? alpha : N, name, ...barColumns(estimate) }] : [],
    );
  });
  if (simulations.length < 2 || !rows.length) return [];
  const names = distinct(rows.map(({ name }) => name));
  const guides = (exponent || fixedSet[0]?.exponent ? names : []).flatMap((name) => {
    const own = rows.filter((row) => row.name === name);
    const [xs, ys] = ["at", "value"].map((field) => spanOf(own, field).map(Math.log));
    return lineThrough(xs, ys, -0.5).map((level, j) => ({ name, at: own[j].at, value: Math.exp(level) }));
  });
  const places = simulations.map(({ N, alpha }) => (byAlpha ? Number(alpha) : N));
  const x = settingAxis("at", byAlpha ? "α = P/(KN)" : "input dimension N", places);
  const span = spanOf([...rows, ...guides], "value", "high");
  const y = logAxis("value", "r.m.s. deviation of one run", [...span, Math.min(...span) / 1.3, Math.max(...span) / 5]);
  const title = exponent
    ? `Exponent ${signed(exponent)} in the overlaps; dashed: −1/2`
    : `Deviation from the ${fixedSet.length ? "fixed-set" : "on-line"} theory${guides.length ? "; dashed: N^(−1/2)" : ""}`;
  const layers = [
    layer(guides, GUIDE, { x, y, detail: { field: "name" } }),
    ...errorBars(rows, { x, y, color: colourBy("name", names) }),
  ];
  return [panel(layers, { title: heading(title) })];
}

/** The plateau's length against ln N, beside a line of the predicted slope. None unless that slope was measured. */
export function lengthPanel({ simulations, plateauGrowth }: CurveComparison): Panel[] {
  if (!plateauGrowth) return [];
  const { N: fitted, slope, predicted } = plateauGrowth;
  const rows = simulations.flatMap(({ N, plateauLength }) =>
    plateauLength ? [{ N, ...barColumns(plateauLength) }] : [],
  );
  const lengths = spanOf(
    rows.filter(({ N }) => fitted.includes(N)),
    "value",
  );
  const guide = lineThrough(fitted.map(Math.log), lengths, predicted).map((value, j) => ({ N: fitted[j], value }));
  const x = settingAxis("N", "input dimension N", spanOf(rows, "N"));
  const y = linearAxis("value", "median length of the plateau", { zero: true, nice: false, padding: 12 });
  const title = `Slope ${signed(slope)} in ln N; dashed: 1/(2·rate) = ${formatNumber(predicted, 3)}`;
  return [panel([layer(guide, GUIDE, { x, y }), ...errorBars(rows, { x, y })], { title: heading(title) })];
}
