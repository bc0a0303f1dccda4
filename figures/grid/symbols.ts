import { mapRuleKeys } from "../../theory/experiment/rule-keys.js";

const SYMBOLS: Record<string, string | undefined> = {
  ...mapRuleKeys(({ symbol }) => symbol),
  ...{ eta: "η", alpha: "α", beta: "β", time: "t", endTime: "end time" },
  ...{ "init.R": "R(0)", "init.S": "S(0)", "init.Q": "Q(0)", "init.C": "C(0)", "init.v": "v(0)" },
  ...{ criticalEta: "η_c", optimalEta: "η_opt", plateauEpsilon: "ε_pl", epsilonDeviation: "deviation of ε_g" },
  ...{ epsilon: "ε_g", trainingError: "ε_t", alphaS: "α_s", alphaC: "α_c", alphaD: "α_d", Delta: "Δ", delta: "δ" },
};

/** A column's name in a figure: its symbol, or its words. */
export function symbolOf(column: string): string {
  if (/^epsilon_\d+$/.test(column)) return `ε_g on the teacher of stage ${column.split("_")[1]}`;
  if (column.endsWith("_t") && SYMBOLS[column.slice(0, -2)]) return `${SYMBOLS[column.slice(0, -2)]}(t)`;
  return SYMBOLS[column] ?? column.replace(/(?<=[a-z])[A-Z](?=[a-z])/g, (capital) => ` ${capital.toLowerCase()}`);
}
