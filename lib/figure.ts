import type { TopLevelSpec } from "vega-lite";
import { highest, lowest } from "./arrays.js";
import type { Row } from "./table.js";

/** A Vega-Lite specification. In its text, `ε_g` is drawn with a subscript. */
export type Figure = TopLevelSpec;
/** A part of a Vega-Lite specification: a layer, a panel or an encoding channel. */
export type Spec = Record<string, unknown>;

/** Okabe and Ito's colour-blind-safe palette. */
export const PALETTE = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999"];
export const FONT = "DejaVu Sans";

const THEME = {
  font: `${FONT}, Verdana, sans-serif`,
  background: "white",
  padding: 12,
  view: { stroke: "#333" },
  axis: { grid: false, labelFontSize: 11, titleFontSize: 13, titleFontWeight: "normal", labelFlush: false },
  legend: { labelFontSize: 11, titleFontSize: 12, titleFontWeight: "normal", labelLimit: 320, symbolOpacity: 1 },
  header: { labelFontSize: 12, titleFontSize: 13, titleFontWeight: "normal" },
  title: { fontSize: 14, fontWeight: "normal", anchor: "start", subtitleFontSize: 11, subtitleColor: "#555" },
  range: { category: PALETTE },
  line: { strokeWidth: 1.8 },
  mark: { color: PALETTE[0] },
};

/** A quantitative channel on a linear scale that need not include zero. */
export function linearAxis(field: string, title: string, scale: Spec = {}): Spec {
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

/** A quantitative channel on a log scale that spans `values`. The data must be positive: one zero flattens it. */
export function logAxis(field: string, title: string, values: readonly number[]): Spec {
  const positive = values.filter((value) => value > 0);
  const span = positive.length ? positive : [1];
  const [low, high] = [lowest(span) / 1.15, highest(span) * 1.15];
  const decades = Math.log10(high / low);
  const stride = Math.ceil(decades / 8);
  const ticks: number[] = [];
  for (let power = stride * Math.floor(Math.log10(low) / stride); 10 ** power <= high; power += stride) {
    for (const digit of decades > 2.5 ? [1] : [1, 2, 5]) ticks.push(Number(`${digit}e${power}`));
  }
  const inside = ticks.filter((tick) => tick >= low && tick <= high);
  const labels = decades > 2.5 ? { labelExpr: `'10' + ${SUPERSCRIPT}` } : { labelExpr: "format(datum.value, '.6~g')" };
  const axis = { ...labels, ...(inside.length > 1 && { values: inside }) };
  return { field, type: "quantitative", title, scale: { type: "log", domain: [low, high], nice: false }, axis };
}

/** Colour by a text field, with the legend in the order of `names`. */
export function colourBy(field: string, names: readonly string[], title: string | null = null): Spec {
  return { field, type: "nominal", title, scale: { domain: [...names] } };
}

/** One layer: `rows` drawn with a mark. */
export function layer(rows: readonly Row[], mark: Spec | string, encoding: Spec): Spec {
  return { data: { values: rows }, mark, encoding };
}

/** Two layers: a band from each row's `low` to its `high`, and over it the mean that `encoding.y` names. */
export function meanWithBand(rows: readonly Row[], encoding: Spec, band: Spec, line: Spec): Spec[] {
  const y = { ...(encoding.y as Spec), field: "low" };
  return [layer(rows, band, { ...encoding, y, y2: { field: "high" } }), layer(rows, line, encoding)];
}

/** The style of a line that is there for reference. */
export const GUIDE_STYLE = { color: "#666", strokeDash: [4, 3] };

/** A labelled dashed line across the panel, at a value of its `x` or `y` axis. */
export function marker(channel: "x" | "y", axis: Spec, value: number, label: string): Spec[] {
  const rows = [{ [axis.field as string]: value, label }];
  const place =
    channel === "y"
      ? { x: "width", align: "right", baseline: "bottom", dx: -5, dy: -3 }
      : { y: 0, align: "left", baseline: "top", dx: 4, dy: 5 };
  return [
    layer(rows, { type: "rule", ...GUIDE_STYLE }, { [channel]: axis }),
    layer(rows, { type: "text", color: "#444", fontSize: 11, ...place }, { [channel]: axis, text: { field: "label" } }),
  ];
}

/** Layers that share one pair of axes. */
export function panel(layers: readonly Spec[], options: Spec = {}): Spec {
  return { width: 340, height: 230, layer: layers, ...options };
}

/** Panels in a grid, each with its own legends, in the house style. */
export function figure(title: string | Spec, panels: readonly Spec[], columns = 2): Figure {
  return {
    $schema: "https://vega.github.io/schema/vega-lite/v6.json",
    title,
    concat: panels,
    columns,
    spacing: 28,
    resolve: { scale: { color: "independent", strokeDash: "independent", shape: "independent" } },
    config: THEME,
  } as unknown as Figure;
}
