import { formatNumber } from "../lib/format.js";
import { paragraphs, type Row, toText } from "../lib/table.js";
import { parseExperiment } from "../theory/experiment/schema.js";
import { overlapColumns } from "../theory/model/blocks.js";
import { describeModel } from "../theory/model/model.js";
import type { FixedPoint, FixedPointsResult } from "../theory/online/fixed-points.js";
import { moves } from "../theory/rule/rule.js";
import { type Command, MODEL_KEYS } from "./command.js";
import { matricesText, withoutRounding } from "./state-text.js";
import { STATIONARY_REASONS, unusedInFlow } from "./unused-online.js";

export function fixedPointsRows({ points, nearest }: FixedPointsResult): Row[] {
  return (points.length || !nearest ? points : [nearest]).map((point) => ({
    label: point.label,
    epsilon: point.epsilon,
    ...overlapColumns(point),
    stable: point.stable,
    largestEigenvalue: point.escapeRate,
    ...(nearest && { nearest: point === nearest }),
  }));
}

function eigenvalueText({ eigenvalues }: FixedPoint<unknown>): string {
  const text = ({ real, imaginary }: { real: number; imaginary: number }): string =>
    formatNumber(real, 5) + (imaginary ? `${imaginary > 0 ? "+" : ""}${formatNumber(imaginary, 3)}i` : "");
  return eigenvalues
    ? eigenvalues.slice(0, 8).map(text).join(", ") + (eigenvalues.length > 8 ? ", …" : "")
    : "none: the flow has no derivative here";
}

function fixedPointsText({ experiment, points, nearest }: FixedPointsResult): string {
  const heading = `Fixed points: ${describeModel(experiment)}${experiment.eta === undefined ? "; eigenvalues per unit η" : ""}`;
  if (nearest && !("S" in nearest)) {
    const summary = `Nearest to init: ${nearest.label}, ${nearest.stable ? "stable" : "unstable"}, ε_g = ${formatNumber(withoutRounding(nearest.epsilon))}`;
    return paragraphs(heading, summary, matricesText(nearest), `Eigenvalues: ${eigenvalueText(nearest)}`);
  }
  const rows = points.map((point) => ({
    "": point === nearest ? `${point.label} (nearest)` : point.label,
    ...Object.fromEntries((["R", "S", "Q", "C"] as const).map((key) => [key, withoutRounding(point[key])])),
    ...(moves(experiment, "v") && { v: point.v }),
    ...(point.bias !== undefined && { bias: withoutRounding(point.bias) }),
    ε_g: withoutRounding(point.epsilon),
    stable: point.stable ? "yes" : "no",
    "fastest mode": formatNumber(point.escapeRate, 5),
    "site-symmetric eigenvalues": eigenvalueText(point),
  }));
  return paragraphs(heading, toText(rows));
}

export const fixedPointsCommand: Command<FixedPointsResult> = {
  name: "fixed-points",
  summary: "fixed points of the ODEs, and their stability",
  examples: [
    "fixed-points -K 2 --eta 2 --plot flow.png",
    "fixed-points --activation relu -K 5 --spherical --scaling sqrt",
  ],
  keys: [...MODEL_KEYS, "init"],
  unused: unusedInFlow,
  reasons: STATIONARY_REASONS,
  async load() {
    const { fixedPoints } = await import("../theory/online/fixed-points.js");
    const { stationaryModel } = await import("../theory/online/stationary-model.js");
    return {
      compute: (input) => fixedPoints(input),
      needs(input) {
        stationaryModel(parseExperiment(input));
        return { rows: 4, seconds: 0.02 };
      },
    };
  },
  rows: fixedPointsRows,
  text: fixedPointsText,
  figure: async (result) => (await import("../figures/fixed-points.js")).fixedPointsFigure(result),
  columns: { shows: ["epsilon", "largestEigenvalue", "R", "S"], keys: ["label"], apart: ["stable"] },
};
