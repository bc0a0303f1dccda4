// The outer average, over K standard normal variables: a lattice across (1, …, 1), times one along it.

import { dot, sum, tabulate } from "../../../lib/arrays.js";
import { factorLu, solveLu } from "../../../lib/lu.js";

/** One point for all its permutations. Its coordinates are `levels[units[i]]`. */
export interface Orbit {
  units: number[];
  weight: number;
}

/** The points that share one coordinate `t` along (1, …, 1). */
export interface Slice {
  t: number;
  levels: number[];
  orbits: Orbit[];
}

export interface Spacing {
  along: number;
  /** Infinite where nothing depends on the coordinates across. */
  across: number;
  radius: number;
}

interface Point {
  /** K times the coordinates, in steps. */
  whole: number[];
  square: number;
  count: number;
}

/** The whole vectors, less their means, in falling order and within a radius. A single coordinate moves in steps of 1/K. */
function pointsAcross(K: number, radius: number): Point[] {
  const points: Point[] = [];
  function extend(n: number[], count: number, equal: number): void {
    const total = sum(n);
    const square = sum(n.map((x) => x * x)) - total ** 2 / n.length;
    if (n.length === K) points.push({ whole: n.map((x) => K * x - total), square, count });
    else {
      const [last, size] = [n[n.length - 1], n.length + 1];
      for (let x = last; square + ((x - total / n.length) ** 2 * n.length) / size <= radius ** 2; x++) {
        const run = x === last ? equal + 1 : 1;
        extend([...n, x], (count * size) / run, run);
      }
    }
  }
  extend([0], 1, 1);
  return points;
}

/** Symmetric functions whose means are 0, at the points of one slice. */
export type Controls = (slice: Slice) => (units: number[]) => number[];

/** Controls can coincide, as a student's and a teacher's do at the Bayes point. This much is added to their squares. */
const RIDGE = 1e-12;

/** Changes the weights as little as it can so that they sum to 1, have the second moments, and give each control the mean 0. */
function calibrate(slices: Slice[], dimensionsAcross: number, controls?: Controls): void {
  const points = slices.flatMap((slice) => {
    const controlsAt = controls?.(slice);
    return slice.orbits.map((orbit) => {
      const square = sum(orbit.units.map((j) => slice.levels[j] ** 2));
      return { orbit, values: [1, slice.t ** 2 - 1, square - dimensionsAcross, ...(controlsAt?.(orbit.units) ?? [])] };
    });
  });
  const n = points[0].values.length;
  const [gram, pivots, factors] = [new Float64Array(n * n), new Int32Array(n), new Float64Array(n).fill(1, 0, 1)];
  for (const { orbit, values } of points) {
    for (let i = 0; i < n * n; i++) gram[i] += orbit.weight * values[i % n] * values[Math.floor(i / n)];
  }
  for (let i = 1; i < n; i++) gram[i * n + i] += RIDGE * gram[0];
  factorLu(gram, n, pivots);
  solveLu(gram, n, pivots, factors);
  for (const { orbit, values } of points) orbit.weight *= dot(factors, values);
}

/**
 * A rule that is symmetric in the units, and exact for the second moments and the `controls`. With `isMirrored` it takes
 * t > 0 for both signs.
 */
export function slicesOf(
  K: number,
  { along, across, radius }: Spacing,
  isMirrored: boolean,
  controls?: Controls,
): Slice[] {
  const step = Number.isFinite(across) ? across : 0;
  const points = pointsAcross(K, radius / across);
  const positive = tabulate(Math.round(radius / along), (j) => (j + 0.5) * along);
  const slices = (isMirrored ? positive : [...positive.map((t) => -t), ...positive]).map((t): Slice => {
    const levels = new Map<number, number>();
    const indexOf = (level: number): number => levels.get(level) ?? levels.set(level, levels.size).size - 1;
    const orbits = points
      .filter(({ square }) => square === 0 || t * t + square * step ** 2 <= radius ** 2)
      .map(({ whole, square, count }) => ({
        units: whole.map(indexOf),
        weight: count * Math.exp(-(t * t + square * step ** 2) / 2),
      }));
    return { t, levels: [...levels.keys()].map((level) => (level * step) / K), orbits };
  });
  calibrate(slices, step ? K - 1 : 0, controls);
  return slices;
}
