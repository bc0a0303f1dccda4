// Whether the anti-specialized state of ReLU units is stable against perturbations that break its site symmetry.
import { tabulate } from "../../lib/arrays.js";
import { antiFixedPoint, BETA_ALPHA, equilibriumPair } from "./outlook.js";
import { RATES } from "./settings.js";

export interface AntiStability {
  theory: string;
  /** At the report's K = 5. */
  isSaddle: boolean;
  /** The K from which it is stable, up to `largestK`. */
  stableFrom: number | null;
  largestK: number;
}

const REPORT_K = 5;

function scan(largestK: number, theory: string, isStable: (K: number) => boolean): AntiStability {
  const verdicts = tabulate(largestK - REPORT_K + 1, (i) => isStable(REPORT_K + i));
  const stableFrom = REPORT_K + verdicts.lastIndexOf(false) + 1;
  return { theory, isSaddle: !verdicts[0], stableFrom: stableFrom <= largestK ? stableFrom : null, largestK };
}

export function antiStability(largestK: number): AntiStability[] {
  const eta = RATES[1] * Math.sqrt(REPORT_K);
  return [
    scan(largestK, "on-line learning as η → 0", (K) => antiFixedPoint(K).stable),
    scan(largestK, `on-line learning at the runs' η = ${eta.toFixed(2)}`, (K) => antiFixedPoint(K, eta).stable),
    scan(
      largestK,
      `equilibrium at βP/(KN) = ${BETA_ALPHA}`,
      (K) => equilibriumPair(K, BETA_ALPHA)[0].stability !== "unstable",
    ),
  ];
}

/** A sentence for each theory. */
export function antiStabilityText(scans: readonly AntiStability[]): string[] {
  return scans.map(({ theory, isSaddle, stableFrom, largestK }) => {
    const later = stableFrom ? `stable from K = ${stableFrom} on` : `still one at K = ${largestK}`;
    return `In ${theory}, the anti-specialized state at K = ${REPORT_K} is ${isSaddle ? `a saddle, and ${later}` : "stable"}.`;
  });
}
