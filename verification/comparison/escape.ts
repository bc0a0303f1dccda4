import { dot, lastOf, type Matrix } from "../../lib/arrays.js";
import { mean } from "../../lib/statistics.js";
import { teacherOverlaps } from "../../theory/model/model.js";
import type { DynamicsResult, MatrixPoint } from "../../theory/online/dynamics.js";
import type { Plan } from "../simulation/plan.js";

type Plateau = NonNullable<DynamicsResult["plateau"]>;
type Curve = readonly MatrixPoint[];

/** Noise of this size, relative to the theory's asymmetry, moves the escape by about half of 1/rate. */
const DECISIVE = 0.5;
/** Overlaps that differ by this share of their full size are far apart. */
const FAR = 0.25;
/** Smaller overlaps and errors are rounding. */
const FLOOR = 1e-9;

const norm = (vector: readonly number[]): number => Math.sqrt(dot(vector, vector));

/** R without its row and column means: the part that grows on the plateau, as R − S does. */
function asymmetry(R: Matrix): number[] {
  const columns = R[0].map((_, n) => mean(R.map((row) => row[n])));
  const [rows, whole] = [R.map(mean), mean(columns)];
  return R.flatMap((row, i) => row.map((overlap, n) => overlap - rows[i] - columns[n] + whole));
}

/** The root mean square, over the runs, of the distance between their vectors and the theory's. */
function scatter(vectors: readonly number[][], theory: readonly number[]): number {
  const offsets = vectors.map((vector) => vector.map((value, j) => value - theory[j]));
  return Math.sqrt(mean(offsets.map((offset) => dot(offset, offset))));
}

/** The size of an overlap with a teacher that a student has learnt. */
function overlapScale({ model }: Plan, { Q }: MatrixPoint): number {
  const teacherNorm = mean(teacherOverlaps(model).map((row, n) => row[n]));
  return Math.sqrt(teacherNorm * Math.max(...Q.map((row, i) => row[i])));
}

/**
 * The index of the theory's last point before its escape, or −1. If it passes no symmetric plateau, that is where its
 * asymmetry has grown to half of a full-sized final value.
 */
function beforeEscape(plan: Plan, theory: Curve, plateau: Plateau | null): number {
  if (plateau && plateau.entry !== null && plateau.escapeRate > 0) {
    return theory.findLastIndex(({ time }) => time <= (plateau.exit ?? time));
  }
  const sizes = theory.map(({ R }) => norm(asymmetry(R)));
  const final = lastOf(sizes);
  if (final < FAR * overlapScale(plan, lastOf(theory)) || sizes[0] > final / 2) return -1;
  return sizes.findIndex((size) => size >= final / 2);
}

/** On the plateau the start's asymmetry and the noise grow at one rate, so their ratio at its end says which one wins. */
function drownsAsymmetry(theory: MatrixPoint, states: readonly MatrixPoint[]): boolean {
  const signal = asymmetry(theory.R);
  return (
    scatter(
      states.map(({ R }) => asymmetry(R)),
      signal,
    ) >
    FLOOR + DECISIVE * norm(signal)
  );
}

/**
 * The sign of noise on any other plateau: at some time a student is far from the theory's, well beyond the usual
 * N^(−1/2), and ε_g is off by more than a factor of 2.
 */
function partsWays(plan: Plan, theory: Curve, runs: readonly Curve[]): boolean {
  return theory.some(({ epsilon, R }, index) => {
    const states = runs.map((run) => run[index]);
    const ratio = mean(states.map((state) => Math.abs(Math.log((state.epsilon + FLOOR) / (epsilon + FLOOR)))));
    if (ratio < Math.LN2) return false;
    const far = Math.max(FAR, 4 / Math.sqrt(plan.N)) * overlapScale(plan, theory[index]);
    const rowsOf = (i: number): number[][] => states.map((state) => state.R[i]);
    return R.some((row, i) => scatter(rowsOf(i), row) > far + FLOOR);
  });
}

/** Whether finite-N noise, and not the start, decides when the runs escape. They have the labels of the start. */
export function noiseDecidesEscape(
  plan: Plan,
  theory: Curve,
  runs: readonly Curve[],
  plateau: Plateau | null,
): boolean {
  const last = beforeEscape(plan, theory, plateau);
  const states = runs.map((run) => run[last]);
  return (last >= 0 && drownsAsymmetry(theory[last], states)) || partsWays(plan, theory, runs);
}
