import {
  check,
  checkRows,
  comparisonFigure,
  comparisonRows,
  heatMapRows,
  overlapHeatMap,
} from "../../entry/browser.js";
import * as theory from "../../entry/index.js";
import { comparisonFrames } from "./comparison.js";
import type { Frame, Input } from "./protocol.js";

type Job = (input: Input) => AsyncGenerator<Frame>;

function once<Result extends Frame["result"]>(
  compute: (input: Input) => Result | Promise<Result>,
  rows: (result: Result) => theory.Row[],
  figure?: (result: Result) => theory.Figure,
): Job {
  return async function* (input) {
    const result = await compute(input);
    yield { result, rows: rows(result), figure: figure?.(result), progress: 1 };
  };
}

/** The package's functions that a notebook can run, each with its table and its figure. */
export const JOBS = {
  dynamics: once(theory.dynamics, theory.dynamicsRows, theory.dynamicsFigure),
  fixedPoints: once(theory.fixedPoints, theory.fixedPointsRows, theory.fixedPointsFigure),
  compare: (input: Input) => comparisonFrames(input, comparisonRows, comparisonFigure),
  heatMap: (input: Input) => comparisonFrames(input, heatMapRows, overlapHeatMap),
  equilibrium: once(theory.equilibrium, theory.equilibriumRows, theory.equilibriumFigure),
  landscape: once(theory.landscape, theory.landscapeRows, theory.landscapeFigure),
  replica: once(theory.replica, theory.replicaRows, theory.replicaFigure),
  replicaPhases: once(theory.replicaPhases, theory.phaseRows, theory.replicaPhasesFigure),
  check: once(check, checkRows),
};

export type JobName = keyof typeof JOBS;
