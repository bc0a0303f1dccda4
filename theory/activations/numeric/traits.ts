import { linspace } from "../../../lib/arrays.js";
import type { Traits } from "../activation.js";
import type { Shape } from "./shape.js";

/** More points than a piece has coefficients, so that polynomials which agree at them are the same. */
const POINTS = 20;
/** Two fits of the same values differ by up to this many of their tolerances. */
const MISFIT = 200;

/** Whether g(−x) = sign · g(x), on every piece. The ends are left out, since a kink is placed only to about 1e-12. */
function mirrors({ pieces, value }: Shape, sign: number): boolean {
  return pieces.every(({ from, to, tolerance }) =>
    linspace(from, to, POINTS + 2)
      .slice(1, -1)
      .every((x) => Math.abs(value(-x) - sign * value(x)) <= MISFIT * tolerance),
  );
}

export function parityOf(shape: Shape): Traits["parity"] {
  if (mirrors(shape, -1)) return "odd";
  return mirrors(shape, 1) ? "even" : "neither";
}

const isStraight = ({ finest, reach }: Shape): boolean => Math.min(finest, reach) === Number.POSITIVE_INFINITY;

/** Whether g is two straight lines that meet at the origin. */
export function isHomogeneous(shape: Shape): boolean {
  const { breaks, value } = shape;
  const rounding = 4 * Number.EPSILON * Math.hypot(value(-1), value(1));
  return isStraight(shape) && breaks.every(({ at }) => at === 0) && Math.abs(value(0)) <= rounding;
}

/** The traits of a fitted function, from all its pieces. */
export function traitsOf(shape: Shape): Traits {
  return {
    kinks: shape.kinks.map(({ at }) => at),
    features: shape.pieces.map(({ from, to }) => (from + to) / 2),
    homogeneous: isHomogeneous(shape),
    linear: isStraight(shape) && !shape.breaks.length,
    parity: parityOf(shape),
  };
}
