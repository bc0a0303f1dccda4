// What is reported of a point on a curve, with the error of each number.

import { highest } from "../../../lib/arrays.js";
import { type Replicon, repliconOf } from "../replicon.js";
import type { Reading, Sample } from "./curve.js";
import { TOLERANCE } from "./node.js";
import { overlapsOf, type Setting } from "./setting.js";

export interface FiniteValues {
  R: number;
  /** S, C and p are 0 at K = 1. */
  S: number;
  C: number;
  q: number;
  p: number;
  epsilon: number;
  trainingError: number;
  freeEnergy: number;
  /** At β = 1/noise² only: the error of the posterior's mean prediction. */
  bayesError?: number;
  replicon: number;
}

export interface FiniteSaddle extends FiniteValues, Replicon {
  /** The numerical error of each number. */
  errors: FiniteValues;
}

/** A β this near to 1/noise², relatively, is the Bayes point. The least error is flat there, so it is off by 1e-6. */
const BAYES = 1e-3;

export const isBayesPoint = ({ beta, noise }: Pick<Setting, "beta" | "noise">): boolean =>
  Math.abs(beta * noise ** 2 - 1) <= BAYES;

export function valuesOf(setting: Setting, sample: Sample): FiniteValues {
  const [{ K, shape }, { alpha, along, across, logZ, trainingError, replicon }] = [setting, sample];
  const { k } = shape;
  const overlaps = overlapsOf(setting, sample);
  const { R, S, q, p } = overlaps;
  const [entropyAlong, entropyAcross] = [along, across].map(({ V, excess }) => Math.log(V) + excess / V);
  const freeEnergy = -2 * alpha * logZ - (entropyAlong + (K - 1) * entropyAcross) / K;
  const bayes = isBayesPoint(setting) && { bayesError: (k(1) + k(q)) / 2 - k(R) + (K - 1) * (k(p) / 2 - k(S)) };
  return { ...overlaps, trainingError, freeEnergy, ...bayes, replicon };
}

/** A curve as a function of its coordinate, and the coordinates, from x outward, at which its rules are compared. */
export interface Track {
  at(x: number, reading?: Reading): Sample;
  around(x: number): number[];
}

/** The multiple of each difference that counts. Polynomials can converge slowly, and then differ by less than they miss. */
const CHECKS = [
  ["coarse", 1],
  ["rough", 3],
] as const;
/** The relative step in x of the differences along a curve, beside an absolute one for x = 0. */
const STEP = { relative: 0.02, least: 1e-3 };

/** Two rules can agree at one point by chance, so the error is their largest difference around it, scaled down to its size. */
export function errorsOf(track: Track, x: number, read: (sample: Sample) => number[]): number[] {
  const here = read(track.at(x));
  const differences = track.around(x).flatMap((near, place) => {
    const fine = read(track.at(near));
    const scale = (i: number): number => (place === 0 ? 1 : Math.min(1, Math.abs(here[i] / fine[i]) || 1));
    return CHECKS.map(([reading, factor]) =>
      read(track.at(near, reading)).map((value, i) => factor * Math.abs(value - fine[i]) * scale(i)),
    );
  });
  return differences[0].map((_, i) => highest(differences.map((each) => each[i])));
}

/** The relative error of α at x. */
export const alphaErrorAt = (track: Track, x: number): number =>
  errorsOf(track, x, ({ alpha }) => [1 / alpha])[0] * Math.abs(track.at(x).alpha) + TOLERANCE;

/** The state at x. Unless α is the coordinate, its error moves the state along the curve, and most of all at a fold. */
export function saddleAt(setting: Setting, track: Track, x: number, holdsAlpha = false): FiniteSaddle {
  const sample = track.at(x);
  const values = valuesOf(setting, sample);
  const keys = Object.keys(values) as (keyof FiniteValues)[];
  const read = (each: Sample): number[] => Object.values(valuesOf(setting, each));
  const errors = errorsOf(track, x, read);
  if (!holdsAlpha) {
    const step = Math.max(STEP.least, STEP.relative * Math.abs(x));
    const samples = [-1, 0, 1].map((side) => track.at(x + side * step));
    const [low, middle, high] = samples.map(({ alpha }) => Math.log(Math.abs(alpha)));
    const [slope, bend, miss] = [Math.abs(high - low) / 2, Math.abs(high + low - 2 * middle), alphaErrorAt(track, x)];
    const steps = Math.min(miss / slope, Math.sqrt((2 * miss) / bend), 1 / step);
    const [before, here, after] = samples.map(read);
    for (const i of errors.keys()) {
      errors[i] +=
        Math.abs((after[i] - before[i]) * steps) / 2 + Math.abs((after[i] + before[i] - 2 * here[i]) * steps ** 2) / 2;
    }
  }
  const entries = keys.map((key, i) => {
    const size = Math.abs(values[key] ?? 0);
    return [key, errors[i] + TOLERANCE * (["R", "q"].includes(key) ? Math.min(size, 1 - size) : size)];
  });
  const all: FiniteValues = Object.fromEntries(entries);
  return { ...values, ...repliconOf(values.replicon, all.replicon), errors: all };
}
