import { sum, tabulate } from "../../lib/arrays.js";
import type { SpectrumInput } from "../experiment/spectrum-input.js";

/** The input has the variance `values[j]` in the share `fractions[j]` of its directions. The values differ, and the shares sum to 1. */
export interface Spectrum {
  values: number[];
  fractions: number[];
}

/** λ_j ∝ j^(−exponent), with a mean of 1. */
function powerLaw(exponent: number, count: number): number[] {
  const values = tabulate(count, (j) => (j + 1) ** -exponent);
  const mean = sum(values) / count;
  return values.map((value) => value / mean);
}

/** The spectrum of an experiment, or nothing if every direction has the variance 1. */
export function resolveSpectrum(input: SpectrumInput | undefined): Spectrum | undefined {
  if (!input) return undefined;
  const values = "values" in input ? input.values : powerLaw(input.exponent, input.count);
  if (values.every((value) => value === 1)) return undefined;
  const shares = ("fractions" in input && input.fractions) || values.map(() => 1);
  const total = sum(shares);
  const merged = new Map<number, number>();
  for (const [j, value] of values.entries()) merged.set(value, (merged.get(value) ?? 0) + shares[j]);
  return { values: [...merged.keys()], fractions: Array.from(merged.values(), (share) => share / total) };
}
