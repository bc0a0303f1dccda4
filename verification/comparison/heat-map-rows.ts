import type { Row } from "../../lib/table.js";
import type { CurveComparison } from "./curves.js";
import { largestBegun, theoryAt, withMatrices } from "./measure.js";

/** The data of `overlapHeatMap`: every R_in in the theory and in the first run of the simulation it shows. */
export function heatMapRows({ experiment, theory, simulations }: CurveComparison): Row[] {
  const { N, firstRun } = largestBegun(simulations);
  const size = { K: Number(experiment.K), M: Number(experiment.M) };
  const predicted = theoryAt(
    theory.points,
    firstRun.map(({ time }) => time),
  ).map((point) => withMatrices(size, point));
  return firstRun.flatMap(({ time, R }, index) =>
    R.flatMap((row, i) =>
      row.map((run, n) => ({ N, time, i: i + 1, n: n + 1, theory: predicted[index].R[i][n], run })),
    ),
  );
}
