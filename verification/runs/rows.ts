import type { Matrix } from "../../lib/arrays.js";
import type { Row } from "../../lib/table.js";
import { parseExperiment } from "../../theory/experiment/schema.js";
import { buildModel } from "../../theory/model/model.js";
import type { RunPoint } from "../simulation/run.js";
import { combineOverlaps, matchUnits, siteMeans } from "./matching.js";
import { byAlpha, type SimulationResult } from "./summary.js";

/** The points of every run after `matchUnits`, ready to be averaged. */
export function matchRuns({ experiment, mode, runs }: SimulationResult, reference?: Matrix): RunPoint[][] {
  const model = buildModel(parseExperiment(experiment), 0);
  // Thermal noise can swap the units within a run.
  if (mode === "gibbs")
    return runs.map(({ points }) => points.flatMap((point) => matchUnits(model, [point], reference)));
  return runs.map(({ points }) => matchUnits(model, points, reference));
}

/** A row for each α and time, with the matched mean overlaps on the diagonal (R, Q) and off it (S, C). */
export function simulationRows(result: SimulationResult): Row[] {
  const groups = byAlpha(result.runs).map((runs) => matchRuns({ ...result, runs }));
  return byAlpha(result.points).flatMap((curve, group) =>
    curve.map((point, index) => ({
      ...point,
      ...siteMeans(combineOverlaps(groups[group].map((points) => points[index]))),
    })),
  );
}
