import type { Config } from "vega-lite";
import type { Scale } from "vega-lite/types_unstable/scale.js";
import { highest, lowest } from "./arrays.js";
import { mapPanels } from "./figure-parts.js";
import { withFlatConstant, withTrueLegends } from "./figure-tidy.js";
import type { Axis, Encoding, Figure, Layer, Mark, Panel, PanelGrid, Style, Title } from "./figure-types.js";
import type { Row } from "./table.js";

export type * from "./figure-types.js";

/** Okabe and Ito's colour-blind-safe palette. */
export const PALETTE = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999"];
/** Marks and dashes that tell curves apart without colour. */
export const SHAPES = [
  "circle",
  "square",
  "triangle-up",
  "diamond",
  "triangle-down",
  "cross",
  "triangle-left",
  "triangle-right",
  "wedge",
];
export const DASHES = [
  [1, 0],
  [7, 3],
  [1.5, 2.5],
  [8, 2.5, 1.5, 2.5],
  [3.5, 3.5],
  [14, 3],
  [7, 2, 1.5, 2, 1.5, 2],
  [1.5, 6],
];
export const FONT = "DejaVu Sans";

const THEME: Config = {
  font: `${FONT}, Verdana, sans-serif`,
  background: "white",
  padding: 12,
  view: { stroke: "#333" },
  axis: { grid: false, labelFontSize: 11, titleFontSize: 13, titleFontWeight: "normal", labelFlush: false },
  // Room for a subscript of the title.
  axisY: { titlePadding: 8 },
  legend: { labelFontSize: 11, titleFontSize: 12, titleFontWeight: "normal", labelLimit: 320, symbolOpacity: 1 },
  header: { labelFontSize: 12, titleFontSize: 13, titleFontWeight: "normal" },
  title: { fontSize: 14, fontWeight: "normal", anchor: "start", subtitleFontSize: 11, subtitleColor: "#555" },
  range: { category: PALETTE },
  line: { strokeWidth: 1.8 },
  mark: { color: PALETTE[0] },
};

/** A quantitative channel on a linear scale that need not include zero. */
export function linearAxis(field: string, title: string, scale: Scale = {}): Axis {
  return {
    field,
    type: "quantitative",
    title,
    scale: { zero: false, ...scale },
    axis: { tickCount: 6, format: ".6~g" },
  };
}

// Powers of ten get superscripts. Ticks between them keep a label only on an axis of about one decade.
const DIGIT = "substring('⁰¹²³⁴⁵⁶⁷⁸⁹', #, # + 1)";
const POWER = "round(log(datum.value) / LN10)";
const SUPERSCRIPT = `(${POWER} < 0 ? '⁻' : '') + (abs(${POWER}) > 9 ? ${DIGIT.replaceAll("#", `floor(abs(${POWER}) / 10)`)} : '') + ${DIGIT.replaceAll("#", `abs(${POWER}) % 10`)}`;

/** The ends of a log axis that has the positive ones of `values` just inside. */
export function logEnds(values: readonly number[]): number[] {
  const positive = values.filter((value) => value > 0);
  const span = positive.length ? positive : [1];
  return [lowest(span) / 1.15, highest(span) * 1.15];
}

/** A quantitative channel on a log scale that spans `values`. The data must be positive: one zero flattens it. */
export function logAxis(field: string, title: string, values: readonly number[]): Axis {
  return logAxisOver(field, title, logEnds(values));
}

/** The same between given ends. */
export function logAxisOver(field: string, title: string, [low, high]: readonly number[]): Axis {
  const decades = Math.log10(high / low);
  const stride = Math.max(1, Math.ceil(decades / 8));
  const ticks: number[] = [];
  for (let power = stride * Math.floor(Math.log10(low) / stride); Number(`1e${power}`) <= high; power += stride) {
    for (const digit of decades > 2.5 ? [1] : [1, 2, 5]) ticks.push(Number(`${digit}e${power}`));
  }
  const inside = ticks.filter((tick) => tick >= low && tick <= high);
  const labels = decades > 2.5 ? { labelExpr: `'10' + ${SUPERSCRIPT}` } : { labelExpr: "format(datum.value, '.6~g')" };
  const axis = { ...labels, ...(inside.length > 1 && { values: inside }) };
  return { field, type: "quantitative", title, scale: { type: "log", domain: [low, high], nice: false }, axis };
}

/** Colour by a text field, with the legend in the order of `names`. */
export function colourBy(field: string, names: readonly string[], title: string | null = null): Style {
  return { field, type: "nominal", title, scale: { domain: [...names] } };
}

/** Dashes by a text field. With the field and title of the colours, the two share a legend. */
export function dashBy(field: string, names: readonly string[], title: string | null = null): Style {
  const legend = { symbolType: "stroke", symbolSize: 500, symbolStrokeWidth: 1.6 };
  return { field, type: "nominal", title, scale: { domain: [...names], range: DASHES }, legend };
}

/** One layer: `rows` drawn with a mark. */
export function layer(rows: readonly Row[], mark: Mark | Mark["type"], encoding: Encoding): Layer {
  return { data: { values: rows }, mark, encoding };
}

/** Two layers: a band from each row's `low` to its `high`, and over it the mean that `encoding.y` names. */
export function meanWithBand(rows: readonly Row[], encoding: Encoding & { y: Axis }, band: Mark, line: Mark): Layer[] {
  const y = { ...encoding.y, field: "low" };
  return [layer(rows, band, { ...encoding, y, y2: { field: "high" } }), layer(rows, line, encoding)];
}

/** The style of a line that is there for reference. */
export const GUIDE_STYLE = { color: "#666", strokeDash: [4, 3] };

/** A labelled dashed line across the panel, at a value of its `x` or `y` axis. */
export function marker(channel: "x" | "y", axis: Axis, value: number, label: string): Layer[] {
  const rows = [{ [axis.field]: value, label }];
  const place: Partial<Mark> =
    channel === "y"
      ? { x: "width", align: "right", baseline: "bottom", dx: -5, dy: -3 }
      : { y: 0, align: "left", baseline: "top", dx: 4, dy: 5 };
  return [
    layer(rows, { type: "rule", ...GUIDE_STYLE }, { [channel]: axis }),
    layer(rows, { type: "text", color: "#444", fontSize: 11, ...place }, { [channel]: axis, text: { field: "label" } }),
  ];
}

/** Layers that share one pair of axes. */
export function panel(layers: Layer[], options: Partial<Panel> = {}): Panel {
  return { width: 340, height: 230, layer: layers, ...options };
}

/** Panels in a grid, each with its own legends, in the house style. */
export function figure(title: string | Title, panels: PanelGrid["concat"], columns = 2): Figure {
  const grid: Figure = {
    $schema: "https://vega.github.io/schema/vega-lite/v6.json",
    title,
    concat: panels,
    columns,
    spacing: 28,
    resolve: { scale: { color: "independent", strokeDash: "independent", shape: "independent" } },
    config: THEME,
  };
  return withTrueLegends(mapPanels(grid, withFlatConstant));
}
