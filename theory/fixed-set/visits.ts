// Which cohorts are visited in a step, and how often. Each is visited by a Poisson process of its own. Taking them at even
// intervals from a queue, in the order of their last visits, keeps that law and leaves far less to chance.
// What matters most is rare: a second visit in one step, or one soon after the last. So those are spread evenly in time too.
import { clamp, vector } from "../../lib/arrays.js";

const GOLDEN = (Math.sqrt(5) - 1) / 2;
/**
 * In a block of steps, the first place in the queue falls once into each of as many equal parts of its range, in random
 * order. That makes three visits to a cohort within a block too rare, so it expects at most this many `visits` there.
 */
const BLOCK = { steps: 8, visits: 0.15 };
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
  /** The cohort with the latest visit is first. */
  private queue: Cohort[] = [];
  private strata: number[] = [];
  private quantile: number;
  /** The part of a visit that rounding has left over. */
  private owed: number;

  /** Of the `unseen` cohorts, which may be very many, each is created at its first visit. */
  constructor(
    private unseen: number,
    private readonly uniform: () => number,
  ) {
    [this.quantile, this.owed] = [uniform(), uniform()];
  }

  private firstPosition(mean: number): number {
    if (!this.strata.length) {
      const offset = this.uniform();
      const parts = clamp(Math.floor(BLOCK.visits / mean), 1, BLOCK.steps);
      this.strata = vector(parts, (part) => (part + offset) / parts);
    }
    return this.strata.splice(Math.floor(this.uniform() * this.strata.length), 1)[0];
  }

  /** One step, in which a cohort is visited `mean` times on average. */
  step(mean: number, create: () => Cohort, visit: (cohort: Cohort, count: number) => void): void {
    const { queue } = this;
    const all = queue.length + this.unseen;
    const wanted = -all * Math.expm1(-mean);
    if (wanted < SEVERAL) this.owed = this.uniform();
    const count = Math.floor(this.owed + wanted);
    this.owed += wanted - count;

    const chosen: Cohort[] = [];
    const position = this.firstPosition(mean);
    const nextPlace = (): number => Math.floor(((chosen.length + position) * all) / count);
    for (let place = 0, next = nextPlace(); place < queue.length; place++) {
      if (place < next) queue[place - chosen.length] = queue[place];
      else {
        chosen.push(queue[place]);
        next = nextPlace();
      }
    }
    queue.length -= chosen.length;
    this.unseen -= count - chosen.length;
    while (chosen.length < count) chosen.push(create());

    if (mean > FREQUENT) this.quantile = this.uniform();
    for (const cohort of chosen) {
      this.quantile = (this.quantile + GOLDEN) % 1;
      visit(cohort, positiveCount(mean, this.quantile));
    }
    this.queue = chosen.concat(queue);
  }
}
