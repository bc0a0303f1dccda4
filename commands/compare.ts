import { InputError } from "../lib/errors.js";
import { countOf, formatNumber } from "../lib/format.js";
import { paragraphs, type Row, thin, toText } from "../lib/table.js";
import { parseExperiment } from "../theory/experiment/schema.js";
import { describeComparison, formatEstimate } from "../verification/comparison/describe.js";
import type { Estimate } from "../verification/comparison/estimates.js";
import type {
  ComparisonResult,
  CurveComparison,
  DataComparison,
  GibbsComparison,
} from "../verification/comparison/index.js";
import type { RunData } from "../verification/comparison/own/data.js";
import type { DataOptions } from "../verification/comparison/own/own-runs.js";
import { describeVerdict } from "../verification/comparison/verdict/describe.js";
import type { VerdictOptions } from "../verification/comparison/verdict/expectation.js";
import { type Command, TRAJECTORY_KEYS } from "./command.js";
import { loadSimulationNeeds, SIMULATION_REASONS } from "./simulate.js";
import { curvePlateauText } from "./state-text.js";
import { unusedInModel } from "./unused-online.js";

type AnyComparison = ComparisonResult | DataComparison;

const TABLE_ROWS = 11;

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
      `Fitted exponent in N: ${cell(exponent)} for the overlaps, ${cell(epsilonExponent) ?? "none"} for ε_g. Runs that follow the theory give -1/2.`,
    ...(exponent ? [] : result.fixedSet).map(
      (curve) =>
        curve.exponent &&
        `Fitted exponent in N at α = ${curve.alpha}: ${cell(curve.exponent)} for the overlaps, ${cell(curve.epsilonExponent) ?? "none"} for ε_g.`,
    ),
    plateauGrowth &&
      `Slope of the plateau's length in ln N: ${cell(plateauGrowth.slope)}. The theory gives 1/(2·rate) = ${formatNumber(plateauGrowth.predicted, 4)}.`,
  ];
  return [
    result.theory.plateau && curvePlateauText(result.theory.plateau),
    toText(rows),
    fits.filter(Boolean).join("\n"),
    simulations.flatMap(({ N, verdict }) => (verdict ? `N = ${N}: ${describeVerdict(verdict)}` : [])).join("\n"),
  ];
}

function gibbsText({ samples }: GibbsComparison): string[] {
  const rows = samples.map(
    ({ K, beta, N, alpha, alphaBeta, runs, epsilon, finiteReplica, highTemperature, replica }) => {
      const { branch, stability } = finiteReplica ?? highTemperature ?? {};
      const marks = [
        stability === "metastable" && stability,
        finiteReplica?.replicaSymmetry === "broken" && "replica symmetry broken",
      ];
      return {
        ...{ K, β: beta, N, α: alpha, αβ: alphaBeta, runs },
        branch: marks.some(Boolean) ? `${branch} (${marks.filter(Boolean).join(", ")})` : branch,
        "sampled ε_g": cell(epsilon),
        ...{ replica: finiteReplica?.epsilon, "gap, %": percent(finiteReplica?.gap) },
        ...{ "β → 0": highTemperature?.epsilon, "gap, % ": percent(highTemperature?.gap) },
        ...{ "K → ∞": replica?.epsilon, "gap, %  ": percent(replica?.gap) },
      };
    },
  );
  return [toText(rows, 4)];
}

function dataText({ runs, columns, points, band, verdict }: DataComparison): string[] {
  const rows = points.flatMap(({ time, mean, theory }) => {
    const range = band?.find((point) => point.time === time);
    const predicted = range && { "10% of runs below": range.low, "90% below": range.high };
    return band && !range ? [] : { time, "mean ε_g": mean, ODEs: theory, ...predicted };
  });
  return [
    `Read ${countOf(runs, "run")}, with ${columns.join(", ")}.`,
    toText(thin(rows, TABLE_ROWS), 4),
    describeVerdict(verdict),
  ];
}

function text(result: AnyComparison): string {
  if (result.mode === "data") return paragraphs(describeComparison(result), ...dataText(result));
  return paragraphs(describeComparison(result), ...(result.mode === "gibbs" ? gibbsText(result) : curveText(result)));
}

interface Options extends VerdictOptions, DataOptions {
  data?: RunData;
  heatMap?: boolean;
}

async function rows(result: AnyComparison, { heatMap }: Options = {}): Promise<Row[]> {
  const { comparisonRows, heatMapRows } = await import("../verification/comparison/browser.js");
  return heatMap && "simulations" in result ? heatMapRows(result) : comparisonRows(result);
}

export const compareCommand: Command<AnyComparison, Options> = {
  name: "compare",
  summary: "set simulations beside the theory",
  examples: [
    "compare -K 2 --eta 1 -N 100:1600:x4 --time 50 --plot compare.svg  # on-line SGD",
    "compare --activation relu -K 2 --eta 0.5 -N 100:400:x4 --alpha 2 --time 20  # SGD on a fixed set",
    "compare --activation relu -K 2 -N 30 --alpha 10:40:x2 --beta 0.5:1:x2  # Gibbs sampling",
  ],
  keys: [...TRAJECTORY_KEYS, "runs", "alpha", "accuracy", "beta"],
  lists: ["N"],
  gathers: ({ alpha, beta }) => (alpha !== undefined && beta !== undefined ? ["K", "alpha", "beta"] : ["alpha"]),
  flags: [
    { usage: "--heat-map", help: "make --plot and --csv give R as a heat map over time" },
    { usage: "--data <files...>", help: "judge your own runs, from tables of time and ε_g, in place of simulating" },
    { usage: "--precision <share>", help: "relative error of ε_g in the data (default: 0)", read: Number },
    { usage: "--verdict", help: "predict the band and give a verdict, even if that is slow" },
    { usage: "--no-verdict", help: "leave both out" },
  ],
  unused: unusedInModel,
  reasons: {
    ...SIMULATION_REASONS,
    ...Object.fromEntries(
      ["time", "times", "points", "runs"].map((key) => [key, "the data have their own times and runs"]),
    ),
    scaling: "the equilibrium theories, and so these samples, have the sqrt scaling",
  },
  async load() {
    const { compare } = await import("../verification/comparison/compare.js");
    const { planSettings } = await import("../verification/comparison/settings.js");
    const needsOf = await loadSimulationNeeds();
    return {
      async compute(input, { heatMap, data, precision, verdict, threads, onProgress }) {
        if (data !== undefined) {
          if (heatMap) throw new InputError("heat-map: shows a simulated run, and with data there is none.");
          const { tablesOf } = await import("../verification/comparison/own/data.js");
          const { compareTables } = await import("../verification/comparison/own/own-runs.js");
          return compareTables(input, tablesOf(data), { precision, verdict });
        }
        if (precision !== undefined) throw new InputError("precision: describes your own runs, so it needs data.");
        if (heatMap && input.alpha !== undefined && input.beta !== undefined) {
          throw new InputError("heat-map: shows a learning curve, which Gibbs sampling does not have.");
        }
        return compare(input, { verdict, threads, onProgress });
      },
      needs(input) {
        const experiment = parseExperiment(input);
        const plans = planSettings(experiment, ["N"], {});
        const needs = needsOf(plans);
        const { K, M } = plans[0].model;
        if (plans[0].mode === "gibbs") return { ...needs, rows: plans.length, columns: 31 };
        // A curve has a row for each time and each overlap.
        const overlaps = typeof experiment.init?.Q === "number" ? 4 : Math.ceil(K * (M + (K + 1) / 2));
        return { ...needs, rows: needs.rows * (1 + overlaps) };
      },
    };
  },
  rows,
  text,
  async figure(result, { heatMap }) {
    if (heatMap && "simulations" in result)
      return (await import("../figures/comparison/heat-map.js")).overlapHeatMap(result);
    return (await import("../figures/comparison/comparison.js")).comparisonFigure(result);
  },
  async tables(result) {
    if (!("simulations" in result)) return { rows: await rows(result) };
    const summary = result.simulations.map(({ N, runs, deviation, epsilonDeviation, plateauLength, verdict }) => ({
      ...{ N, runs, deviation: deviation?.value ?? null, epsilonDeviation: epsilonDeviation?.value ?? null },
      ...{ plateauLength: plateauLength?.value ?? null, exponent: result.exponent?.value ?? null },
      ...(verdict && { verdict: verdict.outcome }),
    }));
    return { rows: await rows(result), summary };
  },
  columns: {
    shows: [
      "deviation",
      "epsilonDeviation",
      "plateauLength",
      "epsilon",
      "finiteReplicaGap",
      "highTemperatureGap",
      "replicaGap",
    ],
    ...{ keys: ["N"], kind: "branch", apart: ["quantity"] },
  },
};
