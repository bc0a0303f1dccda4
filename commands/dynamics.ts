import { lastOf } from "../lib/arrays.js";
import { packRows, withPackedRows } from "../lib/packed-rows.js";
import { paragraphs, type Row, thin, toText } from "../lib/table.js";
import { endTime, outputTimes } from "../theory/experiment/access.js";
import { type ScheduledKey, symbolOf } from "../theory/experiment/rule-keys.js";
import { type Experiment, type ExperimentInput, parseExperiment } from "../theory/experiment/schema.js";
import type { FixedSetResult } from "../theory/fixed-set/fixed-set.js";
import { overlapColumns } from "../theory/model/blocks.js";
import { drawnFrom } from "../theory/model/drawn-start.js";
import { describeModel } from "../theory/model/model.js";
import { withBias } from "../theory/model/overlaps.js";
import { alikeStages } from "../theory/model/stage-errors.js";
import { buildStages, initialModel } from "../theory/model/stages.js";
import { initialOverlaps } from "../theory/model/start.js";
import type { Protocol } from "../theory/online/curve.js";
import type { DynamicsResult } from "../theory/online/dynamics.js";
import { type Command, TRAJECTORY_KEYS } from "./command.js";
import { fixedSetRows, fixedSetTables, fixedSetText } from "./fixed-set.js";
import { curvePlateauText } from "./state-text.js";
import { unusedInFlow } from "./unused-online.js";

/** The errors on the stages' teachers, or `only` on some, and the rates that change, as columns. */
function protocolColumns(
  { stageErrors = [], rates = {} }: Protocol,
  epsilon: string,
  rate: (key: ScheduledKey) => string,
  only?: Map<number, unknown>,
): Row {
  return Object.fromEntries([
    ...stageErrors
      .map((error, index) => [`${epsilon}_${index + 1}`, error])
      .filter((_, index) => only?.has(index) ?? true),
    ...Object.entries(rates).map(([key, value]) => [rate(key as ScheduledKey), value]),
  ]);
}

const rateColumn = (key: string): string => `${key}_t`;

const rowOf = (point: DynamicsResult["points"][number]): Row =>
  overlapColumns(point, { time: point.time, epsilon: point.epsilon, ...protocolColumns(point, "epsilon", rateColumn) });

export function dynamicsRows(result: DynamicsResult | FixedSetResult): Row[] {
  return "plateaus" in result ? result.points.map(rowOf) : fixedSetRows(result);
}

/** What is said of a curve's plateaus. */
function plateausText({ experiment, plateaus, changing = [], points }: DynamicsResult): string[] {
  const found = plateaus.map((plateau) => curvePlateauText(plateau, experiment.taskOverlap !== undefined));
  if (!changing.length) return found.length ? found : ["This curve has no plateau."];
  const isAlways = changing[0].from === 0 && changing[0].to === lastOf(points).time;
  const sought = isAlways ? "None was looked for" : "Plateaus were looked for only where the rates are constant";
  return [...found, `A plateau is a rest by a fixed point, which a changing rate does not allow. ${sought}.`];
}

function dynamicsText(result: DynamicsResult): string {
  const teachers = alikeStages(result.points);
  const rows = thin(result.points, result.experiment.times ? 21 : 11).map((point) => {
    const row = { time: point.time, ε_g: point.epsilon, ...protocolColumns(point, "ε", symbolOf, teachers) };
    if ("S" in point) return { ...row, R: point.R, S: point.S, Q: point.Q, C: point.C, ...withBias(point.bias) };
    const [overlaps, norms] = [point.R.flat(), point.Q.map((line, i) => line[i])];
    return {
      ...row,
      "least R_in": Math.min(...overlaps),
      "largest R_in": Math.max(...overlaps),
      "least Q_ii": Math.min(...norms),
      "largest Q_ii": Math.max(...norms),
      ...(point.bias && { "least bias": Math.min(...point.bias), "largest bias": Math.max(...point.bias) }),
    };
  });
  const hidden =
    rows.length < result.points.length &&
    `${rows.length} of ${result.points.length} times are shown; --csv and --json have all.`;
  return paragraphs(
    `On-line ODEs: ${describeModel(result.experiment)}`,
    toText(rows),
    teachers.size > 0 &&
      "ε_n is the error on the teacher of stage n, with that stage's output layer. A repeated column is left out.",
    ...plateausText(result),
    hidden,
  );
}

/** Whether `N` and `seed` draw the start: also where `init` has the drawn matrices, as in the experiment that a result echoes. */
function isDrawn(used: ExperimentInput, { init, N, seed }: ExperimentInput): boolean {
  if ((init as Experiment["init"])?.R === undefined) return true;
  if (typeof N !== "number" || typeof seed !== "number") return false;
  const experiment = parseExperiment({ ...used, N, seed });
  const { K, M } = initialModel(experiment);
  const options = N >= K + M ? drawnFrom(experiment) : undefined;
  // Students of length 0 are the same at any seed.
  return options !== undefined && options.Q !== 0;
}

export const dynamicsCommand: Command<DynamicsResult | FixedSetResult> = {
  name: "dynamics",
  summary: "the learning curve as N → ∞: on-line, or with alpha on a fixed training set",
  examples: [
    "dynamics -K 3 --eta 0.5 --time 600 --plot curve.png",
    'dynamics -K 200 --eta 0.002 --init "{R: 0.001, S: 0, Q: 0.5, C: 0}" --time 3e6',
    'dynamics -K 2 --eta "1/(1+t/200)" --noise 0.2 --time 5000',
    'dynamics -K 2 --eta 1 --task-overlap 0.5 --stages "{from: 200, task: 2}" --time 400',
    "dynamics --activation relu -K 2 --eta 0.5 --alpha 3 --time 50  # on a fixed training set",
  ],
  keys: [...TRAJECTORY_KEYS, "alpha", "accuracy"],
  unused(used, given) {
    const drawn = !isDrawn(used, given) && "init gives the start, and the ODEs are the limit N → ∞";
    if (used.alpha !== undefined)
      return { ...unusedInFlow(used, given), N: drawn && "init gives the start, and the theory is the limit N → ∞" };
    return { ...unusedInFlow(used, given), N: drawn, seed: drawn };
  },
  async load() {
    const { dynamics, symmetricRun } = await import("../theory/online/dynamics.js");
    const { fixedSetCost, fixedSetWork } = await import("../theory/fixed-set/fixed-set.js");
    const { doHere } = await import("../theory/fixed-set/batch.js");
    return {
      async compute(input, { threads, onProgress, seconds }) {
        if (input.alpha === undefined) return dynamics(input, { onProgress });
        const work = fixedSetWork(input, { onProgress, seconds });
        if (threads === 1) return doHere(work);
        const { doInThreads } = await import("../verification/runs/theory-threads.js");
        return doInThreads(work, { threads });
      },
      needs(input) {
        if (input.alpha !== undefined) return fixedSetCost(input);
        const experiment = parseExperiment(input);
        const stages = buildStages(experiment, endTime(experiment));
        const [{ model }] = stages;
        const rows = outputTimes(experiment).length;
        if (symmetricRun(experiment, stages)) return { rows, seconds: 0.002 };
        initialOverlaps(experiment, model);
        const columns = Math.ceil(model.K * (model.M + (model.K + 3) / 2)) + 2;
        return { rows, columns, seconds: 5e-4 * columns };
      },
    };
  },
  rows: dynamicsRows,
  hasRowsByPoint: true,
  text: (result) => ("plateaus" in result ? dynamicsText(result) : fixedSetText(result)),
  figure: async (result) => (await import("../figures/dynamics.js")).dynamicsFigure(result),
  tables(result) {
    if (!("plateaus" in result)) return fixedSetTables(result);
    const { time, epsilon, R, S, Q, C } = rowOf(lastOf(result.points));
    const { epsilon: plateauEpsilon = null, entry = null, exit = null, length = null } = result.plateau ?? {};
    const stay = { plateauEpsilon, plateauEntry: entry, plateauExit: exit, plateauLength: length };
    const errors = protocolColumns({ stageErrors: lastOf(result.points).stageErrors }, "epsilon", rateColumn);
    const summary = [{ time, epsilon, ...errors, R, S, Q, C, ...stay }];
    const packed = packRows(result.points, rowOf);
    return packed ? withPackedRows({ rows: [], summary }, packed) : { rows: dynamicsRows(result), summary };
  },
  columns: { shows: ["epsilon", "trainingError", "epsilon_1", "plateauLength", "plateauEpsilon"] },
};
