// Which cohorts are visited in a step, and how often. Each is visited by a Poisson process of its own. What a visit does
// depends most on the cohort's activity: its earlier visits, of which the older ones count less. So a step takes cohorts at
// even intervals from a queue in that order. That keeps the law of each, and leaves far less to chance.
import { lastOf, mapped, vector } from "../../lib/arrays.js";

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

export class Visits<Cohort> {
  /** The most active is first. The unseen cohorts follow the last. */
  private readonly queue: Cohort[] = [];
  private readonly activities: number[] = [];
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
    const { all, activities } = this;
    const length = all / count;
    const activityAt = (place: number): number => (place < activities.length ? activities[Math.floor(place)] : 0);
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
    const visited = mapped(this.places(count), (place) => {
      const cohort = place < seen ? queue[place] : create();
      this.quantile = (this.quantile + GOLDEN) % 1;
      const visits = positiveCount(mean, this.quantile);
      visit(cohort, visits);
      return { place, cohort, activity: visits + (place < seen ? this.activities[place] : 0) };
    });
    this.reorder(visited);
  }

  /** Moves the cohorts that were `visited` forwards from their places, in one pass from the end, and lets all activities fade. */
  private reorder(visited: { place: number; cohort: Cohort; activity: number }[]): void {
    const { queue, activities } = this;
    const retained = Math.exp(-this.pace / MEMORY);
    let from = queue.length - 1;
    for (const { place, cohort } of visited) {
      if (place <= from) activities[place] = -1;
      else {
        queue.push(cohort);
        activities.push(0);
      }
    }
    visited.sort((one, other) => other.activity - one.activity);
    for (let to = queue.length - 1; to >= 0; to--) {
      while (from >= 0 && activities[from] < 0) from--;
      const isVisited = visited.length > 0 && (from < 0 || lastOf(visited).activity < activities[from]);
      const entry = isVisited ? visited.pop() : undefined;
      queue[to] = entry ? entry.cohort : queue[from];
      activities[to] = retained * (entry ? entry.activity : activities[from--]);
    }
  }
}
