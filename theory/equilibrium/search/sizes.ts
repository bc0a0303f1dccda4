// The best sizes of a state's groups, where there are too many choices to try them all.

import { dot, highest, leastBy, sum, tabulate } from "../../../lib/arrays.js";
import { lazy } from "../../../lib/cache.js";
import type { State } from "./free-energy.js";
import type { Networks } from "./networks.js";
import type { Blocks, Layout } from "./partition.js";
import { changed, type Role, rolesOf, startOf, teacherMoves, teachersOf, transfer, transferSizes } from "./starts.js";
import { isSame, relaxed, resolution } from "./stationary.js";

/** Over this share of α a difference of two free energies is as good as straight. */
const STRAIGHT = 0.01;
/** The joint changes of n roles number about 3ⁿ, so only this many take part. */
const MOST_JOINT = 7;

/** The state after a change of sizes is made `times` times; undefined if there is none with the same roles. */
type Trial = (times: number) => State | undefined;
/** The state after each role has gained so many students. */
type WithGains = (gains: number[]) => State | undefined;

/** Each way for n roles to gain −1, 0 or 1 students, with none lost in all. */
function jointSteps(n: number): number[][] {
  const all = tabulate(3 ** n, (code) => tabulate(n, (i) => (Math.floor(code / 3 ** i) % 3) - 1));
  return all.filter((step) => sum(step) === 0);
}

/** The lowest integer point of a function that steps of falling length reach, with no coordinate beyond `radius`. */
function descendOnIntegers(f: (point: number[]) => number, n: number, radius: number): number[] {
  const steps = jointSteps(n);
  let point = tabulate(n, () => 0);
  for (let length = radius; length >= 1; ) {
    const inside = steps
      .map((step) => step.map((each, i) => point[i] + length * each))
      .filter((next) => next.every((each) => Math.abs(each) <= radius));
    const best = leastBy(inside, f);
    if (f(best) < f(point)) point = best;
    else length /= 2;
  }
  return point;
}

/**
 * Changes all roles at once, since F has narrow valleys in the sizes that no exchange between two roles can follow.
 * Those exchanges do fix F to second order: with F(i→j) + F(j→i) = D_ij, gains d change it by g·d − ¼ Σ D_ij d_i d_j.
 */
function jointTrial(networks: Networks, state: State, roles: Role[], withGains: WithGains): Trial {
  // In whole rounds over the teachers, F has no cusps.
  const unit = highest(roles.map((role) => teachersOf(networks, role)));
  const free = roles.flatMap(({ count }, i) => (count > unit ? [i] : [])).slice(0, MOST_JOINT);
  if (free.length < 3) return () => undefined;
  const rise = free.map((from) =>
    free.map((to) =>
      from === to ? 0 : (withGains(transfer(roles, from, to, unit))?.freeEnergy ?? Number.NaN) - state.freeEnergy,
    ),
  );
  if (rise.flat().some(Number.isNaN)) return () => undefined;
  const g = free.map((_, j) => sum(free.map((_, i) => rise[i][j] - rise[j][i])) / (2 * free.length));
  const model = (d: number[]): number =>
    free.some((role, i) => roles[role].count + unit * d[i] < 1)
      ? Number.POSITIVE_INFINITY
      : dot(g, d) -
        dot(
          d,
          rise.map((row) => dot(row, d)),
        ) /
          2;
  return (radius) => {
    const d = descendOnIntegers(model, free.length, radius);
    return d.some(Boolean) ? withGains(roles.map((_, role) => unit * (d[free.indexOf(role)] ?? 0))) : undefined;
  };
}

/** The changes of a state's sizes that keep its roles. `settle` finds the state from a start. */
function* trialsOf(networks: Networks, state: State, settle: (start?: Blocks) => State | undefined): Generator<Trial> {
  const roles = rolesOf(networks, state);
  const known = new Map<string, State | undefined>();
  const withGains: WithGains = (gains) => {
    const [key, next] = [String(gains), changed(roles, gains)];
    if (!known.has(key) && next.every(({ count }) => count > 0)) known.set(key, settle(startOf(networks, next)));
    return known.get(key);
  };
  const joint = lazy(() => jointTrial(networks, state, roles, withGains));
  yield (radius) => joint()(radius);
  // A role's students may be spread unevenly over the teachers.
  if (roles.some((role) => teachersOf(networks, role) > 1)) yield () => withGains(roles.map(() => 0));
  for (const from of roles.keys()) {
    for (const to of roles.keys()) {
      for (const count of transferSizes(networks, roles, from, to, 1)) {
        yield (times) => withGains(transfer(roles, from, to, count * times));
      }
    }
  }
  for (const move of teacherMoves(networks, state)) yield (times) => settle(move(times));
}

/** The range of α around a state that reaches halfway to where the tangent of a rival's F crosses its own. */
function leadOf(networks: Networks, state: State, rivals: readonly State[]): { from: number; to: number } {
  const { alpha, freeEnergy, epsilon } = state;
  let [before, after] = [STRAIGHT * alpha, STRAIGHT * alpha];
  for (const rival of rivals.filter((each) => !isSame(networks, state, each))) {
    const slope = networks.K * (epsilon - rival.epsilon);
    const half = Math.max(0, rival.freeEnergy - freeEnergy) / Math.abs(2 * slope);
    if (slope > 0) after = Math.min(after, half);
    else before = Math.min(before, half);
  }
  return { from: alpha - before, to: alpha + after };
}

/** For the layout of a resized state, the range of α on which its sizes stay the best. A bisection asks many times. */
const bestOn = new WeakMap<Layout, { from: number; to: number }>();

/** Changes the groups' sizes while that lowers F. No role appears or goes. */
export function resized(networks: Networks, start: State): State {
  const { alpha } = start;
  const known = bestOn.get(start.layout);
  if (known && alpha > known.from && alpha < known.to) return start;
  const tolerance = resolution(networks, alpha);
  const count = rolesOf(networks, start).length;
  const rivals: State[] = [];
  function settle(blocks?: Blocks): State | undefined {
    const state = blocks && relaxed(networks, blocks, alpha);
    if (!state || rolesOf(networks, state).length !== count) return undefined;
    rivals.push(state);
    return state;
  }
  let first = 0;
  /** The lowest state along a change that gains, which is doubled while it does. The last such one is tried first. */
  function improved(state: State): State {
    const trials = [...trialsOf(networks, state, settle)];
    // With several kinds of teacher the valleys are the rule, and the joint change leads.
    if (networks.kinds.length > 1) first = 0;
    for (let tried = 0; tried < trials.length; tried++, first++) {
      const trial = trials[first % trials.length];
      let best = state;
      for (let times = 1; ; times *= 2) {
        const next = trial(times);
        if (!next || next.freeEnergy > best.freeEnergy - tolerance) break;
        best = next;
      }
      if (best !== state) return best;
    }
    return state;
  }
  let state = start;
  for (let next = improved(state); next !== state; next = improved(state)) state = next;
  bestOn.set(state.layout, leadOf(networks, state, [start, ...rivals]));
  return state;
}
