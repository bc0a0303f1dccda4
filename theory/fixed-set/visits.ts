// Which cohorts are visited in a step, and how often. Each is visited by a Poisson process of its own. What a visit does
// depends most on the cohort's activity: its earlier visits, of which the older ones count less. So a step takes cohorts at
// even intervals from a queue in that order. That keeps the law of each, and leaves far less to chance.
import { vector } from "../../lib/arrays.js";

const GOLDEN = (Math.sqrt(5) - 1) / 2;
/**
 * With more visits to a cohort in a step, the queue hardly changes its order. One sequence of quantiles through all the
 * steps would then tie each cohort's counts to its earlier ones, so every step begins its own.
 */
const FREQUENT = 0.5;
/**
 * Where a step visits so many cohorts, the next one makes up for the rounding of their number, whose noise would otherwise
 * add up. With fewer, that would make two visits in a row noticeably too rare.
 */
const SEVERAL = 2;
/** An activity fades in this many times the time of the fastest mode. */
const MEMORY = 8;

/** The quantile of a Poisson variable, given that it is not 0. */
function positiveCount(mean: number, quantile: number): number {
  let left = -quantile * Math.expm1(-mean);
  for (let count = 1, logTerm = Math.log(mean) - mean; ; logTerm += Math.log(mean / ++count)) {
    const term = Math.exp(logTerm);
    left -= term;
    if (left <= 0 || (count > mean && term < Number.EPSILON)) return count;
  }
}

interface Entry<Cohort> {
  cohort: Cohort;
  activity: number;
}

export class Visits<Cohort> {
  /** The most active is first. The unseen cohorts follow the last. */
  private queue: Entry<Cohort>[] = [];
  private quantile: number;
  /** The part of a visit that rounding has left over. */
  private owed: number;

  /** Of `all` the cohorts, which may be very many, each is created at its first visit. */
  constructor(
    private readonly all: number,
    private readonly pace: number,
    private readonly uniform: () => number,
  ) {
    [this.quantile, this.owed] = [uniform(), uniform()];
  }

  /**
   * `count` places at even intervals. Beyond the part where the activity is halfway down, they are counted from the end.
   * If the first ones are then more active than usual, the others are less.
   */
  private places(count: number): number[] {
    const { all, queue } = this;
    const length = all / count;
    const activityAt = (place: number): number => queue[Math.floor(place)]?.activity ?? 0;
    const halfway = (activityAt(length / 4) + activityAt(all - 1 - length / 4)) / 2;
    let upper = 1;
    while (upper < count && activityAt((upper + 0.5) * length) > halfway) upper++;
    const fold = Math.round(upper * length);
    const offset = this.uniform();
    return vector(count, (index) => {
      const place = Math.floor((index + offset) * length);
      return place < fold ? place : fold + all - 1 - place;
    });
  }

  /** One step, in which a cohort is visited `mean` times on average. */
  step(mean: number, create: () => Cohort, visit: (cohort: Cohort, count: number) => void): void {
    const { queue } = this;
    const wanted = -this.all * Math.expm1(-mean);
    if (wanted < SEVERAL) this.owed = this.uniform();
    const count = Math.floor(this.owed + wanted);
    this.owed += wanted - count;
    if (mean > FREQUENT) this.quantile = this.uniform();

    const seen = queue.length;
    for (const place of this.places(count)) {
      if (place >= seen) queue.push({ cohort: create(), activity: 0 });
      const entry = queue[place < seen ? place : queue.length - 1];
      this.quantile = (this.quantile + GOLDEN) % 1;
      const visits = positiveCount(mean, this.quantile);
      entry.activity += visits;
      visit(entry.cohort, visits);
    }
    const retained = Math.exp(-this.pace / MEMORY);
    for (const entry of queue) entry.activity *= retained;
    queue.sort((one, other) => other.activity - one.activity);
  }
}
