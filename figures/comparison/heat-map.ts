import { lastOf, maxAbs, tabulate } from "../../lib/arrays.js";
import { type Figure, figure, type Layer, type Legend } from "../../lib/figure.js";
import { type Row, thin } from "../../lib/table.js";
import type { MatrixPoint } from "../../theory/online/dynamics.js";
import type { CurveComparison } from "../../verification/comparison/curves.js";
import { describeComparison, describeSetting } from "../../verification/comparison/describe.js";
import { largestBegun, predictedFor, withMatrices } from "../../verification/comparison/measure.js";
import { timeAxis } from "../dynamics.js";
import { heading } from "./marks.js";

const MOST_TIMES = 100;
const MOST_CELLS = 20_000;
const MOST_LABELS = 16;
/** The colour scale needs a width even if every overlap is 0. */
const LEAST_RANGE = 1e-12;

/** A cell for each entry of R, from halfway to the time before until halfway to the next. */
function cells(points: readonly MatrixPoint[], entries: readonly string[]): Row[] {
  return points.flatMap(({ time, R }, j) => {
    const [from, until] = [points[j - 1], points[j + 1]].map((other) => (time + (other?.time ?? time)) / 2);
    return R.flat().map((overlap, entry) => ({ time: from, until, entry: entries[entry], overlap }));
  });
}

/** Every R_in against time: the theory, beside the first run of one simulation, by default the largest that has begun. */
export function overlapHeatMap(result: CurveComparison, simulation?: number): Figure {
  const { experiment, simulations } = result;
  const shown = simulations[simulation ?? -1] ?? largestBegun(simulations);
  const [K, M] = [Number(experiment.K), Number(experiment.M)];
  const entries = tabulate(K * M, (entry) => `${Math.floor(entry / M) + 1}, ${(entry % M) + 1}`);
  const count = Math.min(MOST_TIMES, Math.ceil(MOST_CELLS / entries.length));
  const predicted = thin(predictedFor(result, shown.alpha), count).map((point) => withMatrices({ K, M }, point));
  const maps = [predicted, thin(shown.firstRun, count)].map((points) => cells(points, entries));
  const largest = Math.max(LEAST_RANGE, maxAbs(maps.flat().map(({ overlap }) => Number(overlap))));
  const end = lastOf(predicted).time;
  const labelled =
    entries.length > MOST_LABELS
      ? thin(
          entries.filter((_, entry) => entry % M === 0),
          MOST_LABELS,
        )
      : entries;
  const scale = { scheme: "redblue" as const, reverse: true, domain: [-largest, largest] };
  const map = (values: Row[], title: string, legend: Legend): Layer => ({
    ...{ width: 340, height: 230, title: heading(title), data: { values } },
    // An outline of the same colour hides the seams between the cells.
    mark: { type: "rect", strokeWidth: 0.6 },
    encoding: {
      x: { ...timeAxis([0, end]), scale: { domain: [0, end], nice: false } },
      x2: { field: "until" },
      y: {
        field: "entry",
        type: "ordinal",
        title: "student i, teacher n",
        scale: { domain: entries },
        axis: { values: labelled },
      },
      color: { field: "overlap", type: "quantitative", title: "R_in", scale, legend },
      stroke: { field: "overlap", type: "quantitative", scale, legend: null },
    },
  });
  return figure(describeComparison(result), [
    map(maps[0], "Theory, N → ∞", null),
    map(maps[1], `One run at ${describeSetting(shown, ["N", "alpha"])}`, {}),
  ]);
}
