import { colourBy, type Figure, figure, layer, meanWithBand, PALETTE, panel } from "../../lib/figure.js";
import { countOf } from "../../lib/format.js";
import { describeComparison } from "../../verification/comparison/describe.js";
import type { DataComparison } from "../../verification/comparison/own/own-runs.js";
import { describeVerdict } from "../../verification/comparison/verdict/describe.js";
import { LEAST_ERROR, timeAxis } from "../dynamics.js";
import { BAND_CAPTION, bandEdges } from "./band.js";
import { errorAxis, spanOf, THEORY_COLOUR } from "./marks.js";

/** A user's own runs in the predicted band. */
export function dataFigure(result: DataComparison): Figure {
  const { points, band, runs, verdict } = result;
  const names = ["theory", countOf(runs, "run")];
  const floored = (epsilon: number): number => Math.max(epsilon, LEAST_ERROR / 10);
  const range = ({ time, low, high }: Record<"time" | "low" | "high", number>, series: string) => ({
    ...{ time, series, low: floored(low), high: floored(high) },
  });
  const own = points.map((point) => ({ ...range(point, names[1]), value: floored(point.mean) }));
  const theory = points.map(({ time, theory }) => ({ time, series: names[0], value: floored(theory) }));
  const edges = (band ?? []).map((point) => range(point, names[0]));
  const x = timeAxis(points.map(({ time }) => time));
  const y = errorAxis(
    spanOf([...own, ...theory, ...edges], "value", "high").map((level) => Math.max(level, LEAST_ERROR)),
  );
  const color = { ...colourBy("series", names), scale: { domain: names, range: [THEORY_COLOUR, PALETTE[0]] } };
  const line = { type: "line", clip: true, point: points.length < 12 } as const;
  const layers = [
    ...meanWithBand(own, { x, y, color }, { type: "area", opacity: 0.18, clip: true }, line),
    layer(theory, { ...line, strokeWidth: 1.2 }, { x, y, color }),
    bandEdges(edges, { x, y, color }),
  ];
  const legend = `Black: the ODEs, N → ∞. Colour: the mean and range of the data. ${band ? BAND_CAPTION : ""}`;
  const title = { text: describeComparison(result), subtitle: [legend, describeVerdict(verdict)], offset: 12 };
  return figure(title, [panel(layers, { width: 560, height: 300 })]);
}
