import type { Row } from "../../lib/table.js";
import type { Experiment } from "../../theory/experiment/schema.js";
import type { FixedSetPoint } from "../../theory/fixed-set/fixed-set.js";
import { overlapColumns } from "../../theory/model/blocks.js";
import { moves } from "../../theory/rule/rule.js";
import { stageColumns } from "../runs/rows.js";
import type { ComparisonResult } from "./compare.js";
import type { CurveComparison } from "./curves.js";
import type { Estimate } from "./estimates.js";
import type { GibbsSample } from "./gibbs.js";
import { type ComparedState, predictedFor, theoryAt } from "./measure.js";
import type { DataComparison } from "./own/own-runs.js";
import type { BandPoint } from "./verdict/expectation.js";

/** An estimate as two columns. */
function columns(name: string, estimate?: Estimate | null): Row {
  return { [name]: estimate?.value ?? null, [`${name}Error`]: estimate?.error ?? null };
}

/** Whether the output weights or the biases change in any stage. */
export function changes({ experiment }: CurveComparison, block: "v" | "bias"): boolean {
  const { stages = [] } = experiment as Experiment;
  const hasNewHead = stages.some(({ head, v }) => head === "new" || v !== undefined);
  return (block === "v" && hasNewHead) || [experiment, ...stages].some((rule) => moves(rule, block));
}

/** The quantities of a state that can change, by name: epsilon, and R, S, Q, C or R_1_1, R_1_2, … of the first `students`. */
export function quantities(result: CurveComparison, state: ComparedState, students?: number): Record<string, number> {
  const { epsilon, trainingError } = state;
  const isShown = (name: string): boolean => {
    if (name === "S" || name === "C") return Number(result.experiment.K) > 1;
    const [block] = name.split("_");
    return (block !== "v" && block !== "bias") || changes(result, block);
  };
  const overlaps = Object.entries(overlapColumns(state, {}, students)).filter(([name]) => isShown(name));
  return {
    ...{ epsilon, ...(trainingError !== undefined && { trainingError }), ...stageColumns(state.stageErrors) },
    ...Object.fromEntries(overlaps),
  };
}

/** The predicted band as columns, which are empty at the times that it skips. */
function bandColumns(band: readonly BandPoint[] | null, time?: number): Row {
  const point = band?.find((each) => each.time === time);
  return band ? { bandLow: point?.low ?? null, bandHigh: point?.high ?? null } : {};
}

function curveRows(result: CurveComparison, { N, alpha, points, band }: CurveComparison["simulations"][number]): Row[] {
  const predicted = theoryAt(
    predictedFor(result, alpha),
    points.map(({ time }) => time),
  );
  return points.flatMap((point, index) => {
    const states = [predicted[index], point.mean, point.std, point.low, point.high];
    const [theory, mean, std, low, high] = states.map((state) => quantities(result, state));
    const { standardError } = predicted[index] as Partial<FixedSetPoint>;
    const errors = standardError && quantities(result, standardError);
    return Object.keys(mean).map((quantity) => ({
      ...{ N, ...(alpha && { alpha }), time: point.time, quantity, theory: theory[quantity] ?? null },
      ...(errors && { theoryStandardError: errors[quantity] }),
      ...{ mean: mean[quantity], std: std[quantity], low: low[quantity], high: high[quantity] },
      ...bandColumns(band, quantity === "epsilon" ? point.time : undefined),
    }));
  });
}

function sampleRow(sample: GibbsSample): Row {
  const { epsilon, trainingError, Delta, finiteReplica: finite, highTemperature: hot, replica, ...setting } = sample;
  const { branch, stability } = finite ?? hot ?? { branch: null, stability: null };
  return {
    ...{ ...setting, branch, stability },
    ...{ ...columns("epsilon", epsilon), ...columns("training", trainingError), ...columns("Delta", Delta) },
    ...{ highTemperatureEpsilon: hot?.epsilon ?? null, highTemperatureDelta: hot && hot.R - hot.S },
    ...columns("highTemperatureGap", hot?.gap),
    ...{ replicaEpsilon: replica?.epsilon ?? null, replicaTraining: replica?.trainingError ?? null },
    ...{ replicaDelta: replica?.Delta ?? null, ...columns("replicaGap", replica?.gap) },
    ...{ finiteReplicaEpsilon: finite?.epsilon ?? null, finiteReplicaTraining: finite?.trainingError ?? null },
    ...{ finiteReplicaDelta: finite && finite.R - finite.S, ...columns("finiteReplicaGap", finite?.gap) },
    replicaSymmetry: finite?.replicaSymmetry ?? null,
  };
}

/** A row for each N, α, time and quantity, with the theory beside the runs. For Gibbs sampling, a row for each sample. */
export function comparisonRows(result: ComparisonResult | DataComparison): Row[] {
  if (result.mode === "data")
    return result.points.map((point) => ({ ...point, ...bandColumns(result.band, point.time) }));
  if (result.mode === "gibbs") return result.samples.map(sampleRow);
  return result.simulations.flatMap((simulation) => curveRows(result, simulation));
}
