// The search for minima at one α.

import { leastBy, rising, sum, tabulate } from "../../../lib/arrays.js";
import { createRandom } from "../../../lib/random.js";
import { coarsen } from "./coarsen.js";
import type { State } from "./free-energy.js";
import { minimize } from "./minimize.js";
import type { Networks } from "./networks.js";
import type { Blocks, Layout } from "./partition.js";
import { wayDown } from "./stability.js";
import {
  aimedRole,
  type Move,
  randomStart,
  rolesOf,
  sharedRole,
  startOf,
  studentMoves,
  teacherMoves,
} from "./starts.js";

/** Up to this many units in each network, every choice of the groups' sizes is a branch of its own. */
export const FEW_UNITS = 16;
/** Starts without symmetry are made while there are at most so many overlaps, each of which makes them dearer. */
const RANDOM = { starts: 8, overlaps: 100 };
/** A descent that needs more groups than this is leaving block symmetry behind, and is given up. */
const MOST_GROUPS = 24;
/** Each round of a descent breaks a symmetry, and lowers F. */
const MOST_ROUNDS = 40;
/** Over this share of α a difference of two free energies is as good as straight. */
const STRAIGHT = 0.01;

export const hasManyUnits = ({ K, M }: Networks): boolean => Math.max(K, M) > FEW_UNITS;

type Energies = Pick<State, "freeEnergy" | "epsilon">;

/** Free energies closer than this are equal. */
export const resolution = ({ rounding }: Networks, alpha: number): number => 30 * rounding(alpha);

/** States are one if they have the same F and the same slope of F in α. That covers every symmetry, signs and rotations too. */
export function isSame(networks: Networks, a: State, b: Energies): boolean {
  const tolerance = resolution(networks, a.alpha);
  const slope = a.alpha * networks.K * Math.abs(a.epsilon - b.epsilon);
  return Math.abs(a.freeEnergy - b.freeEnergy) < tolerance && slope < Math.sqrt(tolerance);
}

/** A minimum within the symmetry of `start`, written with all the symmetry that it has. */
export function relaxed(networks: Networks, start: Blocks, alpha: number, side = 1): State | undefined {
  const state = minimize(networks, start, alpha, side);
  if (!state) return undefined;
  const coarse = coarsen(networks, state);
  return coarse === state ? state : (minimize(networks, coarse, alpha) ?? state);
}

/** For the layout of a resized state, the range of α on which its sizes stay the best. A bisection asks many times. */
const bestOn = new WeakMap<Layout, { from: number; to: number }>();

/** Changes the groups' sizes while that lowers F. No role appears or goes. */
export function resized(networks: Networks, start: State): State {
  const { alpha } = start;
  const known = bestOn.get(start.layout);
  if (known && alpha > known.from && alpha < known.to) return start;
  const rivals: State[] = [];
  const tolerance = resolution(networks, alpha);
  const count = rolesOf(networks, start).length;
  /** The lowest state that a move leads to, by doubling it. */
  function along(move: Move, from: State): State {
    for (let [best, times] = [from, 1]; ; times *= 2) {
      const blocks = move(times);
      const next = blocks && relaxed(networks, blocks, alpha);
      if (!next || rolesOf(networks, next).length !== count) return best;
      rivals.push(next);
      if (next.freeEnergy > best.freeEnergy - tolerance) return best;
      best = next;
    }
  }
  // A role's students may be spread unevenly over the teachers.
  const spread = along((times) => (times > 1 ? undefined : startOf(networks, rolesOf(networks, start))), start);
  for (let [state, first] = [spread, 0]; ; ) {
    const roles = rolesOf(networks, state);
    const moves = [
      ...roles.flatMap((_, from) =>
        roles.flatMap((_, to) => (from === to ? [] : studentMoves(networks, roles, from, to, 1))),
      ),
      ...teacherMoves(networks, state),
    ];
    let next = state;
    // The move that last gained is tried first.
    for (let tried = 0; tried < moves.length && next === state; tried++) {
      next = along(moves[(first + tried) % moves.length], state);
      if (next !== state) first += tried;
    }
    if (next === state) {
      bestOn.set(state.layout, leadOf(networks, state, rivals));
      return state;
    }
    state = next;
  }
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

/** The numbers of specialized students that are tried: all of them, or else the first few and some shares. */
export function ladder(most: number): number[] {
  if (most <= FEW_UNITS) return tabulate(Math.max(0, most), (i) => i + 1);
  return rising([1, 2, 3, ...[1 / 4, 1 / 2, 3 / 4].map((share) => Math.round(share * most))]);
}

/** So many students aim at the teachers, the strongest first, and the others at none. */
export function ladderStart(networks: Networks, count: number, sign = 1): Blocks {
  const { K, M, kinds } = networks;
  const strength = (c: number): number => Math.abs(kinds[c].a * kinds[c].kernel[0](1));
  const order = tabulate(kinds.length, (c) => c).sort((c, d) => strength(d) - strength(c));
  const aimed = order.map((c, i) => {
    const before = sum(order.slice(0, i).map((d) => kinds[d].count));
    const share = Math.floor(count / M) * kinds[c].count + Math.min(kinds[c].count, Math.max(0, (count % M) - before));
    return aimedRole(networks, share, c, sign * Math.sign(kinds[c].alignment(1)));
  });
  return startOf(networks, [...aimed, sharedRole(networks, K - count)]);
}

/** The starts in which some students of a state take another role, or a new one. */
function neighbours(networks: Networks, state: State): Blocks[] {
  const held = rolesOf(networks, state);
  const aimed = networks.kinds.flatMap((_, c) =>
    (networks.even ? [1] : [1, -1]).map((sign) => aimedRole(networks, 0, c, sign)),
  );
  const roles = [...held, ...aimed, sharedRole(networks, 0)];
  const moves = held.flatMap((_, from) =>
    roles.flatMap((_, to) => (from === to ? [] : studentMoves(networks, roles, from, to))),
  );
  return [...moves, ...teacherMoves(networks, state)].flatMap((move) => move(1) ?? []);
}

export interface Effort {
  /** States at any α, from which the search starts too. */
  from?: readonly State[];
  /** The stream of the random starts. Without one, the search only looks around `from`. */
  stream?: number;
  /** Whether a state counts only at the best sizes of its groups. */
  resizes: boolean;
}

/** The minima against all perturbations that the search meets, lowest first. It goes on while it finds a lower one. */
export function searchMinima(networks: Networks, alpha: number, { from = [], stream, resizes }: Effort): State[] {
  const { K, M } = networks;
  const [seen, minima]: State[][] = [[], []];
  const isNew = (state: State): boolean =>
    !seen.some((other) => isSame(networks, state, other)) && seen.push(state) > 0;
  function descend(start: Blocks, side = 1, round = 0): void {
    const state = relaxed(networks, start, alpha, side);
    if (state) settle(state, round);
  }
  function settle(stationary: State, round = 0): void {
    let state = stationary;
    if (!isNew(state) || state.layout.groups.length > MOST_GROUPS) return;
    // A descent among many units can set them apart one at a time, so a long one must be leading.
    const isBehind = minima.some(({ freeEnergy }) => freeEnergy < stationary.freeEnergy);
    if (round > 1 && hasManyUnits(networks) && isBehind) return;
    if (resizes || (round > 0 && hasManyUnits(networks))) {
      const better = resized(networks, state);
      if (better !== state && !isNew(better)) return;
      state = better;
    }
    const down = wayDown(networks, state);
    if (!down) minima.push(state);
    else if (round < MOST_ROUNDS) for (const way of round ? [1] : [1, -1]) descend(down, way, round + 1);
  }

  for (const start of from) descend(start);
  if (stream !== undefined) {
    for (const count of rising([0, K, ...ladder(K)]).reverse()) descend(ladderStart(networks, count));
    if (!networks.even) descend(ladderStart(networks, K, -1));
    const random = createRandom(0, stream);
    const starts = K * M + (K * (K - 1)) / 2 > RANDOM.overlaps ? 0 : RANDOM.starts;
    for (let i = 0; i < starts; i++) descend(randomStart(networks, random));
  }
  for (let explored: State | undefined; minima.length; ) {
    const best = leastBy(minima, ({ freeEnergy }) => freeEnergy);
    if (best === explored) break;
    for (const start of neighbours(networks, best)) {
      // Among many units F is nearly convex in the sizes, so a role in which a few students lose is not worth resizing.
      const state = relaxed(networks, start, alpha);
      if (state && (!resizes || state.freeEnergy < best.freeEnergy)) settle(state);
    }
    explored = best;
  }
  return minima.sort((a, b) => a.freeEnergy - b.freeEnergy);
}
