import { formatNumber } from "../../lib/format.js";
import { describeModel } from "../../theory/model/model.js";
import type { ComparisonResult } from "./compare.js";
import type { ListKey } from "./settings.js";

const TITLES = {
  online: "On-line learning, theory and simulation",
  "fixed-set": "SGD on a fixed set, and the on-line theory (α → ∞)",
  gibbs: "Gibbs samples and the equilibrium theories",
};
const SYMBOLS = { K: "K", beta: "β", N: "N", alpha: "α", alphaBeta: "αβ" };

export type SettingKey = ListKey | "alphaBeta";

/** One line that says what was compared. */
export function describeComparison({ mode, experiment }: ComparisonResult): string {
  return `${TITLES[mode]}: ${describeModel(experiment)}`;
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
