// The descent to η(t), by BFGS in the rates and times of its corners. Between descents, corners are added where
// Pontryagin's condition, that η minimizes H at each time, still promises a gain, and needless ones are removed.
import { highest, lastOf, sum } from "../../lib/arrays.js";
import { lazy } from "../../lib/cache.js";
import { descend, type Probe } from "../../lib/descend.js";
import type { SchedulePoint } from "../experiment/schedule-input.js";
import type { Candidate, Try } from "./candidate.js";
import { decode, derivativesOf, encode, gainOf, thinned, wantedTimes } from "./corners.js";
import { interpolate, timesOf, withTimes } from "./mesh.js";

/** No corners are added beyond this many. */
const MOST_CORNERS = 100;
/** The corners are looked at again after this many steps, or when steps gain less than `IDLE` of the tolerance. */
const STEPS = 20;
const IDLE = 0.2;
/** A descent is done when less than this share of the tolerance is left to gain. */
const NEAR = 0.3;
/** The search ends after this many descents, or this many idle ones in a row. */
const MOST_ROUNDS = 30;
const MOST_IDLE = 3;
/** A corner is removed if that costs less than this share of the tolerance. */
const NEEDLESS = 0.003;
/** A descent is blocked if it leaves more than this share of the gain. */
const BLOCKED = 0.5;

export interface Options {
  /** The largest rate. */
  most: number;
  /** In the cost. */
  tolerance: number;
}

/** About how much ln ε_g(T) could still fall. */
export function gainIn({ analysis }: Candidate, most: number): number {
  return sum(analysis().responses.map((response) => gainOf(response, most)));
}

/** A descent in all corners but the first `held`. */
function descendFrom(tried: Try, start: Candidate, held: number, { most, tolerance }: Options): Candidate {
  const first = Math.max(0, held - 1);
  const probeOf = (candidate: Candidate): Probe & { candidate: Candidate } => {
    const free = candidate.schedule.slice(first);
    const derivatives = lazy(() => {
      const { gradient, curvature } = derivativesOf(free, candidate.analysis().responses);
      if (held) gradient[0] = 0;
      return { gradient: gradient.map((slope, k) => (free[k]?.value >= most ? Math.max(slope, 0) : slope)), curvature };
    });
    return {
      candidate,
      x: encode(free),
      cost: candidate.cost,
      derivatives,
      isNear: () => gainIn(candidate, most) < NEAR * tolerance,
    };
  };
  const probe = (x: number[], { candidate: last }: { candidate: Candidate }): ReturnType<typeof probeOf> => {
    const free = decode(x, start.schedule[first].time, lastOf(start.schedule).time);
    const capped = free.map(({ time, value }) => ({ time, value: Math.min(value, most) }));
    const schedule = [...start.schedule.slice(0, first), ...capped];
    // The run is expected to make the same progress by each corner as the last one.
    const { progress } = last.analysis();
    const [before, after] = [last.schedule, schedule].map(timesOf);
    const times = progress?.times.map((time) => interpolate(before, after, time)) ?? [];
    return probeOf(tried(schedule, progress && { ...progress, times }));
  };
  return descend(probe, probeOf(start), IDLE * tolerance, STEPS).candidate;
}

/** The number of corners up to the last that has half of the highest rate, and one more. 0 if that leaves no interval. */
function cornersBeforeAnnealing(schedule: SchedulePoint[]): number {
  const peak = highest(schedule.map(({ value }) => value));
  const count = schedule.findLastIndex(({ value }) => value > peak / 2) + 2;
  return count < schedule.length ? count : 0;
}

function revised(tried: Try, { schedule, cost, analysis }: Candidate, { most, tolerance }: Options): Candidate {
  const { responses, progress } = analysis();
  const wanted = schedule.length < MOST_CORNERS ? wantedTimes(schedule, responses, most) : [];
  const fewer = tried(withTimes(thinned(schedule, responses, NEEDLESS * tolerance), wanted), progress);
  return fewer.cost < cost + IDLE * tolerance ? fewer : tried(withTimes(schedule, wanted), progress);
}

/**
 * The best schedule near `guess`. At large K, one that lowers the rate just after the drop is at the edge of a cliff: any
 * delay leaves the run on the plateau. That can block a descent in all corners, but not one in the later corners alone.
 */
export function optimize(tried: Try, guess: Candidate, options: Options): Candidate {
  const { most, tolerance } = options;
  let [best, isBlocked] = [guess, false];
  for (let round = 0, idleRounds = 0; round < MOST_ROUNDS && idleRounds < MOST_IDLE; round++) {
    const gain = gainIn(best, most);
    if (gain < tolerance) break;
    const start = round ? revised(tried, best, options) : best;
    const held = isBlocked ? cornersBeforeAnnealing(start.schedule) : 0;
    best = descendFrom(tried, start, held, options);
    isBlocked = !held && gainIn(best, most) > BLOCKED * gain;
    idleRounds = start.cost - best.cost < IDLE * tolerance ? idleRounds + 1 : 0;
  }
  return best;
}
