// How closely a sample path needs the flow, and what that costs. It is counted and not timed, so that all machines follow the same paths.
import { clamp, highest } from "../../lib/arrays.js";
import type { Averages } from "../activations/activation.js";
import { type Model, teacherOverlaps } from "../model/model.js";
import { fieldModel } from "../model/parts.js";

export interface PathSetting {
  N: number;
  /** Whether only the paths' timing counts, and not their small differences at one time. */
  isRough?: boolean;
}

/** A term as cheap as erf's, in microseconds for four fields, is held only for the paths' timing, and from this many fields on. */
const CHEAP = 0.01;
const MANY_FIELDS = 14;

/**
 * Spreads are of order 1/√N, and numerical averages may err by this share of that. They err by at `most` what a slow decay
 * allows, and beside a break by at `least` what its η² term does.
 */
const PAIR_ERROR = { share: 0.02, most: 2e-4, least: 4e-5 };
/** A quadrature of a pair takes about as long as a series of this many terms. */
const QUADRATURE_TERMS = 4000;

/** The averages, as closely as paths need them. */
export function pathAverages({ averages }: Model, N: number): Averages {
  const { share, most, least } = PAIR_ERROR;
  return averages.within?.(clamp(share / Math.sqrt(N), averages.roughness ? least : 0, most)) ?? averages;
}

/** Measured microseconds for each pair of fields in the flow, and for each set of four in its η² term. */
function unitCosts(model: Model, N: number): [pair: number, quadruple: number] {
  const { student, teacher, hasBiases } = model;
  const { termsAt, roughness } = pathAverages(model, N);
  const hasKink = student.kinks.length + teacher.kinks.length > 0;
  if (termsAt) {
    const variance = highest(teacherOverlaps(fieldModel(model)).map((row, n) => row[n]));
    const terms = Math.min(termsAt(variance), QUADRATURE_TERMS);
    const factor = hasBiases ? 3 : 1;
    const perQuadruple = hasKink ? 6 : roughness ? 4 : 0.15 * Math.sqrt(terms);
    return [factor * (0.005 * terms + (hasKink ? 0.6 : 0)), factor * perQuadruple];
  }
  if (hasBiases) return hasKink ? [3, 1.3] : [0.25, 0.1];
  return hasKink ? [0.08, 0.04] : [0.012, 0.0014];
}

/** Whether only the paths' timing counts, and there are so many units that K⁴ numbers are too many for that. */
export const isWideAndRough = ({ K, M }: Model, isRough = false): boolean => isRough && K + M >= MANY_FIELDS;

/** About how many microseconds an evaluation takes, with the η² term held and with it in full. */
export function flowCosts(model: Model, { N, isRough }: PathSetting): { held: number; full: number } {
  const { K, M, spectrum, order } = model;
  const n = K + M;
  const [pairs, quadruples] = [K * n, order === "full" ? (K * (K + 1) * n * (n + 1)) / 4 : 0];
  const [perPair, perQuadruple] = unitCosts(model, N);
  const held = 0.2 + (spectrum ? spectrum.values.length * (0.07 + 0.0004 * pairs * n) : 0) + perPair * pairs;
  const full = held + perQuadruple * quadruples;
  return { held: perQuadruple < CHEAP && !isWideAndRough(model, isRough) ? full : held, full };
}

/** Whether the η² term is worth holding. */
export function isHeld(model: Model, setting: PathSetting): boolean {
  const { held, full } = flowCosts(model, setting);
  return held < full;
}
