import { dynamicsRows, fixedPointsRows, learningRatesRows, plateauRows } from "../theory/online/rows.js";
import { type ExperimentCommand, MODEL_KEYS, TRAJECTORY_KEYS } from "./cli/command.js";
import { dynamicsText, fixedPointsText, plateauText, ratesText } from "./online-text.js";

const online = (): Promise<typeof import("../entry/index.js")> => import("../entry/index.js");

export const onlineCommands: ExperimentCommand[] = [
  {
    name: "plateau",
    summary: "the plateau: R_pl, Q_pl, ε_pl, escape rate",
    examples: [
      "plateau -K 5",
      "plateau -K 3 --eta 0.5 -N 1000",
      "plateau --activation relu -K 2:50 --plot plateau.png",
    ],
    keys: [...MODEL_KEYS, "N"],
    async run(input) {
      const result = (await import("../theory/online/plateau.js")).plateau(input);
      return {
        result,
        text: () => plateauText(result),
        rows: () => plateauRows(result),
        figure: async () => (await online()).plateauFigure(result),
      };
    },
  },
  {
    name: "dynamics",
    summary: "integrate the on-line ODEs",
    examples: [
      "dynamics -K 3 --eta 0.5 --time 600 --plot curve.png",
      'dynamics -K 200 --eta 0.002 --init "{R: 0.001, S: 0, Q: 0.5, C: 0}" --time 3e6',
    ],
    keys: TRAJECTORY_KEYS,
    async run(input) {
      const result = (await import("../theory/online/dynamics.js")).dynamics(input);
      return {
        result,
        text: () => dynamicsText(result),
        rows: () => dynamicsRows(result),
        figure: async () => (await online()).dynamicsFigure(result),
      };
    },
  },
  {
    name: "fixed-points",
    summary: "fixed points of the ODEs, and their stability",
    examples: [
      "fixed-points -K 2 --eta 2 --plot flow.png",
      "fixed-points --activation relu -K 5 --spherical --scaling sqrt",
    ],
    keys: [...MODEL_KEYS, "init"],
    async run(input) {
      const { fixedPoints, fixedPointsFigure } = await online();
      const result = fixedPoints(input);
      return {
        result,
        text: () => fixedPointsText(result),
        rows: () => fixedPointsRows(result),
        figure: () => fixedPointsFigure(result),
      };
    },
  },
  {
    name: "rates",
    summary: "critical and best η, and the residual error",
    examples: ["rates -K 3", "rates -K 2 --noise 0.1 --eta 0.5"],
    keys: MODEL_KEYS.filter((key) => !["order", "M", "teacherActivation"].includes(key)),
    async run(input) {
      const { learningRates, learningRatesFigure } = await online();
      const result = learningRates(input);
      return {
        result,
        text: () => ratesText(result),
        rows: () => learningRatesRows(result),
        figure: () => learningRatesFigure(result),
      };
    },
  },
];
