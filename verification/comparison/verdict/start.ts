// Runs from random starts differ mostly by their starts, and those are known. Taking off the part of a value that its
// start explains leaves the noise of the steps, against which a wrong rule shows as it does from a shared start.
import { dot } from "../../../lib/arrays.js";
import { addScaled } from "../../../lib/square.js";
import type { Expectation } from "./expectation.js";
import { type Reader, readerOfPath, type Summary } from "./summaries.js";

/** A line misses the terms of second order in the start. To hide those, this many √((K + M)/N) of its part stay in. */
const KEPT = 2.5;
/** A summary of the start adds nothing if the others leave less than this share of its size. */
const SPENT = 1e-3;

/** A linear function of a run's start, with its values over the paths. */
interface Direction {
  of(run: Reader): number;
  paths: Float64Array;
}

/** Orthonormal directions that span the summaries at t = 0, by Gram and Schmidt. The first is a constant. */
function directionsOf(paths: readonly Reader[], summaries: readonly Summary[]): Direction[] {
  const directions: Direction[] = [];
  for (const read of [() => 1, ...summaries.map((summary) => (run: Reader) => run(summary, 0))]) {
    const rest = Float64Array.from(paths, read);
    const earlier = [...directions];
    const sizes: number[] = [];
    const shares = earlier.map((direction) => {
      const share = dot(rest, direction.paths);
      addScaled(rest, -share, direction.paths);
      sizes.push(Math.sqrt(dot(rest, rest)));
      return share;
    });
    const size = Math.sqrt(dot(rest, rest));
    if (size <= SPENT * sizes[0] || size <= Math.sqrt(Number.EPSILON) * Math.abs(shares[0])) continue;
    directions.push({
      of: (run) => earlier.reduce((left, { of }, k) => left - shares[k] * of(run), read(run)) / size,
      paths: rest.map((value) => value / size),
    });
  }
  return directions;
}

/** For the paths' values at one time: what of a run's value its start explains, and the paths' values without that. */
export type StartFit = (values: readonly number[]) => { explained(run: Reader): number; rests: number[] };

/** The least-squares fit to these summaries of the start. */
export function startFitOf(expectation: Expectation, summaries: readonly Summary[]): StartFit {
  const { models, N, paths } = expectation;
  const [{ K, M }] = models;
  const taken = Math.max(0, 1 - KEPT * Math.sqrt((K + M) / N));
  const [, ...directions] = directionsOf(
    paths.map((path) => readerOfPath(expectation, path)),
    summaries,
  );
  // The paths lie nearer to their own fit than new runs do.
  const widening = 1 + directions.length / paths.length;
  return (values) => {
    const rests = Float64Array.from(values);
    const centre = rests.reduce((total, value) => total + value) / rests.length;
    const shares = directions.map((direction) => taken * dot(rests, direction.paths));
    for (const [k, direction] of directions.entries()) addScaled(rests, -shares[k], direction.paths);
    return {
      explained: (run) => directions.reduce((total, { of }, k) => total + shares[k] * of(run), 0),
      rests: Array.from(rests, (value) => centre + widening * (value - centre)),
    };
  };
}
