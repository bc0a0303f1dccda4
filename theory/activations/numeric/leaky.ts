import type { Averages } from "../activation.js";
import { type Leaky, leakyFourPoint, MOST_FIELDS } from "../leaky/four-point.js";
import { biasedLeakyPair, leakyMean, leakyPair } from "../leaky/pair.js";
import type { Shape } from "./shape.js";
import { isHomogeneous } from "./traits.js";

/** The two coefficients, if g is two straight lines that meet at the origin. */
export function asLeaky(shape: Shape): Leaky | undefined {
  if (!isHomogeneous(shape)) return undefined;
  const [left, right] = [shape.value(-1), shape.value(1)];
  return { odd: (right - left) / 2, even: (right + left) / 2 };
}

/** The averages of such functions, in closed form. */
export function leakyAverages(f: Leaky, g: Leaky, areBiased: boolean): Omit<Averages, "rounding"> {
  const pair = areBiased ? biasedLeakyPair : leakyPair;
  return {
    studentMean: leakyMean(f),
    teacherMean: leakyMean(g),
    students: pair(f, f),
    mixed: pair(f, g),
    teachers: pair(g, g),
    fourPoint: leakyFourPoint(f, g, areBiased),
    maxFields: MOST_FIELDS,
  };
}
