// What the flow costs along a sample path. It is counted and not timed, so that all machines follow the same paths.
import type { Model } from "../model/model.js";

/** A term as cheap as erf's, in microseconds for four fields, is held only for the paths' timing, and from this many fields on. */
const CHEAP = 0.01;
const MANY_FIELDS = 14;

/** Measured microseconds for each pair of fields in the flow, and for each set of four in its η² term. */
function unitCosts({ student, teacher, averages, hasBiases }: Model): [pair: number, quadruple: number] {
  const hasKink = student.kinks.length + teacher.kinks.length > 0;
  if (averages.isCostly) return hasKink ? [1.5, 10] : averages.roughness ? [1, 4] : [0.3, 1.2];
  if (hasBiases) return hasKink ? [3, 1.3] : [0.25, 0.1];
  return hasKink ? [0.08, 0.04] : [0.012, 0.0014];
}

/** Whether only the paths' timing counts, and there are so many units that K⁴ numbers are too many for that. */
export const isWideAndRough = ({ K, M }: Model, isRough = false): boolean => isRough && K + M >= MANY_FIELDS;

/** About how many microseconds an evaluation takes, with the η² term held and with it in full. */
export function flowCosts(model: Model, isRough = false): { held: number; full: number } {
  const { K, M, spectrum, order } = model;
  const n = K + M;
  const [pairs, quadruples] = [K * n, order === "full" ? (K * (K + 1) * n * (n + 1)) / 4 : 0];
  const [perPair, perQuadruple] = unitCosts(model);
  const held = 0.2 + (spectrum ? spectrum.values.length * (0.07 + 0.0004 * pairs * n) : 0) + perPair * pairs;
  const full = held + perQuadruple * quadruples;
  return { held: perQuadruple < CHEAP && !isWideAndRough(model, isRough) ? full : held, full };
}

/** Whether the η² term is worth holding. */
export function isHeld(model: Model, isRough = false): boolean {
  const { held, full } = flowCosts(model, isRough);
  return held < full;
}
