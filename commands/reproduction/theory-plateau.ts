// The plateau state of a curve of the fixed-set theory. ε_g falls all along such a plateau, so its value depends on where
// it is read. The times of the runs' plateaus scatter far too much to say where, so the curve alone decides.
import { lastOf, leastBy } from "../../lib/arrays.js";
import type { FixedSetPoint } from "../../theory/fixed-set/fixed-set.js";
import type { SymmetricOverlaps } from "../../theory/model/overlaps.js";
import { PLATEAU_BAND } from "../../theory/online/stay.js";
import { APART } from "../../verification/runs/plateau.js";

type Point = FixedSetPoint<SymmetricOverlaps>;

function blend<Value>(from: Value, to: Value, share: number): Value {
  if (typeof from === "number") return (from + share * ((to as number) - from)) as Value;
  if (typeof from !== "object") return from && to;
  const entries = Object.entries(from as object).map(([key, value]) => [
    key,
    blend(value, to[key as keyof Value], share),
  ]);
  return Object.fromEntries(entries);
}

/** The curve, taken as straight between its points, up to where `excess` first rises above 0. */
function until(points: Point[], excess: (point: Point) => number): Point[] {
  const index = points.findIndex((point) => excess(point) > 0);
  if (index < 0) return points;
  const [before, after] = [points[index - 1], points[index]];
  return [...points.slice(0, index), blend(before, after, excess(before) / (excess(before) - excess(after)))];
}

/** The middle of the longest stay within the band of one level, before the students have specialized. They start apart by less. */
export function plateauOf(points: Point[]): Point {
  const unspecialized = until(points, ({ R, S }) => Math.abs(R - S) - APART);
  const stays = unspecialized.map((exit, index) => {
    const top = (exit.epsilon * (1 + PLATEAU_BAND)) / (1 - PLATEAU_BAND);
    const backwards = unspecialized.slice(0, index + 1).reverse();
    return { entry: lastOf(until(backwards, ({ epsilon }) => epsilon - top)).time, exit: exit.time };
  });
  const { entry, exit } = leastBy(stays, (stay) => stay.entry - stay.exit);
  return lastOf(until(points, ({ time }) => time - (entry + exit) / 2));
}
