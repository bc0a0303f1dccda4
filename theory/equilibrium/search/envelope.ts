// Follows the lowest of the pool's minima through α, and searches again wherever it changes.

import { lastOf, leastBy, rising } from "../../../lib/arrays.js";
import { ComputationError } from "../../../lib/errors.js";
import { formatNumber } from "../../../lib/format.js";
import { findRoot } from "../../../lib/roots.js";
import type { Transition } from "../transitions.js";
import type { Pool } from "./pool.js";
import { resolution } from "./stationary.js";
import type { Track } from "./track.js";

/** Ends within this share of α are one place: beside a continuous transition rounding cannot tell two branches apart. */
const JOINED = 3e-6;
/** Among states with flat directions, a branch can be lost this far before the place where it is born. */
const WIDEST_GAP = 1e-4;
/** The relative width to which α_c is narrowed. */
const TOLERANCE = 1e-13;
/** Past the end of a branch, its successor is sought at these relative distances. */
const AHEAD = [3e-2, 3e-3, 3e-4, 3e-5];
/** A crossing is sought this many more times. Better sizes have mostly spread to it after two. */
const MOST_TRIES = 4;

interface Change {
  next: Track;
  alpha: number;
}

/** The first α above `start` at which another minimum is lower than the last winner, or takes over where that ends. */
function nextChange(pool: Pool, winners: readonly Track[], start: number): Change | undefined {
  const current = lastOf(winners);
  const { networks, grid } = pool;
  const rivals = pool.tracks.filter((track) => track.stable && track !== current);
  const excess = (rival: Track, alpha: number): number => rival.at(alpha).freeEnergy - current.at(alpha).freeEnergy;
  function crossing(next: Track, after: number, high: number): Change {
    next.sharpen(-1);
    const low = Math.max(after, next.from);
    if (low >= high || excess(next, high) >= 0) return { next, alpha: high };
    const alpha = excess(next, low) > 0 ? findRoot((each) => excess(next, each), low, high, TOLERANCE * low) : low;
    // Two tracks that share a stretch could hand over to each other for ever at one α.
    return { next, alpha: winners.includes(next) && alpha <= start * (1 + JOINED) ? high : alpha };
  }

  current.sharpen(1);
  let previous = start;
  for (const alpha of rising([...grid, current.to, ...rivals.map(({ to }) => to)])) {
    if (alpha <= start * (1 + JOINED) || alpha > current.to) continue;
    const lower = rivals.filter((rival) => rival.covers(alpha) && excess(rival, alpha) < -resolution(networks, alpha));
    if (lower.length)
      return leastBy(
        lower.map((rival) => crossing(rival, previous, alpha)),
        (change) => change.alpha,
      );
    previous = alpha;
  }
  for (const past of [JOINED, WIDEST_GAP].map((share) => current.to * (1 + share))) {
    const heirs = rivals.filter((rival) => rival.covers(past));
    if (!heirs.length) continue;
    // Branches that are born together differ in F only at second order, so they are compared a little farther on.
    const later = Math.min(current.to * (1 + AHEAD[2]), ...heirs.map(({ to }) => to));
    return crossing(
      leastBy(heirs, (heir) => heir.at(later).freeEnergy),
      start,
      current.to,
    );
  }
  return undefined;
}

/** Whether F is the same on both sides of a change. If not, a state between the two is missing. */
function isSeamless({ networks }: Pool, current: Track, { next, alpha }: Change): boolean {
  const [before, after] = [current.at(alpha), next.at(Math.max(alpha, next.from))];
  // Across a gap F follows its slope in α, to second order.
  const gap = after.alpha / alpha - 1;
  const energy = alpha * networks.K * before.epsilon;
  const miss = Math.abs(after.freeEnergy - before.freeEnergy - gap * energy);
  return miss < resolution(networks, alpha) + (10 * (gap + JOINED)) ** 2 * energy;
}

/** The next change, sought again while the tracks learn better sizes on the way to it. */
function settledChange(pool: Pool, winners: readonly Track[], start: number): Change | undefined {
  const current = lastOf(winners);
  let change = nextChange(pool, winners, start);
  for (let tries = 0; tries < MOST_TRIES && pool.resizes && change && !isSeamless(pool, current, change); tries++) {
    change = nextChange(pool, winners, start);
  }
  return change;
}

function transitionOf(current: Track, { next, alpha }: Change, end: number): Transition {
  if (current.to - next.from < JOINED * alpha) {
    return { order: "continuous", alphaS: current.to, alphaC: current.to, alphaD: current.to };
  }
  return { order: "first", alphaS: next.from, alphaC: alpha, alphaD: current.to < end ? current.to : null };
}

/** The tracks that are global in turn, from `origin` at small α, and the transitions between them. */
export function envelopeOf(pool: Pool, origin: Track): { winners: Track[]; transitions: Transition[] } {
  const end = pool.grid[pool.grid.length - 1];
  const searched = new Set<number>();
  const finds = (alpha: number, ...tracks: Track[]): boolean => {
    if (searched.has(alpha)) return false;
    searched.add(alpha);
    return pool.search(
      alpha,
      tracks.map((track) => track.at(Math.min(track.to, Math.max(track.from, alpha)))),
    );
  };
  const findsBetween = (current: Track, change?: Change): boolean => {
    const alpha = change?.alpha ?? current.to;
    const [side, from] = change && alpha < current.to ? [-1, change.next] : [1, current];
    return AHEAD.some((share) => finds(Math.min(end, alpha * (1 + side * share)), from));
  };
  let [winners, transitions]: [Track[], Transition[]] = [[origin], []];
  for (;;) {
    const current = winners[winners.length - 1];
    const change = settledChange(pool, winners, transitions.at(-1)?.alphaC ?? origin.from);
    if (!change && current.to === end) return { winners, transitions };
    const isWhole = change !== undefined && isSeamless(pool, current, change);
    let isNew = !isWhole && findsBetween(current, change);
    if (!isNew) {
      // Where branches take the best sizes of their groups, F can jump by what a change of sizes gains.
      if (!change || !(isWhole || pool.resizes)) {
        throw new ComputationError(
          `The search loses the global minimum near α = ${formatNumber(change?.alpha ?? current.to)}: no state that it finds takes over there.`,
        );
      }
      const transition = transitionOf(current, change, end);
      // A third state may be lower still. Where the two states are one, it can only be told from them farther on.
      isNew = finds(
        Math.min(end, transition.alphaC * (transition.order === "first" ? 1 : 1 + AHEAD[1])),
        current,
        change.next,
      );
      winners.push(change.next);
      transitions.push(transition);
    }
    // A new branch can be lower at an earlier α too.
    if (isNew) [winners, transitions] = [[origin], []];
  }
}
