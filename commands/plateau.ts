import type { PlateauScan } from "../figures/plateau-scan.js";
import { formatNumber } from "../lib/format.js";
import { paragraphs, type Row, toText } from "../lib/table.js";
import { EXPERIMENT_KEYS, type ExperimentInput, parseExperiment } from "../theory/experiment/schema.js";
import { overlapColumns } from "../theory/model/blocks.js";
import { describeModel } from "../theory/model/model.js";
import type { PlateauResult } from "../theory/online/plateau.js";
import { moves } from "../theory/rule/rule.js";
import { type Command, MODEL_KEYS, type Tables } from "./command.js";
import { withoutRounding } from "./state-text.js";
import { STATIONARY_REASONS, unusedAtRest } from "./unused-online.js";

export function plateauRows(result: PlateauResult | PlateauScan): Row[] {
  if ("points" in result) return result.points.map((point) => ({ ...point }));
  const { K, M, eta = null } = result.experiment as Row;
  const { epsilon, escapeRate, specializationRate } = result;
  return [
    {
      K,
      M,
      eta,
      ...overlapColumns(result),
      epsilon,
      escapeRate,
      specializationRate,
      ...(result.experiment.N !== undefined && stayColumns(result)),
    },
  ];
}

const STAY_COLUMNS = [
  "predictedLength",
  "predictedLengthLow",
  "predictedLengthHigh",
  "predictedLengthMean",
  "lengthPerDecade",
] as const;

const stayColumns = (result: PlateauResult): Row =>
  Object.fromEntries(STAY_COLUMNS.map((name) => [name, result[name] ?? null]));

function stayText(result: PlateauResult, unit: string): string | false {
  if (result.lengthPerDecade === undefined) return false;
  const [median, low, high, average, perDecade] = STAY_COLUMNS.map(
    (name) => result[name] !== undefined && formatNumber(result[name], 3),
  );
  const growth = `At large N, each factor of ten in N adds ln 10/(2·rate) = ${perDecade}${unit} to the stay.`;
  if (!median) return growth;
  const { N, order } = result.experiment;
  const runs = order === "small-eta" ? "as η → 0, runs from random starts" : "runs from a symmetric start";
  const stay = `At N = ${N}, ${runs} stay for ${median}${unit} (median${average ? `; mean ${average}${unit}` : ""}), and 80% of them for ${low}${unit} to ${high}${unit}.`;
  return `${stay}\n${growth}`;
}

/** The overlaps that tell all about alike students: those of the first, named as in the papers. */
function namedOverlaps({ R, S, Q, C, v, R_1_1, Q_1_1, Q_1_2, v_1, bias_1, bias = bias_1, ...others }: Row): Row {
  const biases: Row = bias === undefined ? {} : { bias_pl: withoutRounding(Number(bias)) };
  if (R_1_1 === undefined) return { R_pl: R, S_pl: S, Q_pl: Q, C_pl: C, v_pl: v, ...biases };
  const teachers = Object.entries({ R_1_1, ...others }).filter(([name]) => name.startsWith("R_1_"));
  const overlaps = teachers.map(([name, value]) => [name.replace("R_1_", "R_pl, teacher "), value]);
  return { ...Object.fromEntries(overlaps), Q_pl: Q_1_1, C_pl: Q_1_2, v_pl: v_1, ...biases };
}

export function plateauTables(result: PlateauResult, input: ExperimentInput): Tables {
  const [row] = plateauRows(result);
  return { rows: ["N" in input ? { ...row, ...stayColumns(result) } : row] };
}

function plateauText(result: PlateauResult | PlateauScan): string {
  const { experiment } = result;
  const heading = `Plateau: ${describeModel(experiment, "swept" in result ? result.swept : [])}`;
  const unit = experiment.eta === undefined ? "/η" : "";
  const rows = plateauRows(result);
  const showsBothRates = rows.some(
    ({ escapeRate, specializationRate }) => (specializationRate ?? escapeRate) !== escapeRate,
  );
  const named = (row: Row): Row => {
    const { v_pl, ...overlaps } = namedOverlaps(row);
    return {
      ...overlaps,
      ...(moves(experiment, "v") && { v_pl }),
      ε_pl: row.epsilon,
      [`escape rate${unit}`]: row.escapeRate,
      ...(showsBothRates && { [`rate of R − S${unit}`]: row.specializationRate }),
    };
  };
  if ("points" in result) {
    const lines = rows.map(({ K, M, eta, reason, ...row }) => {
      const { S_pl, ...values } = named(row);
      const listed = result.swept.filter((key) => key in row).map((key) => [key, row[key]]);
      const setting = { K, ...(K !== M && { M }), ...(eta !== null && { η: eta }), ...Object.fromEntries(listed) };
      const length = experiment.N && {
        [`median stay${unit}`]: row.predictedLength,
        "10%": row.predictedLengthLow,
        "90%": row.predictedLengthHigh,
        [`per decade of N${unit}`]: row.lengthPerDecade,
      };
      return { ...setting, ...values, ...length, ...(reason && { "": reason }) };
    });
    return paragraphs(heading, toText(lines, 7));
  }
  const closed = result.closedForm && named({ ...result.closedForm });
  const lines = Object.entries(named(rows[0])).map(([name, value]) => ({
    "": name,
    "from the flow": value,
    ...(closed && { "closed form": closed[name] }),
  }));
  return paragraphs(heading, toText(lines, 10), stayText(result, unit));
}

export const plateauCommand: Command<PlateauResult | PlateauScan> = {
  name: "plateau",
  summary: "the plateau: R_pl, Q_pl, ε_pl, escape rate",
  examples: ["plateau -K 5", "plateau -K 3 --eta 0.5 -N 1000", "plateau --activation relu -K 2:50 --plot plateau.png"],
  keys: [...MODEL_KEYS, "init", "N"],
  gathers: () => EXPERIMENT_KEYS,
  unused: unusedAtRest,
  reasons: { ...STATIONARY_REASONS, N: "a stable plateau has no escape time to predict" },
  async load() {
    const { plateauOrScan } = await import("./plateau-scan.js");
    const { stationaryModel } = await import("../theory/online/stationary-model.js");
    return {
      async compute(input) {
        const stay = input.N === undefined ? undefined : await import("../theory/fluctuations/stay.js");
        return plateauOrScan(input, plateauTables, stay?.expectedStay);
      },
      needs(input) {
        stationaryModel(parseExperiment(input));
        return {};
      },
    };
  },
  rows: plateauRows,
  text: plateauText,
  figure: async (result) => (await import("../figures/plateau.js")).plateauFigure(result),
  tables: (result, input) => plateauTables(result as PlateauResult, input),
  columns: { shows: ["epsilon", "escapeRate", "R", "Q", "predictedLength"] },
};
