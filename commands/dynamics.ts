import { lastOf } from "../lib/arrays.js";
import { paragraphs, type Row, thin, toText } from "../lib/table.js";
import { outputTimes } from "../theory/experiment/access.js";
import {
  type ExperimentInput,
  type MatrixInit,
  parseExperiment,
  type SymmetricInit,
} from "../theory/experiment/schema.js";
import { overlapColumns } from "../theory/model/blocks.js";
import { buildModel, describeModel } from "../theory/model/model.js";
import { initialOverlaps, symmetricStart } from "../theory/model/start.js";
import type { DynamicsResult } from "../theory/online/dynamics.js";
import { type Command, TRAJECTORY_KEYS } from "./command.js";
import { curvePlateauText } from "./state-text.js";
import { unusedInFlow } from "./unused-online.js";

export function dynamicsRows({ points }: DynamicsResult): Row[] {
  return points.map((point) => ({ time: point.time, epsilon: point.epsilon, ...overlapColumns(point) }));
}

function dynamicsText(result: DynamicsResult): string {
  const rows = thin(result.points, result.experiment.times ? 21 : 11).map((point) => {
    const row = { time: point.time, ε_g: point.epsilon };
    if ("S" in point) return { ...row, R: point.R, S: point.S, Q: point.Q, C: point.C };
    const [overlaps, norms] = [point.R.flat(), point.Q.map((line, i) => line[i])];
    return {
      ...row,
      "least R_in": Math.min(...overlaps),
      "largest R_in": Math.max(...overlaps),
      "least Q_ii": Math.min(...norms),
      "largest Q_ii": Math.max(...norms),
    };
  });
  const hidden =
    rows.length < result.points.length &&
    `${rows.length} of ${result.points.length} times are shown; --csv and --json have all.`;
  return paragraphs(
    `On-line ODEs: ${describeModel(result.experiment)}`,
    toText(rows),
    ...(result.plateaus.length ? result.plateaus.map(curvePlateauText) : ["This curve has no plateau."]),
    hidden,
  );
}

/** Whether `init` is the start that `N` and `seed` draw, as it is in the experiment that a result echoes. */
function isDrawn(used: ExperimentInput, { N, seed }: ExperimentInput): boolean {
  const { K, M, init } = used;
  if (typeof N !== "number" || typeof seed !== "number" || !(N >= Number(K) + Number(M))) return false;
  const { R } = init as SymmetricInit | MatrixInit;
  if (!Array.isArray(R)) return false;
  const experiment = parseExperiment({ ...used, init: undefined, N, seed });
  return String(initialOverlaps(experiment, buildModel(experiment)).R) === String(R);
}

export const dynamicsCommand: Command<DynamicsResult> = {
  name: "dynamics",
  summary: "integrate the on-line ODEs",
  examples: [
    "dynamics -K 3 --eta 0.5 --time 600 --plot curve.png",
    'dynamics -K 200 --eta 0.002 --init "{R: 0.001, S: 0, Q: 0.5, C: 0}" --time 3e6',
  ],
  keys: TRAJECTORY_KEYS,
  unused(used, given) {
    const drawn =
      given.init !== undefined && !isDrawn(used, given) && "init gives the start, and the ODEs are the limit N → ∞";
    return { ...unusedInFlow(used, given), N: drawn, seed: drawn };
  },
  async load() {
    const { dynamics } = await import("../theory/online/dynamics.js");
    return {
      compute: (input) => dynamics(input),
      needs(input) {
        const experiment = parseExperiment(input);
        const model = buildModel(experiment);
        const rows = outputTimes(experiment).length;
        if (symmetricStart(experiment, model)) return { rows, seconds: 0.002 };
        initialOverlaps(experiment, model);
        const columns = Math.ceil(model.K * (model.M + (model.K + 3) / 2)) + 2;
        return { rows, columns, seconds: 5e-4 * columns };
      },
    };
  },
  rows: dynamicsRows,
  text: dynamicsText,
  figure: async (result) => (await import("../figures/dynamics.js")).dynamicsFigure(result),
  tables(result) {
    const rows = dynamicsRows(result);
    const { time, epsilon, R, S, Q, C } = lastOf(rows);
    const { epsilon: plateauEpsilon = null, entry = null, exit = null, length = null } = result.plateau ?? {};
    const stay = { plateauEpsilon, plateauEntry: entry, plateauExit: exit, plateauLength: length };
    return { rows, summary: [{ time, epsilon, R, S, Q, C, ...stay }] };
  },
  columns: { shows: ["epsilon", "plateauLength", "plateauEpsilon"] },
};
