import { formatNumber } from "../lib/format.js";
import { toText } from "../lib/table.js";
import {
  type ComparisonResult,
  type CurveComparison,
  describeComparison,
  type Estimate,
  formatEstimate,
  type GibbsComparison,
} from "../verification/comparison/index.js";

const cell = (estimate: Estimate | null): string | null => estimate && formatEstimate(estimate);
const percent = (gap?: Estimate): string | undefined =>
  gap && formatEstimate({ value: 100 * gap.value, error: gap.error && 100 * gap.error });

function plateauText({ theory: { plateau } }: CurveComparison): string | null {
  if (!plateau) return null;
  const { R, Q, C, epsilon, escapeRate, entry, length } = plateau;
  const values = Object.entries({ R_pl: R, Q_pl: Q, C_pl: C, ε_pl: epsilon, "escape rate": escapeRate });
  const stay = length === null ? "stay on it to the end" : `stay on it for a time of ${formatNumber(length, 4)}`;
  return `Plateau: ${values.map(([name, value]) => `${name} = ${formatNumber(value)}`).join(", ")}.\nThe ODEs ${entry === null ? "do not come within 10% of it" : stay}.`;
}

function curveText(result: CurveComparison): (string | null)[] {
  const { simulations, exponent, epsilonExponent, plateauGrowth } = result;
  const isTimed = simulations.some(({ plateauLength }) => plateauLength);
  const isNoisy = simulations.some(({ noiseDecidesEscape }) => noiseDecidesEscape);
  const rows = simulations.map(({ N, alpha, runs, ...measured }) => ({
    ...{ N, ...(alpha && { α: alpha }), runs },
    "deviation of overlaps": cell(measured.deviation),
    "deviation of ε_g": cell(measured.epsilonDeviation),
    ...(isTimed && { "plateau length": cell(measured.plateauLength) }),
    ...(isNoisy && { "noise decides escape": measured.noiseDecidesEscape ? "yes" : "no" }),
  }));
  const fits = [
    "A deviation is the r.m.s. distance of one run from the theory, over time.",
    exponent &&
      `Fitted exponent in N: ${cell(exponent)} for the overlaps, ${cell(epsilonExponent) ?? "none"} for ε_g. Runs that follow the ODEs give -1/2.`,
    plateauGrowth &&
      `Slope of the plateau's length in ln N: ${cell(plateauGrowth.slope)}. The theory gives 1/(2·rate) = ${formatNumber(plateauGrowth.predicted, 4)}.`,
  ];
  return [plateauText(result), toText(rows), fits.filter(Boolean).join("\n")];
}

function gibbsText({ samples }: GibbsComparison): string[] {
  const rows = samples.map(({ K, beta, N, alpha, alphaBeta, runs, epsilon, highTemperature, replica }) => ({
    ...{ K, β: beta, N, α: alpha, αβ: alphaBeta, runs },
    branch: `${highTemperature.branch}${highTemperature.stability === "metastable" ? " (metastable)" : ""}`,
    "sampled ε_g": cell(epsilon),
    ...{ "β → 0": highTemperature.epsilon, "gap, %": percent(highTemperature.gap) },
    ...{ "K → ∞": replica?.epsilon, "gap, % ": percent(replica?.gap) },
  }));
  return [toText(rows, 4)];
}

export function comparisonText(result: ComparisonResult): string {
  const parts = result.mode === "gibbs" ? gibbsText(result) : curveText(result);
  return [describeComparison(result), ...parts].filter(Boolean).join("\n\n");
}
