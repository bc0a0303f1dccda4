import { formatNumber } from "../lib/format.js";
import { paragraphs, type Row, thin, toText } from "../lib/table.js";
import { outputTimes } from "../theory/experiment/access.js";
import { describeModel } from "../theory/model/model.js";
import type { ScheduleResult } from "../theory/schedule/schedule.js";
import type { Command } from "./command.js";
import { dynamicsCommand } from "./dynamics.js";

export const scheduleRows = ({ points }: ScheduleResult): Row[] => points.map((point) => ({ ...point }));

function scheduleText({ experiment, epsilon, converged, constant, schedule, points }: ScheduleResult): string {
  // The corners crowd where the rate changes, so they show its shape better than even times do.
  const corners = new Set(schedule.map(({ time }) => time));
  const atCorners = points.filter(({ time }) => corners.has(time));
  const shown = thin(atCorners.length === corners.size && corners.size > 2 ? atCorners : points, 21);
  return paragraphs(
    `Best learning rate: ${describeModel(experiment, ["eta"])}`,
    [
      `${converged ? "best η(t)    " : "best found   "}  ends at ε_g = ${formatNumber(epsilon)}`,
      `best constant  ends at ε_g = ${formatNumber(constant.epsilon)}, with η = ${formatNumber(constant.eta, 3)}`,
    ].join("\n"),
    toText(
      shown.map((point) => ({
        time: point.time,
        η: point.eta,
        ε_g: point.epsilon,
        "ε_g at the constant η": point.constantEpsilon,
      })),
      4,
    ),
    shown.length < points.length && `${shown.length} of ${points.length} times are shown; --csv and --json have all.`,
  );
}

export const scheduleCommand: Command<ScheduleResult> = {
  name: "schedule",
  summary: "the η(t) that ends with the least error",
  examples: ["schedule -K 2 --noise 0.2 --time 150 --plot schedule.png", "schedule -K 3 --noise 0.1 --time 300 --json"],
  keys: dynamicsCommand.keys.filter((key) => !["eta", "stages", "order", "alpha"].includes(key)),
  fixes: ["stages", "order"],
  unused: (used, given) => ({
    ...dynamicsCommand.unused?.(used, given),
    eta: JSON.stringify(given.eta) !== JSON.stringify(used.eta) && "schedule finds the learning rate",
  }),
  reasons: { eta: "schedule finds the learning rate" },
  async load() {
    const { bestSchedule, problemOf, withoutRate } = await import("../theory/schedule/schedule.js");
    return {
      compute: (input, { onProgress }) => bestSchedule(input, { onProgress }),
      needs(input) {
        const experiment = withoutRate(input);
        problemOf(experiment);
        return { rows: outputTimes(experiment).length, seconds: 1 };
      },
    };
  },
  rows: scheduleRows,
  text: scheduleText,
  figure: async (result) => (await import("../figures/schedule.js")).scheduleFigure(result),
  tables(result) {
    const { epsilon, converged, constant } = result;
    return {
      rows: scheduleRows(result),
      summary: [{ epsilon, converged, constantEta: constant.eta, constantEpsilon: constant.epsilon }],
    };
  },
  columns: { shows: ["epsilon", "eta", "constantEpsilon", "constantEta"] },
};
