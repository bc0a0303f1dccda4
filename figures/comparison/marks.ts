import { distinct } from "../../lib/arrays.js";
import {
  type Axis,
  type Encoding,
  type Layer,
  layer,
  logAxis,
  meanWithBand,
  PALETTE,
  type Title,
} from "../../lib/figure.js";
import type { Row } from "../../lib/table.js";
import type { Estimate } from "../../verification/comparison/estimates.js";

export const THEORY_COLOUR = "#000000";

const MOST_TICKS = 7;

export const heading = (text: string): Title => ({ text, fontSize: 12, color: "#333", frame: "group" });

/** The log axis of ε_g, with room for the title's subscript. */
export function errorAxis(values: readonly number[]): Axis {
  const y = logAxis("value", "generalization error ε_g", values);
  return { ...y, scale: { ...y.scale, padding: 6 }, axis: { ...y.axis, titlePadding: 10 } };
}

/** A log axis for a key such as N, with its ticks at the key's values if those are few. */
export function settingAxis(field: string, title: string, values: readonly number[]): Axis {
  const [x, ticks] = [logAxis(field, title, values), distinct(values)];
  const axis = ticks.length > MOST_TICKS ? x.axis : { values: ticks, labelExpr: "format(datum.value, '.7~g')" };
  return { ...x, scale: { ...x.scale, padding: 10 }, axis };
}

/** An estimate as the columns that `errorBars` draws. */
export function barColumns({ value, error }: Estimate): Row {
  return { value, low: value - (error ?? 0), high: value + (error ?? 0) };
}

/** Dots with bars of one standard error. */
export function errorBars(rows: readonly Row[], { shape, ...encoding }: Encoding & { y: Axis }): Layer[] {
  const dot = { type: "point", filled: true, size: 45, opacity: 1 } as const;
  const [bars] = meanWithBand(rows, encoding, { type: "rule", color: PALETTE[0], clip: true }, dot);
  return [bars, layer(rows, dot, { ...encoding, ...(shape ? { shape } : {}) })];
}

/** The numbers in some columns of the rows, for an axis to span. */
export function spanOf(rows: readonly Row[], ...fields: string[]): number[] {
  return rows.flatMap((row) => fields.flatMap((field) => (row[field] as number | undefined) ?? []));
}
