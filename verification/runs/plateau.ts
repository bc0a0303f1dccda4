// The plateaus of a run. The definition is the theory's, which this file applies.
import { dot, lastOf, leastBy, tabulate } from "../../lib/arrays.js";
import { mean } from "../../lib/statistics.js";
import type { Model } from "../../theory/model/model.js";
import type { Overlaps } from "../../theory/model/overlaps.js";
import { slowestPlateau } from "../../theory/online/curve-plateaus.js";
import { distance } from "../../theory/online/distance.js";
import { flatStretches, scatterAt } from "../../theory/online/flat-stretches.js";
import { canSpecialize, type PlateauState } from "../../theory/online/plateau-state.js";
import { PLATEAU_BAND, type Stay, stayAt } from "../../theory/online/stay.js";
import { isStationary } from "../../theory/rule/rule.js";
import type { Plan } from "../simulation/plan.js";
import type { RunPoint } from "../simulation/run.js";
import { flowOf } from "./flow.js";

/** The point in the middle of a stay on a plateau. */
export interface RunPlateau extends RunPoint {
  from: number;
  /** Null if the run is still there at the end. */
  to: number | null;
  /** On-line: the fixed point of the ODEs by which the run rests, with the units matched. */
  fixedPoint?: PlateauState;
}

export type RunStay = Stay & Pick<RunPlateau, "fixedPoint">;

/** Students have specialized to different teachers once their rows of R are halfway apart. */
export const APART = 0.5;
/** A rest lasts at least this many of a unit's own learning times, 1/(η v² ⟨g′²⟩). */
const LEAST_STAY = 0.5;
/** A set has been learnt by heart once the training error is below this share of ε_g. */
const BY_HEART = 0.01;

/** The point nearest to a time. */
export function pointAt<Point extends { time: number }>(points: readonly Point[], time: number): Point {
  return leastBy(points, (point) => Math.abs(point.time - time));
}

/** Whether a run rests by a fixed point that is clearly not the one at `level`. */
export function restsElsewhere(plateau: RunPlateau | null, level: number): boolean {
  return Math.abs((plateau?.fixedPoint?.epsilon ?? level) / level - 1) > PLATEAU_BAND;
}

/** The runs that rest on another plateau than most do. A mean over two plateaus would describe neither. */
export function onRarerPlateaus<Run extends { plateau: RunPlateau | null }>(runs: readonly Run[]): Run[] {
  const levels = new Set(runs.flatMap(({ plateau }) => plateau?.fixedPoint?.epsilon ?? []));
  const others = [...levels].map((level) => runs.filter(({ plateau }) => restsElsewhere(plateau, level)));
  return others.length ? leastBy(others, ({ length }) => length) : [];
}

/** Whether as many students differ from each other as there can be teachers to learn. */
function isSpecialized(model: Model, { Q, R, v }: Overlaps): boolean {
  const students = R.map((row, i): Overlaps => ({ Q: [[Q[i][i]]], R: [row], v: [v[i]] }));
  const different = students.filter((student, i) =>
    students.slice(0, i).every((other) => distance(model, student, other).learnt > APART),
  );
  return different.length >= Math.min(model.K, model.M);
}

function learningTime({ K, eta, averages, spectrum }: Model, point: RunPoint): number {
  const { Q, v, bias } = { ...point, ...point.weighted };
  const variance = spectrum ? dot(spectrum.values, spectrum.fractions) : 1;
  const slopes = { J: 0, H: 0 };
  const rates = tabulate(K, (i) => {
    averages.students.slopes(Q[i][i], Q[i][i], Q[i][i], slopes, bias?.[i] ?? 0, bias?.[i] ?? 0);
    return eta * variance * v[i] ** 2 * slopes.J;
  });
  return 1 / mean(rates);
}

/**
 * Whether a stay at a run's own height has ended only because the run is still slowing down on its way to a plateau.
 * A run that leaves one specializes, or gets a whole band ahead of the pace at which it crossed the stay.
 */
function isStillArriving(model: Model, curve: readonly RunPoint[], { entry, exit }: Stay, height: number): boolean {
  if (exit === null || isSpecialized(model, lastOf(curve))) return false;
  const pace = (2 * PLATEAU_BAND) / (exit - entry);
  return curve.every(
    ({ time, epsilon }) =>
      time < exit || Math.abs(Math.log(epsilon / height)) < 2 * PLATEAU_BAND + pace * (time - exit),
  );
}

/** Where no flow can be asked for its saddles, a plateau is a rest before the students have specialized. */
function unspecializedStay({ model, N }: Plan, curve: readonly RunPoint[]): Stay | undefined {
  if (!canSpecialize(model)) return undefined;
  const stayAround = (point: RunPoint): Stay => stayAt(curve, curve.indexOf(point), point.epsilon, scatterAt(N).error);
  const end = lastOf(curve);
  // That is a minimum of the training error, and no saddle: nothing is left to drive the run away.
  const isByHeart = (end.trainingError ?? end.epsilon) < BY_HEART * end.epsilon;
  for (const { first, last, middle } of flatStretches(model, curve, N)) {
    if (isSpecialized(model, curve[middle])) continue;
    const stretch = curve.slice(first, last);
    const height = mean(stretch.map(({ epsilon }) => epsilon));
    const inside = leastBy(stretch, ({ epsilon }) => Math.abs(epsilon - height));
    const stay = stayAround(isStillArriving(model, curve, stayAround(inside), inside.epsilon) ? end : inside);
    if (stay.exit === null && isByHeart) continue;
    if ((stay.exit ?? end.time) - stay.entry >= LEAST_STAY * learningTime(model, inside)) return stay;
  }
  return undefined;
}

/** The stay of a run of SGD on its slowest plateau. Its units are matched. */
export function stayOf(plan: Plan, curve: readonly RunPoint[]): RunStay | undefined {
  if (!isStationary(plan.model) || !plan.model.eta) return undefined;
  const flow = flowOf(plan);
  if (!flow) return unspecializedStay(plan, curve);
  const plateau = slowestPlateau(flow.model, curve, flow);
  if (!plateau) return undefined;
  const { entry, exit, length, height, ...fixedPoint } = plateau;
  const isAbove = height > (1 + PLATEAU_BAND) * fixedPoint.epsilon;
  if (isAbove && isStillArriving(plan.model, curve, plateau, height)) return undefined;
  return { entry, exit, length, fixedPoint };
}
