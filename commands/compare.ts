import { InputError } from "../lib/errors.js";
import { formatNumber } from "../lib/format.js";
import { paragraphs, type Row, toText } from "../lib/table.js";
import { parseExperiment } from "../theory/experiment/schema.js";
import { describeComparison, formatEstimate } from "../verification/comparison/describe.js";
import type { Estimate } from "../verification/comparison/estimates.js";
import type { ComparisonResult, CurveComparison, GibbsComparison } from "../verification/comparison/index.js";
import { type Command, TRAJECTORY_KEYS } from "./command.js";
import { loadSimulationNeeds, SIMULATION_REASONS } from "./simulate.js";
import { curvePlateauText } from "./state-text.js";
import { unusedInModel } from "./unused-online.js";

const cell = (estimate: Estimate | null): string | null => estimate && formatEstimate(estimate);
const percent = (gap?: Estimate): string | undefined =>
  gap && formatEstimate({ value: 100 * gap.value, error: gap.error && 100 * gap.error });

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
  return [
    result.theory.plateau && curvePlateauText(result.theory.plateau),
    toText(rows),
    fits.filter(Boolean).join("\n"),
  ];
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

function text(result: ComparisonResult): string {
  return paragraphs(describeComparison(result), ...(result.mode === "gibbs" ? gibbsText(result) : curveText(result)));
}

interface Options {
  heatMap?: boolean;
}

async function rows(result: ComparisonResult, { heatMap }: Options = {}): Promise<Row[]> {
  const { comparisonRows, heatMapRows } = await import("../verification/comparison/browser.js");
  return heatMap && result.mode !== "gibbs" ? heatMapRows(result) : comparisonRows(result);
}

export const compareCommand: Command<ComparisonResult, Options> = {
  name: "compare",
  summary: "set simulations beside the theory",
  examples: [
    "compare -K 2 --eta 1 -N 100:1600:x4 --time 50 --plot compare.svg  # on-line SGD",
    "compare --activation relu -K 2 --eta 0.5 -N 200 --alpha 1:16:x4 --time 50  # SGD on a fixed set",
    "compare --activation relu -K 2 -N 30 --alpha 10:40:x2 --beta 0.5:1:x2  # Gibbs sampling",
  ],
  keys: [...TRAJECTORY_KEYS, "runs", "alpha", "beta"],
  lists: ["N"],
  gathers: ({ alpha, beta }) => (alpha !== undefined && beta !== undefined ? ["K", "alpha", "beta"] : ["alpha"]),
  flags: [{ usage: "--heat-map", help: "make --plot and --csv give R as a heat map over time" }],
  unused: unusedInModel,
  reasons: {
    ...SIMULATION_REASONS,
    scaling: "the equilibrium theories, and so these samples, have the sqrt scaling",
  },
  async load() {
    const { compare } = await import("../verification/comparison/compare.js");
    const { planSettings } = await import("../verification/comparison/settings.js");
    const needsOf = await loadSimulationNeeds();
    return {
      compute(input, { heatMap, threads, onProgress }) {
        if (heatMap && input.alpha !== undefined && input.beta !== undefined) {
          throw new InputError("heat-map: shows a learning curve, which Gibbs sampling does not have.");
        }
        return compare(input, { threads, onProgress });
      },
      needs(input) {
        const experiment = parseExperiment(input);
        const plans = planSettings(experiment, ["N"], {});
        const needs = needsOf(plans);
        const { K, M } = plans[0].model;
        if (plans[0].mode === "gibbs") return { ...needs, rows: plans.length, columns: 25 };
        // A curve has a row for each time and each overlap.
        const overlaps = typeof experiment.init?.Q === "number" ? 4 : Math.ceil(K * (M + (K + 1) / 2));
        return { ...needs, rows: needs.rows * (1 + overlaps) };
      },
    };
  },
  rows,
  text,
  async figure(result, { heatMap }) {
    if (heatMap && result.mode !== "gibbs")
      return (await import("../figures/comparison/heat-map.js")).overlapHeatMap(result);
    return (await import("../figures/comparison/comparison.js")).comparisonFigure(result);
  },
  async tables(result) {
    if (result.mode === "gibbs") return { rows: await rows(result) };
    const summary = result.simulations.map(({ N, runs, deviation, epsilonDeviation, plateauLength }) => ({
      ...{ N, runs, deviation: deviation?.value ?? null, epsilonDeviation: epsilonDeviation?.value ?? null },
      ...{ plateauLength: plateauLength?.value ?? null, exponent: result.exponent?.value ?? null },
    }));
    return { rows: await rows(result), summary };
  },
  columns: {
    shows: ["deviation", "epsilonDeviation", "plateauLength", "epsilon", "highTemperatureGap", "replicaGap"],
    ...{ keys: ["N"], kind: "branch", apart: ["quantity"] },
  },
};
