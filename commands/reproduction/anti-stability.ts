// Whether the anti-specialized state of ReLU units is stable against perturbations that break its site symmetry.
import { tabulate } from "../../lib/arrays.js";
import { antiFixedPoint, BETA_ALPHA, equilibriumPair } from "./outlook.js";
import { RATES } from "./settings.js";

export interface AntiStability {
  theory: string;
  /** At the report's K = 5. */
  isSaddle: boolean;
  /** The K from which it is stable, up to `LARGEST_K`. */
  stableFrom: number | null;
}

const REPORT_K = 5;
export const LARGEST_K = 12;

function scan(theory: string, isStable: (K: number) => boolean): AntiStability {
  const verdicts = tabulate(LARGEST_K - REPORT_K + 1, (i) => isStable(REPORT_K + i));
  const stableFrom = REPORT_K + verdicts.lastIndexOf(false) + 1;
  return { theory, isSaddle: !verdicts[0], stableFrom: stableFrom <= LARGEST_K ? stableFrom : null };
}

export function antiStability(): AntiStability[] {
  const eta = RATES[1] * Math.sqrt(REPORT_K);
  return [
    scan("on-line learning as η → 0", (K) => antiFixedPoint(K).stable),
    scan(`on-line learning at the runs' η = ${eta.toFixed(2)}`, (K) => antiFixedPoint(K, eta).stable),
    scan(`equilibrium at βP/(KN) = ${BETA_ALPHA}`, (K) => equilibriumPair(K, BETA_ALPHA)[0].stability !== "unstable"),
  ];
}

/** A sentence for each theory. */
export function antiStabilityText(scans: readonly AntiStability[]): string[] {
  return scans.map(({ theory, isSaddle, stableFrom }) => {
    const later = stableFrom ? `stable from K = ${stableFrom} on` : `still one at K = ${LARGEST_K}`;
    return `In ${theory}, the anti-specialized state at K = ${REPORT_K} is ${isSaddle ? `a saddle, and ${later}` : "stable"}.`;
  });
}
