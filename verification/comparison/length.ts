import { maxAbs } from "../../lib/arrays.js";
import type { MatrixPoint } from "../../theory/online/dynamics.js";
import type { PlateauState } from "../../theory/online/plateau-state.js";
import { PLATEAU_BAND, type Stay, stayAt } from "../../theory/online/stay.js";
import { type Estimate, medianOf } from "./estimates.js";

/** A stay is timed only if it spans this many steps between output times. */
const FEWEST_GAPS = 8;

/**
 * A run's stay on the plateau, by the theory's rule, with ε_g straight between the points. A dip below the band from
 * which the run returns is noise and not the exit, so it is filled.
 */
export function stayOf(run: readonly Pick<MatrixPoint, "time" | "epsilon">[], level: number): Stay {
  const isAbove = ({ epsilon }: { epsilon: number }): boolean => epsilon >= level * (1 - PLATEAU_BAND);
  const [first, last] = [run.findIndex(isAbove), run.findLastIndex(isAbove)];
  const errors = run.map((point, i) => (i > first && i < last && !isAbove(point) ? level : point.epsilon));
  const inside = errors.findLastIndex((epsilon) => Math.abs(epsilon / level - 1) <= PLATEAU_BAND);
  if (inside < 0) return { entry: 0, exit: null, length: null };
  return stayAt(
    run.map(({ time }, i) => ({ time, epsilon: errors[i] })),
    inside,
    level,
    1,
    () => true,
  );
}

/** The median stay of finished runs. Null if too few have left the plateau, or the output times cannot resolve it. */
export function plateauLength(runs: readonly (readonly MatrixPoint[])[], { epsilon }: PlateauState): Estimate | null {
  const times = runs[0].map(({ time }) => time);
  const gap = maxAbs(times.map((time, i) => time - (times[i - 1] ?? 0)));
  const median = medianOf(runs.map((run) => stayOf(run, epsilon).length ?? Number.POSITIVE_INFINITY));
  return times[0] === 0 && median && median.value >= FEWEST_GAPS * gap ? median : null;
}
