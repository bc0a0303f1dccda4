import { placeAlone } from "../../lib/coupled/parts.js";
import { InputError } from "../../lib/errors.js";
import { formatNumber } from "../../lib/format.js";
import { isTrivial, type Partition, refineByFlow, splitClasses } from "../../lib/ode/partition.js";
import type { Flow, OdeSystem } from "../../lib/ode/system.js";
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

/** Splits the classes whose rates near `y` differ by more than rounding and a `share` of their size. */
function refiner(partition: Partition, system: OdeSystem, kinds: Kind[], y: Float64Array, time: number) {
  const scale = y.slice();
  system.measure(y, scale, y.slice(), time);
  const interior = y.map((value, j) =>
    kinds[placeAlone(system.parts, j)] === "norm" ? value + ROOM * Math.max(scale[j], 1) : value,
  );
  return (flow: Flow, share: number): void => {
    const slack = (rounding: number, size: number): number => ROUNDING_MARGIN * rounding + share * size;
    refineByFlow(partition, system, (z, out) => flow(z, out, time), interior, slack);
  };
}

/**
 * The variables that are equal or zero at `y`, exactly or nearly, and that the flow would keep so at all of `times`. This finds exchangeable
 * students or teachers, identical students, and their mirror images for an odd or even activation.
 */
export function findSymmetry(
  model: Model,
  system: OdeSystem,
  kinds: Kind[],
  y: Float64Array,
  match: "exact" | "near",
  times: number[],
  nearly = NEARLY,
): Partition {
  const scale = y.slice();
  system.measure(y, scale, y.slice());
  // With a kink the flow is not smooth where two students meet, so nearly identical students cannot be linearized.
  const canMeet = match === "exact" || !hasKinks(model);
  const families = kinds.map((kind) => (kind === "norm" && canMeet ? "Q" : kind));
  // Students that all start at w = 0 are identical, so Q_ik goes with Q_ii instead of staying zero.
  const areAllZero = y.every((value, j) => kinds[placeAlone(system.parts, j)] !== "norm" || value === 0);
  const partition = {
    leader: new Int32Array(families.map((family) => -1 - families.indexOf(family))),
    sign: new Int8Array(kinds.map((kind) => (kind === "norm" || (kind === "Q" && areAllZero) ? 1 : 0))),
  };
  splitClasses(
    partition,
    y,
    scale.map((size) => (match === "near" ? Math.min(nearly, NEARLY) * size : 0)),
    system.parts,
  );
  for (const time of times) {
    if (isTrivial(partition)) break;
    const refine = refiner(partition, system, kinds, y, time);
    refine(system.cheapFlow ?? system.flow, 0);
    if (system.cheapFlow) refine(system.flow, QUADRATURE_ERROR);
  }
  return partition;
}

/** Refuses a flow that no longer keeps the classes together, since their variables are still followed as one. */
export function checkSymmetry(
  partition: Partition,
  system: OdeSystem,
  kinds: Kind[],
  y: Float64Array,
  time: number,
): void {
  const refined = structuredClone(partition);
  refiner(refined, system, kinds, y, time)(system.cheapFlow ?? system.flow, QUADRATURE_ERROR);
  if (refined.leader.every((head, j) => head === partition.leader[j])) return;
  throw new InputError(
    `terms: by t = ${formatNumber(time)} a term sets overlaps apart that were equal at the start. End this run where the term sets in and start another from its last point, or make them differ in init.`,
  );
}
