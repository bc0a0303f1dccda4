import t from "tap";
import { matrix, sum, tabulate } from "../../lib/arrays.js";
import { mean } from "../../lib/statistics.js";
import { near } from "../../lib/testing.js";
import { problemOf } from "./fixed-set.js";
import { sobolCohorts } from "./normals.js";
import { createWorkspace } from "./workspace.js";

const space = createWorkspace(3e7);
const COUNT = 2 ** 13;

/** A row for each normal of an example: z, the noise, and each direction's ζ at each visit. They come in 8 cohorts. */
function drawn(input, visits, floats) {
  const { symmetry } = problemOf({ eta: 1, alpha: 1, time: 1, init: { R: 0.2, S: 0, Q: 1, C: 0 }, ...input });
  const [size, { inWord, entries: heap }] = [COUNT / 8, space.entriesOf(floats)];
  space.reset();
  space.useFloats(floats);
  const next = sobolCohorts(space, symmetry, true, size, size / inWord);
  const cohorts = tabulate(8, () => {
    const rowsOf = (draw, rows) => {
      const at = space.reserve((rows * size) / inWord);
      draw(at);
      return tabulate(rows, (row) => [...heap.subarray(inWord * at + row * size, inWord * at + (row + 1) * size)]);
    };
    const { teacher, noise, path } = next();
    const paths = symmetry.sectors.map((sector) => [path(sector), sector.copies]);
    const steps = tabulate(visits, () => paths.flatMap(([draw, rows]) => rowsOf(draw, rows)));
    return [...rowsOf(teacher, input.K), ...rowsOf(noise, 1), ...steps.flat()];
  });
  return cohorts[0].map((_, row) => cohorts.flatMap((rows) => rows[row]));
}

t.test("an example's normals are standard and independent, within Sobol's axes and beyond them", async (t) => {
  space.seed(0, 1);
  for (const [K, visits, floats] of [
    [2, 17, true],
    [7, 5, false],
  ]) {
    const rows = drawn({ K }, visits, floats);
    const n = rows.length;
    const covariance = matrix(n, n, (i, k) => (k > i ? 0 : mean(rows[i].map((x, at) => x * rows[k][at]))));
    const identity = matrix(n, n, (i, k) => Number(i === k));
    near(t, covariance, identity, { absolute: 5 / Math.sqrt(COUNT) });
    near(t, mean(rows.flat().map((x) => x ** 4)), 3, { absolute: 0.06 });
  }
});

t.test("z and the sums over the first visits are spread far more evenly than by chance", async (t) => {
  space.seed(1, 1);
  const rows = drawn({ K: 2 }, 7, true);
  const sumOver = (...visits) => rows[0].map((_, at) => sum(visits.map((visit) => rows[4 + 2 * visit][at])));
  for (const [values, variance] of [
    [rows[1], 1],
    [sumOver(0), 1],
    [sumOver(1, 2), 2],
    [sumOver(3, 4, 5, 6), 4],
  ])
    near(t, [mean(values), mean(values.map((x) => x * x)) / variance], [0, 1], { absolute: 0.1 / Math.sqrt(COUNT) });
});
