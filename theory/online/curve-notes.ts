import { lastOf } from "../../lib/arrays.js";
import { formatNumber } from "../../lib/format.js";
import type { Overlaps, SymmetricOverlaps } from "../model/overlaps.js";
import type { UniformModel } from "../model/start.js";

type State = (Overlaps | SymmetricOverlaps) & { epsilon: number };

/** Says so if a curve ends with norms that are large and still growing, while ε_g does not fall. */
export function runawayNote(points: (State & { time: number })[], start: State): string[] {
  const norm = ({ Q }: State): number => (Array.isArray(Q) ? Math.max(...Q.map((row, i) => row[i])) : Q);
  const [before = start, last] = [points.at(-2), lastOf(points)];
  if (last.epsilon < 1e-2 * start.epsilon || (last.epsilon < 0.99 * before.epsilon && before !== start)) return [];
  if (norm(last) < 100 * Math.max(1, norm(start)) || norm(last) < norm(before) * (1 + 1e-6)) return [];
  return [
    `The run seems to diverge: Q_ii has reached ${formatNumber(norm(last), 3)} at t = ${formatNumber(last.time)} and still grows. Too large a learning rate does this.`,
  ];
}

/** Says so if a curve nears the rounding noise of its sums over units, where that is above the usual 1e-11. */
export function roundingNote({ M, T, a, order, averages }: UniformModel, points: { epsilon: number }[]): string[] {
  // With a mean output, the η² term is a sum of K² terms of order 1 that cancel.
  const meanOutput = order === "full" ? M * a * averages.teacherMean(T.diagonal) : 0;
  const floor = 4 * Number.EPSILON * (M * a * a + meanOutput ** 2);
  if (floor < 1e-11 || points.every(({ epsilon }) => epsilon > 1e4 * floor)) return [];
  return [
    `At this K, rounding leaves ε_g uncertain by about ${formatNumber(floor, 1)}. Smaller values only mean "converged".`,
  ];
}
