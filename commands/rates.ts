import { formatNumber } from "../lib/format.js";
import { paragraphs, type Row, toText } from "../lib/table.js";
import { valuesOf } from "../theory/experiment/access.js";
import { parseExperiment } from "../theory/experiment/schema.js";
import { describeModel } from "../theory/model/model.js";
import type { RatesResult } from "../theory/online/rates.js";
import { type Command, MODEL_KEYS } from "./command.js";
import { STATIONARY_REASONS, unusedAtRest } from "./unused-online.js";

function trackingColumns({ tracking }: RatesResult): Row {
  if (tracking === undefined) return {};
  const { eta = null, epsilon = null, leastEta = null, largestEta = null } = tracking ?? {};
  return { trackingEta: eta, trackingError: epsilon, leastEta, largestEta };
}

export function learningRatesRows(result: RatesResult): Row[] {
  const { points, criticalEta, optimalEta, trappingEta } = result;
  return points.map((point) => ({ ...point, criticalEta, optimalEta, trappingEta, ...trackingColumns(result) }));
}

function trackingText({ tracking }: RatesResult): string | false {
  if (!tracking) return tracking === null && "Under this drift the student comes to rest at no η.";
  const { eta, epsilon, leastEta, largestEta } = tracking;
  if (eta === 0)
    return `The drift is too fast to track: the residual error is least as η → 0, where ε_g = ${formatNumber(epsilon)}.`;
  const range =
    leastEta === null
      ? "The students do not stay specialized there"
      : `The students stay at a stable, specialized point from η = ${leastEta} ${largestEta === null ? "on" : `to ${largestEta}`}`;
  return `Under drift the residual error is least at η = ${eta}, where ε_g = ${formatNumber(epsilon)}.\n${range}.`;
}

function specialRatesText({ criticalEta, trappingEta, optimalEta, optimalDecayRate }: RatesResult): string {
  const isTrapped = trappingEta !== null && trappingEta < optimalEta;
  return [
    `critical η  ${formatNumber(criticalEta)}, above which the solution is unstable`,
    ...(trappingEta === null
      ? []
      : [
          `trapping η  ${formatNumber(trappingEta)}, above which the plateau is stable. Keep η below this until the students have specialized`,
        ]),
    `fastest η   ${formatNumber(optimalEta)}${isTrapped ? " after the plateau only" : ""}, at which ε_g ∝ exp(−${formatNumber(optimalDecayRate)} t)`,
  ].join("\n");
}

function ratesText(result: RatesResult): string {
  const { experiment, points } = result;
  const shown = experiment.eta === undefined ? points.filter((_, i) => i % 5 === 4) : points;
  return paragraphs(
    `Final convergence: ${describeModel(experiment)}`,
    specialRatesText(result),
    trackingText(result),
    toText(
      shown.map(({ eta, decayRate, residualError }) => ({
        η: eta,
        "decay rate": decayRate,
        "residual ε_g": residualError,
      })),
    ),
  );
}

export const ratesCommand: Command<RatesResult> = {
  name: "rates",
  summary: "critical and best η, and the residual error",
  examples: ["rates -K 3", "rates -K 2 --noise 0.1 --eta 0.5"],
  keys: [...MODEL_KEYS.filter((key) => !["order", "M", "teacherActivation"].includes(key)), "init"],
  fixes: ["M", "teacherActivation"],
  lists: ["eta"],
  unused: unusedAtRest,
  reasons: { ...STATIONARY_REASONS, order: "these rates come from the η² term" },
  async load() {
    const { realizableModel, learningRates } = await import("../theory/online/rates.js");
    return {
      compute: (input) => learningRates(input),
      needs(input) {
        const experiment = parseExperiment(input);
        realizableModel(experiment);
        return { rows: valuesOf(experiment, "eta").length || 1 };
      },
    };
  },
  rows: learningRatesRows,
  text: ratesText,
  figure: async (result) => (await import("../figures/rates.js")).learningRatesFigure(result),
  /** A row for each η if η is given, and otherwise one row of the special rates. */
  tables(result, input) {
    const { criticalEta, optimalEta, optimalDecayRate, trappingEta } = result;
    return {
      rows:
        "eta" in input
          ? learningRatesRows(result)
          : [{ criticalEta, optimalEta, optimalDecayRate, trappingEta, ...trackingColumns(result) }],
    };
  },
  columns: {
    shows: ["decayRate", "residualError", "criticalEta", "optimalEta", "trappingEta", "trackingEta", "trackingError"],
    keys: ["eta"],
  },
};
