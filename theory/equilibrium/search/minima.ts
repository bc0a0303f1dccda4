// The search for minima at one α.

import { leastBy, rising, sum, tabulate } from "../../../lib/arrays.js";
import { createRandom } from "../../../lib/random.js";
import type { State } from "./free-energy.js";
import type { Networks } from "./networks.js";
import type { Blocks } from "./partition.js";
import { resized } from "./sizes.js";
import { wayDown } from "./stability.js";
import {
  aimedRole,
  changed,
  type Role,
  randomStart,
  rolesOf,
  sharedRole,
  startOf,
  teacherMoves,
  transfer,
  transferSizes,
} from "./starts.js";
import { isSame, relaxed } from "./stationary.js";

/** Up to this many units in each network, every choice of the groups' sizes is a branch of its own. */
export const FEW_UNITS = 16;
/** Starts without symmetry are made while there are at most so many overlaps, each of which makes them dearer. */
const RANDOM = { starts: 8, overlaps: 100 };
/** A descent that needs more groups than this is leaving block symmetry behind, and is given up. */
const MOST_GROUPS = 24;
/** Each round of a descent breaks a symmetry, and lowers F. */
const MOST_ROUNDS = 40;
/** With this share of the variance in the linear part, as for erf and ReLU, idle students are no minimum at K ≥ M. */
const MOSTLY_LINEAR = 0.7;
/** The overlap at which two idle students start. */
const OPPOSED = -0.9;

export const hasManyUnits = ({ K, M }: Networks): boolean => Math.max(K, M) > FEW_UNITS;

/** The numbers of specialized students that are tried: all of them, or else the first few and some shares. */
export function ladder(most: number): number[] {
  if (most <= FEW_UNITS) return tabulate(Math.max(0, most), (i) => i + 1);
  return rising([1, 2, 3, ...[1 / 4, 1 / 2, 3 / 4].map((share) => Math.round(share * most))]);
}

/** So many students aim at the teachers, the strongest first, and the others at none. */
export function ladderStart(networks: Networks, count: number, sign = 1): Blocks {
  return startOf(networks, [...aimedRoles(networks, count, sign), sharedRole(networks, networks.K - count)]);
}

function aimedRoles(networks: Networks, count: number, sign = 1): Role[] {
  const { M, kinds } = networks;
  const strength = (c: number): number => Math.abs(kinds[c].a * kinds[c].kernel[0](1));
  const order = tabulate(kinds.length, (c) => c).sort((c, d) => strength(d) - strength(c));
  return order.map((c, i) => {
    const before = sum(order.slice(0, i).map((d) => kinds[d].count));
    const share = Math.floor(count / M) * kinds[c].count + Math.min(kinds[c].count, Math.max(0, (count % M) - before));
    return aimedRole(networks, share, c, sign * Math.sign(kinds[c].alignment(1)));
  });
}

/** The ladder's starts with two idle students, which point apart and so cancel. */
function idleStarts(networks: Networks): Blocks[] {
  const { K, M, kinds, kernel, even } = networks;
  if (even || K < 2 || hasManyUnits(networks) || (K >= M && kernel[1](0) > MOSTLY_LINEAR * kernel[0](1))) return [];
  const idle = { count: 2, own: 0, others: kinds.map(() => 0) };
  return tabulate(K - 1, (count) => {
    const start = startOf(networks, [...aimedRoles(networks, count), sharedRole(networks, K - 2 - count), idle]);
    const pair = start.layout.groups.length - 1;
    start.x[start.layout.indexOf(pair, pair, false)] = OPPOSED;
    return start;
  });
}

/** The starts in which some students of a state take another role, or a new one. */
function neighbours(networks: Networks, state: State): Blocks[] {
  const held = rolesOf(networks, state);
  const aimed = networks.kinds.flatMap((_, c) =>
    (networks.even ? [1] : [1, -1]).map((sign) => aimedRole(networks, 0, c, sign)),
  );
  const roles = [...held, ...aimed, sharedRole(networks, 0)];
  const changes = held.flatMap((_, from) =>
    roles.flatMap((_, to) => transferSizes(networks, roles, from, to).map((count) => transfer(roles, from, to, count))),
  );
  return [
    ...changes.map((change) => startOf(networks, changed(roles, change))),
    ...teacherMoves(networks, state).flatMap((move) => move(1) ?? []),
  ];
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
    for (const start of idleStarts(networks)) descend(start);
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
