import { clamp } from "../../lib/arrays.js";
import { formatNumber } from "../../lib/format.js";
import { describeModel } from "../../theory/model/model.js";
import type { ComparisonResult } from "./compare.js";
import type { Estimate } from "./estimates.js";
import type { DataComparison } from "./own/own-runs.js";
import type { ListKey } from "./settings.js";

const TITLES = {
  online: "On-line learning, theory and simulation",
  "fixed-set": "SGD on a fixed set, theory and simulation",
  data: "Your runs and the on-line theory",
  gibbs: "Gibbs samples and the equilibrium theories",
};
const SYMBOLS = { K: "K", beta: "β", N: "N", alpha: "α", alphaBeta: "αβ" };

export type SettingKey = ListKey | "alphaBeta";

/** One line that says what was compared. */
export function describeComparison(result: ComparisonResult | DataComparison): string {
  const { mode, experiment } = result;
  if (result.mode === "fixed-set" && !result.fixedSet.length)
    return `SGD on a fixed set, and the on-line theory (α → ∞): ${describeModel(experiment)}`;
  return `${TITLES[mode]}${mode === "data" ? ` at N = ${experiment.N}` : ""}: ${describeModel(experiment)}`;
}

/** Such as "N = 100, α = 2". */
export function describeSetting(setting: Partial<Record<SettingKey, number>>, keys: readonly SettingKey[]): string {
  return keys
    .filter((key) => setting[key] !== undefined)
    .map((key) => `${SYMBOLS[key]} = ${formatNumber(setting[key] as number, 4)}`)
    .join(", ");
}

/** Those of the keys that hold several values. */
export function listedKeys<Key extends ListKey>({ experiment }: ComparisonResult, keys: readonly Key[]): Key[] {
  return keys.filter((key) => Array.isArray(experiment[key]));
}

/** "-0.512 ± 0.041": the error to two digits, and the value to the same place. */
export function formatEstimate({ value, error }: Estimate): string {
  if (!error) return formatNumber(value, 3);
  const places = 1 - Math.floor(Math.log10(error));
  if (places > 7 || Math.abs(value) > 1e9) {
    const digits = clamp(places + Math.floor(Math.log10(Math.abs(value))), 0, 15);
    return `${value.toExponential(digits)} ± ${error.toExponential(1)}`;
  }
  return `${value.toFixed(Math.max(0, places))} ± ${error.toFixed(Math.max(0, places))}`;
}
