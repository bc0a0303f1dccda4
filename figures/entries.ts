// Curves of the entries of R or Q that can be told apart, also without colour.
import { group } from "d3-array";
import { distinct } from "../lib/arrays.js";
import { colourBy, dashBy, type Encoding, type Layer, layer, type Mark, SHAPES } from "../lib/figure.js";
import type { Row } from "../lib/table.js";

/** With more units than this, the curves are too many to follow one by one. */
export const FEW_UNITS = 5;
const MARKS_ON_CURVE = 4;

/** The columns that name the entry in row `i` and column `j`, both counted from 0. */
export function entryOf(matrix: "R" | "Q", i: number, j: number): Row {
  return { first: `i = ${i + 1}`, second: `${matrix === "R" ? "n" : "k"} = ${j + 1}` };
}

/** A colour and a shape for each first index, and a dash for each second one. */
export function entryStyles(rows: readonly Row[]) {
  const [firsts, seconds] = ["first", "second"].map((field) => distinct(rows.map((row) => String(row[field]))));
  const [color, dash] = [colourBy("first", firsts), dashBy("second", seconds)];
  return {
    color,
    shape: { ...color, scale: { domain: firsts, range: SHAPES }, legend: { symbolSize: 55 } },
    strokeDash: { ...dash, legend: { ...dash.legend, symbolStrokeColor: "#333" } },
  };
}

/** Lines with a few marks each, from rows with the columns of `entryOf`. The curves take turns, since many coincide. */
export function entryLayers(rows: readonly Row[], line: Mark, axes: Encoding): Layer[] {
  const { color, shape, strokeDash } = entryStyles(rows);
  const curves = [...group(rows, ({ first, second }) => `${first} ${second}`).values()];
  const marks = curves.flatMap((curve, turn) => {
    const stride = curve.length < 12 ? 1 : Math.ceil(curve.length / MARKS_ON_CURVE);
    return curve.filter((_, index) => index % stride === Math.floor((stride * (turn + 0.5)) / curves.length));
  });
  return [
    layer(rows, { ...line, point: false }, { ...axes, color, strokeDash }),
    layer(marks, { type: "point", filled: true, size: 42, opacity: 1 }, { ...axes, color, shape }),
  ];
}
