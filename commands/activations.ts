import { InputError } from "../lib/errors.js";
import { type Row, thin, toText } from "../lib/table.js";
import { resolveActivation } from "../theory/activations/index.js";
import type { ActivationSurvey, SurveyTransition } from "../theory/survey/survey.js";
import { type Command, MODEL_KEYS } from "./command.js";
import { STATIONARY_REASONS, unusedAtRest } from "./unused-online.js";

/** One row for each activation, and then one for each mixture. */
export function activationRows({ activations, mixtures }: ActivationSurvey): Row[] {
  return [
    ...activations.map(({ activation, ...row }) => ({ activation, lambda: null, ...row })),
    ...mixtures.map(({ lambda, ...row }) => ({
      activation: "mixture",
      lambda,
      ...{ R: null, Q: null, C: null, epsilon: null, escapeRate: null },
      ...row,
    })),
  ];
}

function surveyText(heading: string, { activations, mixtures, alphaDefinition }: ActivationSurvey): string {
  const transition = ({ order, alphaS, alphaC, alphaD, window }: SurveyTransition) => ({
    ...{ order, α_s: alphaS, α_c: alphaC, α_d: alphaD },
    window: window && Number(window.toPrecision(3)),
  });
  const rows = activations.map((row) => {
    const { activation, R, Q, epsilon, escapeRate } = row;
    return { activation, R_pl: R, Q_pl: Q, ε_pl: epsilon, "escape rate": escapeRate, ...transition(row) };
  });
  const family = thin(mixtures, 11).map((row) => ({ λ: row.lambda, ...transition(row) }));
  return [
    heading,
    `Transitions of the high-temperature theory: ${alphaDefinition}, window = (α_c − α_s)/α_c`,
    `\n${toText(rows)}`,
    ...(family.length ? ["\nMixtures (1 − λ) erf(x/√2) + λ max(x, 0)", toText(family)] : []),
  ].join("\n");
}

export const activationsCommand: Command<ActivationSurvey, { of?: string[]; mixtures?: number }> = {
  name: "activations",
  summary: "compare the plateaus and transitions of activations",
  examples: [
    "activations --plot activations.png",
    'activations -K 10 --activation "max(x, 0.2x)"  # adds it to the usual ones',
    'activations --eta 0.5 --of tanh gelu "elu(x)" --mixtures 0',
  ],
  keys: [...MODEL_KEYS, "init"],
  flags: [
    {
      usage: "--of <activations...>",
      help: "names or formulas to compare (default: the usual ones, and --activation)",
      inGrid(of: string[], { activation }) {
        if (activation === undefined || of.includes(activation as string)) return { activation: of };
        throw new InputError("activation: cannot stand beside --of in a grid. List them all in one of the two.");
      },
    },
    {
      usage: "--mixtures <count>",
      help: "mixtures from erf to ReLU; 0 for none (default: 41)",
      read: Number,
      inGrid: () => ({}),
    },
  ],
  // Label noise, which drops out of the plateau at small η, still rules out the transition.
  unused: (used, given) => ({ ...unusedAtRest(used, given), noise: false }),
  reasons: { ...STATIONARY_REASONS, activation: "the activations to compare are given as a list" },
  async load() {
    const { compareActivations } = await import("../theory/survey/survey.js");
    return {
      compute(input, { of, mixtures, inGrid }) {
        // A grid leaves out the mixtures, and takes only the experiment's own activation if it names one.
        if (!inGrid) return compareActivations(input, { activations: of, mixtures });
        return compareActivations(input, {
          activations: input.activation ? [input.activation] : undefined,
          mixtures: 0,
        });
      },
      needs({ activation = "erf" }) {
        resolveActivation(activation);
        return { rows: 7, columns: 12, seconds: 0.1 };
      },
    };
  },
  rows: activationRows,
  text: async (result) => surveyText((await import("../figures/activations.js")).describeSurvey(result), result),
  figure: async (result) => (await import("../figures/activations.js")).activationFigure(result),
  tables: (result) => ({
    rows: activationRows(result).map(({ lambda, ...row }) => row),
    notes: [`Here ${result.alphaDefinition}.`, "A grid leaves out the mixtures."],
  }),
  columns: { shows: ["epsilon", "escapeRate", "alphaC"], keys: ["activation"] },
};
