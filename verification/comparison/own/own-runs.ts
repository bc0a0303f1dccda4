import { highest, lowest, matrix, rising, tabulate } from "../../../lib/arrays.js";
import { InputError } from "../../../lib/errors.js";
import type { Table } from "../../../lib/read-table.js";
import { mean } from "../../../lib/statistics.js";
import { thin } from "../../../lib/table.js";
import { version } from "../../../lib/version.js";
import { type Result, single } from "../../../theory/experiment/access.js";
import {
  type Experiment,
  type ExperimentInput,
  type MatrixInit,
  parseExperiment,
} from "../../../theory/experiment/schema.js";
import { meanStart } from "../../../theory/fluctuations/course.js";
import { type BlockName, entryName } from "../../../theory/model/blocks.js";
import { checkMatrixSize, echoModel, type Model } from "../../../theory/model/model.js";
import { initialModel } from "../../../theory/model/stages.js";
import { isRandomStart } from "../../../theory/model/start.js";
import { dynamics } from "../../../theory/online/dynamics.js";
import { DEFAULT_RUNS } from "../../simulation/plan.js";
import { type BandPoint, bandOf, expectationOf, type VerdictOptions } from "../verdict/expectation.js";
import { type ComparisonVerdict, judgeOf } from "../verdict/verdict.js";
import { lossNote, stepsNote } from "./misreadings.js";
import { type OwnRuns, readRuns } from "./read-runs.js";

/** A user's own runs beside the theory. */
export interface DataComparison extends Result {
  mode: "data";
  runs: number;
  /** The columns that were read, beside the time. */
  columns: string[];
  verdict: ComparisonVerdict;
  band: BandPoint[] | null;
  /** ε_g of the ODEs, and its mean and range over the runs. */
  points: { time: number; theory: number; mean: number; low: number; high: number }[];
}

export interface DataOptions extends VerdictOptions {
  /** The relative error of the runs' ε_g, as when it is estimated on a test set. */
  precision?: number;
}

const MOST_TIMES = 400;

/** The overlaps at t = 0, if the runs have them all and share them. */
function sharedStart({ times, runs }: OwnRuns, { K, M }: Model): Experiment["init"] {
  const at = (block: BlockName, row: number, column?: number): number => {
    const values = runs.map((run) => run[entryName({ block, row, column })]?.[0]);
    return times[0] === 0 && values.every((value) => value === values[0]) ? values[0] : Number.NaN;
  };
  const Q = matrix(K, K, (i, k) => at("Q", Math.min(i, k), Math.max(i, k)));
  const R = matrix(K, M, (i, n) => at("R", i, n));
  const lists = (["v", "bias"] as const).map((block) => [block, tabulate(K, (i) => at(block, i))] as const);
  const known = Object.fromEntries(lists.filter(([, list]) => list.every(Number.isFinite)));
  return [Q, R].flat(2).every(Number.isFinite) ? { Q, R, ...known } : undefined;
}

/** Judges the runs in some tables as `compare` judges its own. */
export function compareTables(
  input: ExperimentInput,
  tables: readonly Table[],
  { precision = 0, verdict = true }: DataOptions,
): DataComparison {
  const given = parseExperiment(input);
  if (given.alpha !== undefined) throw new InputError("alpha: the verdict on your own runs is for on-line learning.");
  if (!(precision >= 0 && precision < 1))
    throw new InputError(`precision: must be from 0 to below 1, not ${precision}.`);
  if (Array.isArray(given.N) && given.N.length > 1)
    throw new InputError("N: takes one value with data, that of the runs.");
  const [N, model] = [single(given, "N"), initialModel(given)];
  checkMatrixSize(model);
  const own = readRuns(tables, model, N);
  const { runs, times } = own;
  // Under a spectrum, the overlaps do not say how a start is spread over the eigenvalues.
  const found = isRandomStart(given.init) && !model.spectrum && sharedStart(own, model);
  const init = found ? ({ ...given.init, ...found } as MatrixInit) : given.init;
  const meanOf = own.isMean ? (given.runs ?? DEFAULT_RUNS.online) : undefined;
  const experiment = { ...given, init, time: undefined, points: undefined, N } as Experiment;

  const expectation = expectationOf(experiment, times, { verdict });
  const shown = rising([
    ...thin([...times.keys()], MOST_TIMES),
    ...(typeof expectation === "string" ? [] : expectation.indices),
  ]);
  const start = isRandomStart(init) ? meanStart(experiment, model) : init;
  const theory = dynamics({ ...experiment, init: start, times: shown.map((j) => times[j]) });
  const columns = Object.keys(runs[0]);
  const form = { names: columns, meanOf, precision };
  const judged = judgeOf(expectation, form)(runs);
  const notes = [
    judged.outcome === "disagree" && typeof expectation !== "string" && lossNote(expectation, form, own),
    judged.outcome !== "agree" && stepsNote(own, N),
    found && "The start is that of the data at t = 0.",
    isRandomStart(init) && "Each run is taken to have its own random start. If they share one, give it as init.",
    meanOf && `The table is a mean over runs, which are taken to be ${meanOf}. If they were not, give runs.`,
  ].filter((note) => typeof note === "string");
  return {
    experiment: {
      ...echoModel(given, model),
      ...(init && { init }),
      N,
      ...(meanOf && { runs: meanOf }),
      seed: given.seed,
    },
    ...{ version, mode: "data", notes: [...own.notes, ...notes], runs: meanOf ?? runs.length, columns },
    verdict: judged,
    band: bandOf(expectation),
    points: theory.points.map(({ time, epsilon }, j) => {
      const errors = runs.map((run) => run.epsilon[shown[j]]);
      return { time, theory: epsilon, mean: mean(errors), low: lowest(errors), high: highest(errors) };
    }),
  };
}
