import type { PlateauScan } from "../figures/plateau-scan.js";
import { formatNumber } from "../lib/format.js";
import { paragraphs, type Row, toText } from "../lib/table.js";
import { parseExperiment } from "../theory/experiment/schema.js";
import { overlapColumns } from "../theory/model/blocks.js";
import { describeModel } from "../theory/model/model.js";
import type { PlateauResult } from "../theory/online/plateau.js";
import { type Command, MODEL_KEYS } from "./command.js";

export function plateauRows(result: PlateauResult | PlateauScan): Row[] {
  if ("points" in result) return result.points.map((point) => ({ ...point }));
  const { K, M, eta = null } = result.experiment as Row;
  return [{ K, M, eta, ...overlapColumns(result), epsilon: result.epsilon, escapeRate: result.escapeRate }];
}

function plateauText(result: PlateauResult | PlateauScan): string {
  const { experiment } = result;
  const heading = `Plateau: ${describeModel(experiment)}`;
  const rate = experiment.eta === undefined ? "escape rate/η" : "escape rate";
  const named = ({ R, S, Q, C, epsilon, escapeRate, v }: Partial<PlateauResult>): Row => ({
    R_pl: R,
    S_pl: S,
    Q_pl: Q,
    C_pl: C,
    ...(Number(experiment.etaOutput) > 0 && { v_pl: v }),
    ε_pl: epsilon,
    [rate]: escapeRate,
  });
  if ("points" in result) {
    const rows = result.points.map(({ K, M, eta, reason, ...state }) => {
      const { S_pl, ...values } = named(state);
      return { K, ...(K !== M && { M }), ...(eta !== null && { η: eta }), ...values, ...(reason && { "": reason }) };
    });
    return paragraphs(heading, toText(rows, 7));
  }
  const closed = result.closedForm && named(result.closedForm);
  const rows = Object.entries(named(result)).map(([name, value]) => ({
    "": name,
    "from the flow": value,
    ...(closed && { "closed form": closed[name] }),
  }));
  const length = result.predictedLength;
  const unit = experiment.eta === undefined ? "/η" : "";
  return paragraphs(
    heading,
    toText(rows, 10),
    length !== undefined &&
      `At N = ${experiment.N} a symmetric start stays for ln N/(2·rate) = ${formatNumber(length, 4)}${unit}, plus a constant.`,
  );
}

export const plateauCommand: Command<PlateauResult | PlateauScan> = {
  name: "plateau",
  summary: "the plateau: R_pl, Q_pl, ε_pl, escape rate",
  examples: ["plateau -K 5", "plateau -K 3 --eta 0.5 -N 1000", "plateau --activation relu -K 2:50 --plot plateau.png"],
  keys: [...MODEL_KEYS, "init", "N"],
  gathers: () => ["K", "M", "eta"],
  async load() {
    const { plateau } = await import("./plateau-scan.js");
    const { stationaryModel } = await import("../theory/online/stationary-model.js");
    return {
      compute: (input) => plateau(input),
      needs(input) {
        stationaryModel(parseExperiment(input));
        return {};
      },
    };
  },
  rows: plateauRows,
  text: plateauText,
  figure: async (result) => (await import("../figures/plateau.js")).plateauFigure(result),
  tables(result, input) {
    const [row] = plateauRows(result);
    return {
      rows: ["N" in input ? { ...row, predictedLength: (result as PlateauResult).predictedLength ?? null } : row],
    };
  },
  columns: { shows: ["epsilon", "escapeRate", "R", "Q"] },
};
