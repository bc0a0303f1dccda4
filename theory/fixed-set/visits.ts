// Which cohorts are visited in a step, and how often. Each is visited by a Poisson process of its own. Taking them at even
// intervals from a queue, in the order of their last visits, keeps that law and leaves far less to chance.

const GOLDEN = (Math.sqrt(5) - 1) / 2;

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
  private queue: Cohort[] = [];

  /** Of the `unseen` cohorts, which may be very many, each is created at its first visit. */
  constructor(
    private unseen: number,
    private readonly uniform: () => number,
  ) {}

  /** One step, in which a cohort is visited `mean` times on average. */
  step(mean: number, create: () => Cohort, visit: (cohort: Cohort, count: number) => void): void {
    const chance = -Math.expm1(-mean);
    let position = this.uniform();
    const waiting: Cohort[] = [];
    const chosen: Cohort[] = [];
    for (const cohort of this.queue) {
      position += chance;
      if (position < 1) waiting.push(cohort);
      else {
        chosen.push(cohort);
        position -= 1;
      }
    }
    const newcomers = Math.floor(position + chance * this.unseen);
    for (let made = 0; made < newcomers; made++) chosen.push(create());
    this.unseen -= newcomers;

    const offset = this.uniform();
    for (const [place, cohort] of chosen.entries()) visit(cohort, positiveCount(mean, (offset + place * GOLDEN) % 1));
    this.queue = waiting.concat(chosen);
  }
}
