// The variables in which a start is followed: one for each class of equal overlaps, and the deviations from a symmetry
// that nearly holds.
import { type Magnified, magnifySystem } from "../../lib/ode/magnified.js";
import { reduceSystem, type Substitution } from "../../lib/ode/reduced.js";
import type { OdeSystem } from "../../lib/ode/system.js";
import type { Model } from "../model/model.js";
import { holdsNorms, isStationary } from "../rule/rule.js";
import { largestOverlap } from "./faint-overlaps.js";
import { DIFFERENCE, type Route, routeOf, type State } from "./route.js";
import { checkSymmetry, findSymmetry } from "./symmetries.js";

/** A user's term may vanish at the start or at a round time, so its symmetry is also tested at this share of the run. */
const GENERIC_SHARE = Math.SQRT1_2;
/** Within this factor of the largest faint overlap, a deviation is as faint. It allows for short vectors. */
const FAINT_RANGE = 1e3;

export interface Frame extends Pick<Route, "chart" | "encode"> {
  origin: State;
  /** Equal for two frames of one origin if their variables mean the same. */
  layout(): string;
  reduced: Substitution;
  /** The reduced system, with scales that do not shrink with a variable. */
  plain: OdeSystem;
  /** Present if the origin nearly has more symmetry. Its outer variables are the reduced ones. */
  magnified?: Magnified;
  /** Refuses a user's term that has broken the symmetry which the reduced variables `z`, or the magnified ones, rely on. */
  check(z: Float64Array, time: number, isMagnified: boolean): void;
}

/** The frame for following `origin` between two times, in a stage that `isLast` in its run or not. */
export function frameOf(model: Model, origin: State, from: number, end: number, isLast = true): Frame {
  const route = routeOf(model, origin, !isLast || from > 0 || Boolean(model.schedules), isLast);
  const { chart, kinds, encode } = route;
  // A schedule may be 0 at any time that is tried. With every rate at its peak, the flow breaks all that it ever does.
  const { schedules, ...steady } = model;
  const tested = schedules ? routeOf(steady, origin, false, isLast).plain : route.plain;
  const mayChange = !isStationary(steady);
  const times = mayChange ? [from, from + GENERIC_SHARE * (end - from)] : [from];

  const y = encode(origin);
  const exact = findSymmetry(model, tested, kinds, y, "exact", times);
  const reduced = reduceSystem(chart.system, exact);
  const plain = reduceSystem(route.plain, exact).system;
  const reducedTested = schedules ? reduceSystem(tested, exact).system : plain;
  const reducedKinds = kinds.filter((_, j) => exact.leader[j] === j);
  const z = reduced.toInner(y);
  // Faint overlaps with a new teacher are magnified alone. Beside them, the last stage's rounding would be large.
  const nearly = from > 0 ? FAINT_RANGE * largestOverlap(model, origin) : undefined;
  const near = findSymmetry(model, reducedTested, reducedKinds, z, "near", times, nearly);
  const isNear = near.leader.some((head, j) => head !== j && reducedKinds[j] !== DIFFERENCE);
  return {
    origin,
    chart,
    encode,
    reduced,
    plain,
    layout: () => [kinds, holdsNorms(model), exact.leader, exact.sign, near.leader, near.sign].join(";"),
    magnified: isNear ? magnifySystem(plain, near, z) : undefined,
    check(at, time, isMagnified) {
      if (!mayChange) return;
      checkSymmetry(exact, tested, kinds, reduced.toOuter(at).slice(), time);
      if (isMagnified) checkSymmetry(near, reducedTested, reducedKinds, at.slice(), time);
    },
  };
}
