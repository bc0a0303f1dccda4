import { type Partition, refineByFlow, splitClasses } from "../../lib/ode/partition.js";
import type { OdeSystem } from "../../lib/ode/system.js";
import type { Model } from "../model/model.js";
import { hasKinks } from "./chart.js";

/** Overlaps this close, in units of their scales, are nearly equal. */
const NEARLY = 1e-5;
/** The share by which vectors are lengthened, to make room for a random displacement within the valid covariances. */
const ROOM = 0.3;
/** Rates are equal within this many rounding errors; a quadrature may also treat equivalent fields this differently. */
const ROUNDING_MARGIN = 32;
const QUADRATURE_ERROR = 1e-4;

/** Which order parameter a variable is. Only variables of one kind can be equal by symmetry. A "norm" is a Q_ii, and goes with "Q". */
export type Kind = string;

/**
 * The variables that are equal or zero at `y`, exactly or nearly, and that the flow would keep so. This finds exchangeable
 * students or teachers, identical students, and their mirror images for an odd or even activation.
 */
export function findSymmetry(
  model: Model,
  system: OdeSystem,
  kinds: Kind[],
  y: Float64Array,
  match: "exact" | "near",
): Partition {
  const scale = y.slice();
  system.measure(y, scale, y.slice());
  // With a kink the flow is not smooth where two students meet, so nearly identical students cannot be linearized.
  const canMeet = match === "exact" || !hasKinks(model);
  const families = kinds.map((kind) => (kind === "norm" && canMeet ? "Q" : kind));
  // Students that all start at w = 0 are identical, so Q_ik goes with Q_ii instead of staying zero.
  const areAllZero = kinds.every((kind, j) => kind !== "norm" || y[j] === 0);
  const partition = {
    leader: Int32Array.from(families, (family) => -1 - families.indexOf(family)),
    sign: Int8Array.from(kinds, (kind) => (kind === "norm" || (kind === "Q" && areAllZero) ? 1 : 0)),
  };
  splitClasses(
    partition,
    y,
    scale.map((size) => (match === "near" ? NEARLY * size : 0)),
  );
  const interior = y.map((value, j) => (kinds[j] === "norm" ? value + ROOM * Math.max(scale[j], 1) : value));
  refineByFlow(partition, system, system.cheapFlow ?? system.flow, interior, (rounding) => ROUNDING_MARGIN * rounding);
  if (system.cheapFlow) {
    refineByFlow(
      partition,
      system,
      system.flow,
      interior,
      (rounding, size) => ROUNDING_MARGIN * rounding + QUADRATURE_ERROR * size,
    );
  }
  return partition;
}
