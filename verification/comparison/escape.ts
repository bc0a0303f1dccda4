// How runs leave the theory's plateau: whether noise decides it, and how long they stay.
import { dot, highest, lastOf, lowest, type Matrix, maxAbs, rising, tabulate } from "../../lib/arrays.js";
import { mean } from "../../lib/statistics.js";
import { expandOverlaps } from "../../theory/model/overlaps.js";
import type { CurvePlateau } from "../../theory/online/curve-plateaus.js";
import type { MatrixPoint } from "../../theory/online/dynamics.js";
import { type RunPlateau, restsElsewhere } from "../runs/plateau.js";
import { type JudgedRecord, verdictOf } from "../runs/verdict.js";
import type { Plan } from "../simulation/plan.js";
import { type Estimate, medianOf } from "./estimates.js";

export type ComparedRun = Pick<JudgedRecord, "points" | "verdict">;

/** Noise of this size, relative to the theory's asymmetry, moves the escape by about half of 1/rate. */
const DECISIVE = 0.5;
/** Smaller overlaps are rounding. */
const ROUNDING = 1e-9;
/** A stay is timed only if it spans this many of the gaps between the times at which runs are seen. */
const FEWEST_GAPS = 6;

/** R without its row and column means: the part that grows on a plateau, as R − S does. */
function asymmetry(R: Matrix): number[] {
  const columns = R[0].map((_, n) => mean(R.map((row) => row[n])));
  const [rows, whole] = [R.map(mean), mean(columns)];
  return R.flatMap((row, i) => row.map((overlap, n) => overlap - rows[i] - columns[n] + whole));
}

function squaredGap(a: Matrix, b: Matrix): number {
  const gap = asymmetry(a.map((row, i) => row.map((overlap, n) => overlap - b[i][n])));
  return dot(gap, gap);
}

/** The theory's asymmetry among some students, at the output time with this index. */
interface Parting {
  index: number;
  students: number[];
  signal: number;
}

function isNoisy(
  theory: readonly MatrixPoint[],
  runs: readonly ComparedRun[],
  { index, students, signal }: Parting,
): boolean {
  const rows = ({ R }: { R: Matrix }): Matrix => students.map((i) => R[i]);
  const noise = Math.sqrt(mean(runs.map(({ points }) => squaredGap(rows(points[index]), rows(theory[index])))));
  return noise > ROUNDING + DECISIVE * signal;
}

/** The pairs of students that part in the theory, each at the time when it is halfway. Spare students may never part. */
function partings(theory: readonly MatrixPoint[]): Parting[] {
  const apart = ({ R }: MatrixPoint, students: number[]): number => Math.hypot(...asymmetry(students.map((i) => R[i])));
  const end = lastOf(theory);
  const pairs = end.R.flatMap((_, i) => tabulate(i, (k) => [i, k]));
  const widest = highest(pairs.map((pair) => apart(end, pair)));
  return pairs
    .filter((pair) => apart(end, pair) > widest / 2)
    .map((students) => {
      const index = theory.findIndex((point) => apart(point, students) >= widest / 2);
      return { index, students, signal: apart(theory[index], students) };
    });
}

/**
 * Whether finite-N noise, and not the start, decides when runs leave a plateau. The theory's departure from the saddle
 * and the noise grow at one rate, so their ratio at the end of the stay says which one wins. Two students can stay
 * alike after the others have left, so each pair is also judged when it parts. The runs have the labels of the start.
 */
export function noiseDecidesEscape(
  { model }: Plan,
  theory: readonly MatrixPoint[],
  runs: readonly ComparedRun[],
  plateau: CurvePlateau,
): boolean {
  if (plateau.escapeRate <= 0) return false;
  const last = theory.findLastIndex(({ time }) => time <= (plateau.exit ?? time));
  const index = Math.max(last, 0);
  const saddle = "S" in plateau ? expandOverlaps(model, plateau) : plateau;
  const all = { index, students: tabulate(model.K, Number), signal: Math.sqrt(squaredGap(theory[index].R, saddle.R)) };
  return isNoisy(theory, runs, all) || partings(theory).some((parting) => isNoisy(theory, runs, parting));
}

/** A run with no plateau has passed too quickly to rest, and one that has not left stays longer than any other. */
const lengthOf = (plateau: RunPlateau | null): number => (plateau ? (plateau.to ?? Infinity) - plateau.from : 0);

/** The median stay of finished runs on the plateau at `level`. Null if too few have left, or their times cannot resolve it. */
export function plateauLength(plan: Plan, runs: readonly ComparedRun[], level: number): Estimate | null {
  const plateaus = runs
    .map(({ points, verdict = verdictOf(plan, points) }) => verdict.plateau)
    .filter((plateau) => !restsElsewhere(plateau, level));
  const median = medianOf(plateaus.map(lengthOf));
  if (!median) return null;
  const end = lowest(plateaus.map((plateau) => plateau?.from ?? Infinity)) + median.value;
  const seen = rising([0, ...plan.steps, ...(runs[0].verdict ? plan.snapshots : [])]).map((step) => step / plan.N);
  const gaps = seen.slice(1).map((time, i) => (seen[i] < end ? time - seen[i] : 0));
  return median.value >= FEWEST_GAPS * maxAbs(gaps) ? median : null;
}
