// What is reported of a point on a curve, with the error of each number.

import { clamp, highest } from "../../../lib/arrays.js";
import { type Replicon, repliconOf } from "../replicon.js";
import type { Reading, Sample } from "./curve.js";
import { TOLERANCE } from "./node.js";
import { type Modes, overlapsOf, type Setting } from "./setting.js";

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

/** s in f = −2α⟨ln Z⟩ − s. */
export function entropyOf(K: number, modes: Modes): number {
  const [along, across] = [modes.along, modes.across].map(({ V, excess }) => Math.log(V) + excess / V);
  return (along + (K - 1) * across) / K;
}

export function valuesOf(setting: Setting, sample: Sample): FiniteValues {
  const [{ K, shape }, { alpha, logZ, trainingError, replicon }] = [setting, sample];
  const { k } = shape;
  const overlaps = overlapsOf(setting, sample);
  const { R, S, q, p } = overlaps;
  const freeEnergy = -2 * alpha * logZ - entropyOf(K, sample);
  const bayes = isBayesPoint(setting) && { bayesError: (k(1) + k(q)) / 2 - k(R) + (K - 1) * (k(p) / 2 - k(S)) };
  return { ...overlaps, trainingError, freeEnergy, ...bayes, replicon };
}

/** A curve as a function of its coordinate, and the coordinates, from x outward, at which its rules are compared. */
export interface Track {
  at(x: number, reading?: Reading): Sample;
  around(x: number): number[];
  /** Whether a kink is narrower there than the lattices' steps. The finer one is then hardly the better. */
  isSharp?(sample: Sample): boolean;
}

/** A state, as a place on a track. */
export interface Place {
  track: Track;
  x: number;
  holdsAlpha: boolean;
}

/** The multiple of each difference that counts. Polynomials can converge slowly, and then differ by less than they miss. */
const CHECKS = [
  ["coarse", 1.5],
  ["rough", 3],
] as const;
const SHARP_DOUBT = 2;
/** The relative step in x of the differences along a curve, beside an absolute one for x = 0. */
const STEP = { relative: 0.02, least: 1e-3 };

/** With a kink the lattices converge slowly, and both can miss a value by this share of it. */
const KINK_FLOOR = 3e-4;

const logAlpha = ({ alpha }: Sample): number => Math.log(Math.abs(alpha));

/** The change of x that changes ln α by `miss`. At a fold, where there may be none, it is the root of the miss. */
function shiftFor(track: Track, x: number, miss: number): number {
  const step = Math.max(STEP.least, STEP.relative * Math.abs(x));
  const [low, middle, high] = [-1, 0, 1].map((side) => logAlpha(track.at(x + side * step)));
  const limit = Math.min(Math.sqrt(Math.abs((2 * miss) / (high + low - 2 * middle))), 1 / STEP.relative);
  return step * clamp((2 * miss) / (high - low), -limit, limit) || 0;
}

/**
 * Two rules can agree at one point by chance, so the error is their largest difference around it, scaled down to its
 * size. They are compared at the same x, or `atSameAlpha`.
 */
export function errorsOf(track: Track, x: number, read: (sample: Sample) => number[], atSameAlpha = false): number[] {
  const here = read(track.at(x));
  const differences = track.around(x).flatMap((near, place) => {
    const sample = track.at(near);
    const fine = read(sample);
    const doubt = track.isSharp?.(sample) ? SHARP_DOUBT : 1;
    const scale = (i: number): number => (place === 0 ? 1 : Math.min(1, Math.abs(here[i] / fine[i]) || 1));
    return CHECKS.map(([reading, factor]) => {
      const miss = logAlpha(sample) - logAlpha(track.at(near, reading));
      // The search for a node leaves its own error in α.
      const shift = atSameAlpha ? shiftFor(track, near, miss + (miss < 0 ? -1 : 1) * (TOLERANCE / factor)) : 0;
      return read(track.at(near + shift, reading)).map(
        (value, i) => factor * doubt * Math.abs(value - fine[i]) * scale(i),
      );
    });
  });
  return here.map((_, i) => highest(differences.map((each) => each[i])));
}

/** The relative error of α at x. */
export const alphaErrorAt = (track: Track, x: number): number =>
  errorsOf(track, x, ({ alpha }) => [1 / alpha])[0] * Math.abs(track.at(x).alpha) + TOLERANCE;

/** The state at x. Unless α is the coordinate, its error moves the state along the curve, and most of all at a fold. */
export function saddleAt(setting: Setting, { track, x, holdsAlpha }: Place): FiniteSaddle {
  const values = valuesOf(setting, track.at(x));
  const keys = Object.keys(values) as (keyof FiniteValues)[];
  const errors = errorsOf(track, x, (sample) => Object.values(valuesOf(setting, sample)), !holdsAlpha);
  const floor = setting.shape.cuts.length ? KINK_FLOOR : TOLERANCE;
  const entries = keys.map((key, i) => {
    const size = Math.abs(values[key] ?? 0);
    return [key, errors[i] + floor * (["R", "q"].includes(key) ? Math.min(size, 1 - size) : size)];
  });
  const all: FiniteValues = Object.fromEntries(entries);
  return { ...values, ...repliconOf(values.replicon, all.replicon), errors: all };
}
