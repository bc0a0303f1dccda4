// Whatever the η² term leaves out fades out gradually, so that the term is smooth in the state and the solvers take long steps.
import { first, horner, times } from "../../../../lib/lanes.as";

/** Below this size a term has faded out. */
export const FADED = 0.25;

/** The share that is kept of a term whose size is given in tolerances. It rises with a continuous slope, to 1 at the size 1. */
export function fades(size: v128): v128 {
  const rise = horner(size, f64x2.splat(1 / (1 - FADED)), -FADED / (1 - FADED));
  const t = f64x2.pmin(f64x2.pmax(f64x2.splat(0), rise), f64x2.splat(1));
  return times(times(t, t), horner(t, f64x2.splat(-2), 3));
}

export function fade(size: f64): f64 {
  return first(inline.always(fades(f64x2.splat(size))));
}
