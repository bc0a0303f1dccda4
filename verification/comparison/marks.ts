import { layer, type Spec } from "../../lib/figure.js";
import type { Row } from "../../lib/table.js";
import { meanWithBand } from "../simulation/figure.js";
import type { Estimate } from "./estimates.js";

export const THEORY_COLOUR = "#000000";

export const heading = (text: string): Spec => ({ text, fontSize: 12, color: "#333" });

/** An estimate as the columns that `errorBars` draws. */
export function barColumns({ value, error }: Estimate): Row {
  return { value, low: value - (error ?? 0), high: value + (error ?? 0) };
}

/** Dots with bars of one standard error. */
export function errorBars(rows: readonly Row[], { shape, ...encoding }: Spec): Spec[] {
  const dot = { type: "point", filled: true, size: 45, opacity: 1 };
  const [bars] = meanWithBand(rows, encoding, { type: "rule", clip: true }, dot);
  return [bars, layer(rows, dot, { ...encoding, ...(shape ? { shape } : {}) })];
}

/** The numbers in some columns of the rows, for an axis to span. */
export function spanOf(rows: readonly Row[], ...fields: string[]): number[] {
  return rows.flatMap((row) => fields.flatMap((field) => (row[field] as number | undefined) ?? []));
}
