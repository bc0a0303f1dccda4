import { lastOf } from "../lib/arrays.js";
import { formatNumber } from "../lib/format.js";
import { paragraphs, type Row, thin, toText } from "../lib/table.js";
import { outputTimes } from "../theory/experiment/access.js";
import { parseExperiment } from "../theory/experiment/schema.js";
import type { Escape, FluctuationsResult } from "../theory/fluctuations/fluctuations.js";
import type { SpreadPoint } from "../theory/fluctuations/predict.js";
import { overlapColumns } from "../theory/model/blocks.js";
import { describeModel } from "../theory/model/model.js";
import { type Command, TRAJECTORY_KEYS } from "./command.js";
import { unusedInModel } from "./unused-online.js";

const TABLE_ROWS = 21;

function pointRow(point: SpreadPoint): Row {
  const { time, method, epsilon, epsilonStd, epsilonStdError, epsilonLow, epsilonMedian, epsilonHigh, epsilonLimit } =
    point;
  const spreads = overlapColumns({ Q: point.QStd, R: point.RStd, v: point.vStd, bias: point.biasStd });
  return {
    ...{ time, method, epsilon, epsilonStd, epsilonStdError, epsilonLow, epsilonMedian, epsilonHigh, epsilonLimit },
    overlapStdRelativeError: point.overlapStdRelativeError,
    ...overlapColumns(point),
    ...Object.fromEntries(Object.entries(spreads).map(([name, value]) => [name.replace("_", "Std_"), value])),
  };
}

export const fluctuationsRows = ({ points }: FluctuationsResult): Row[] => points.map(pointRow);

function escapeText({ level, low, median, high, share }: Escape, end: number): string {
  const what = `ε_g = ${formatNumber(level, 4)}`;
  if (!share) return `No run crosses ${what} by t = ${formatNumber(end)}.`;
  const time = (value: number | null): string => (value === null ? "later" : `t = ${formatNumber(value, 5)}`);
  const rest = share < 1 ? ` By t = ${formatNumber(end)}, ${formatNumber(100 * share, 4)}% have.` : "";
  return `Runs first cross ${what} at: 10% ${time(low)}, median ${time(median)}, 90% ${time(high)}.${rest}`;
}

function text({ experiment, points, escape: crossing, paths, isMatched }: FluctuationsResult): string {
  const rows = thin(points, TABLE_ROWS).map((point) => ({
    time: point.time,
    "ε_g, N → ∞": point.epsilonLimit,
    mean: point.epsilon,
    std: point.epsilonStd,
    "10%": point.epsilonLow,
    median: point.epsilonMedian,
    "90%": point.epsilonHigh,
    "std of R_1_1": point.RStd[0][0],
    "std of Q_1_1": point.QStd[0][0],
  }));
  const sampled = points.find(({ method }) => method === "paths");
  const method = sampled
    ? `From t = ${formatNumber(sampled.time)} on, the numbers come from ${paths} sample paths, since runs are no longer Gaussian.`
    : "Runs are Gaussian throughout.";
  return paragraphs(
    `Fluctuations at N = ${experiment.N}: ${describeModel(experiment)}`,
    toText(rows, 4),
    crossing
      ? escapeText(crossing, lastOf(points).time)
      : "No escape is timed, since no plateau of a constant rule lies below the start. To time a crossing, give level.",
    `${method}${isMatched ? " Units are matched by each run's last state." : ""} --csv and --json have every overlap.`,
  );
}

const GAUSSIAN = "the runs are Gaussian throughout, so nothing is drawn";

export const fluctuationsCommand: Command<FluctuationsResult, { paths?: number; quick?: boolean }> = {
  name: "fluctuations",
  summary: "predict the spread of runs and their escape times at finite N",
  examples: [
    'fluctuations -K 2 --eta 1 -N 1e6 --init "{R: 0.25, S: 0, Q: 0.5, C: 0}" --time 60',
    "fluctuations --activation relu -K 2 --eta 0.5 -N 10000 --time 120 --plot band.png",
  ],
  keys: [...TRAJECTORY_KEYS, "level", "accuracy"],
  fixes: ["alpha"],
  flags: [
    {
      usage: "--paths <count>",
      help: "sample paths to follow where runs are not Gaussian (default: enough for the accuracy)",
      read: Number,
    },
    { usage: "--quick", help: "follow only the paths of the first two or three seconds" },
  ],
  unused: unusedInModel,
  reasons: { seed: GAUSSIAN, accuracy: GAUSSIAN },
  async load() {
    const { fluctuations } = await import("../theory/fluctuations/fluctuations.js");
    const { checkedStages } = await import("../theory/fluctuations/predict.js");
    return {
      compute: (input, { paths, quick, onProgress }) => fluctuations(input, { paths, quick, onProgress }),
      needs(input) {
        const experiment = parseExperiment(input);
        const [{ model }] = checkedStages(experiment);
        return {
          rows: outputTimes(experiment).length,
          columns: model.K * (2 * model.M + model.K + 3) + 10,
          seconds: 3,
        };
      },
    };
  },
  rows: fluctuationsRows,
  hasRowsByPoint: true,
  text,
  figure: async (result) => (await import("../figures/fluctuations.js")).fluctuationsFigure(result),
  tables({ points, escape: crossing, isAccurate }) {
    const { time, epsilon, epsilonStd } = lastOf(points);
    const { level = null, low = null, median = null, high = null, share = null } = crossing ?? {};
    const times = { escapeLow: low, escapeMedian: median, escapeHigh: high, escapeShare: share };
    return { rows: points.map(pointRow), summary: [{ time, epsilon, epsilonStd, level, ...times, isAccurate }] };
  },
  columns: { shows: ["epsilon", "epsilonStd", "escapeMedian"] },
};
