import { dot, type Matrix, tabulate } from "../../lib/arrays.js";
import { mean } from "../../lib/statistics.js";
import { teacherOverlaps } from "../../theory/model/model.js";
import type { DynamicsResult, MatrixPoint } from "../../theory/online/dynamics.js";
import { createStayTimer, PLATEAU_BAND, type Stay } from "../../theory/online/stay.js";
import type { Plan } from "../simulation/plan.js";

type Plateau = NonNullable<DynamicsResult["plateau"]>;
type Curve = readonly MatrixPoint[];

/** Noise of this size, relative to the theory's asymmetry, moves the escape by about half of 1/rate. */
const DECISIVE = 0.5;
/** A stay is timed only from output times at most this far apart, in units of 1/rate. */
export const WIDEST_GAP = 0.25;
/** Smaller overlaps and errors are rounding. */
const FLOOR = 1e-9;

/**
 * A run's stay on the plateau, by the theory's rule, with ε_g straight between the points. A dip below the band from
 * which the run returns is noise and not the exit, so it is filled.
 */
export function stayOf(run: readonly Pick<MatrixPoint, "time" | "epsilon">[], level: number): Stay {
  const isAbove = ({ epsilon }: { epsilon: number }): boolean => epsilon >= level * (1 - PLATEAU_BAND);
  const [first, last] = [run.findIndex(isAbove), run.findLastIndex(isAbove)];
  const errors = run.map((point, i) => (i > first && i < last && !isAbove(point) ? level : point.epsilon));
  const timer = createStayTimer(level, errors[0]);
  for (let i = 1; i < run.length; i++) {
    const [from, to] = [run[i - 1].time, run[i].time];
    const share = (time: number): number => (time - from) / (to - from);
    timer.see(from, to, (time) => (1 - share(time)) * errors[i - 1] + share(time) * errors[i]);
  }
  return timer.stay;
}

/** Whether the times start at 0 and lie close enough together to time a stay. */
export function resolvesStay(times: readonly number[], { escapeRate }: Plateau): boolean {
  return times[0] === 0 && times.every((time, i) => i === 0 || (time - times[i - 1]) * escapeRate <= WIDEST_GAP);
}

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

/** On the plateau the start's asymmetry and the noise grow at one rate, so their ratio at its end says which one wins. */
function drownsAsymmetry(theory: Curve, runs: readonly Curve[], { entry, exit, escapeRate }: Plateau): boolean {
  const last = theory.findLastIndex(({ time }) => time <= (exit ?? time));
  if (entry === null || escapeRate <= 0 || last < 0) return false;
  const signal = asymmetry(theory[last].R);
  const noise = scatter(
    runs.map((run) => asymmetry(run[last].R)),
    signal,
  );
  return noise > FLOOR + DECISIVE * Math.sqrt(dot(signal, signal));
}

/**
 * The sign of noise on any other plateau: at some time a student is far from the theory's, well beyond the usual
 * N^(−1/2), and ε_g is off by more than a factor of 2.
 */
function partsWays({ model, N }: Plan, theory: Curve, runs: readonly Curve[]): boolean {
  const teacherNorm = mean(teacherOverlaps(model).map((row, n) => row[n]));
  return theory.some(({ epsilon, Q, R }, index) => {
    const states = runs.map((run) => run[index]);
    const ratio = mean(states.map((state) => Math.abs(Math.log((state.epsilon + FLOOR) / (epsilon + FLOOR)))));
    if (ratio < Math.LN2) return false;
    const far = Math.max(0.25, 4 / Math.sqrt(N)) * Math.sqrt(teacherNorm * Math.max(...Q.map((row, i) => row[i])));
    const rowsOf = (i: number): number[][] => states.map((state) => state.R[i]);
    return tabulate(model.K, (i) => scatter(rowsOf(i), R[i])).some((distance) => distance > far + FLOOR);
  });
}

/** Whether finite-N noise, and not the start, decides when the runs escape. They have the labels of the start. */
export function noiseDecidesEscape(
  plan: Plan,
  theory: Curve,
  runs: readonly Curve[],
  plateau: Plateau | null,
): boolean {
  return (plateau !== null && drownsAsymmetry(theory, runs, plateau)) || partsWays(plan, theory, runs);
}
