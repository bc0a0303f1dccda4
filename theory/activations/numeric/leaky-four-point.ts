import type { Averages } from "../activation.js";
import { type Leaky, leakyFourPoint, MOST_FIELDS } from "../leaky/four-point.js";
import type { Shape } from "./shape.js";
import { isHomogeneous } from "./traits.js";

/** The two coefficients, if g is two straight lines that meet at the origin. */
export function asLeaky(shape: Shape): Leaky | undefined {
  if (!isHomogeneous(shape)) return undefined;
  const [left, right] = [shape.value(-1), shape.value(1)];
  return { odd: (right - left) / 2, even: (right + left) / 2 };
}

/** The exact η² term of such functions. */
export function leakyTerm(f: Leaky, g: Leaky, areBiased: boolean): Pick<Averages, "fourPoint" | "maxFields"> {
  return { fourPoint: leakyFourPoint(f, g, areBiased), maxFields: MOST_FIELDS };
}
