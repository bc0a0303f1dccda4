import type { ActivationSurvey } from "../entry/index.js";
import { thin, toText } from "../lib/table.js";
import type { SurveyTransition } from "../theory/survey/survey.js";
import { type ExperimentCommand, MODEL_KEYS } from "./cli/command.js";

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

const activations: ExperimentCommand = {
  name: "activations",
  summary: "compare the plateaus and transitions of activations",
  examples: [
    "activations --plot activations.png",
    'activations -K 10 --activation "max(x, 0.2x)"  # adds it to the usual ones',
    'activations --eta 0.5 --of tanh gelu "elu(x)" --mixtures 0',
  ],
  keys: MODEL_KEYS,
  configure(command) {
    command
      .option("--of <activations...>", "names or formulas to compare (default: the usual ones, and --activation)")
      .option("--mixtures <count>", "mixtures from erf to ReLU; 0 for none (default: 41)", Number);
  },
  async run(input, _options, flags) {
    const theory = await import("../entry/index.js");
    const options = { activations: flags.of as string[] | undefined, mixtures: flags.mixtures as number | undefined };
    const result = theory.compareActivations(input, options);
    return {
      result,
      text: () => surveyText(theory.describeSurvey(result), result),
      rows: () => theory.activationRows(result),
      figure: () => theory.activationFigure(result),
    };
  },
};

export const surveyCommands: ExperimentCommand[] = [activations];
