/** The work done so far. It is counted, not timed, so that every run takes the same steps. */
export interface Meter {
  work: number;
}

/**
 * What each operation costs, from timings of the on-line ODEs. The unit is an evaluation of a plain flow, which takes
 * about as long as 30 multiplications for each of the n variables.
 */
export const WORK = {
  plainFlow: 1,
  /** A flow that has a cheap version. The true factor is from 2 to thousands, but from here on it decides alone. */
  costlyFlow: 10,
  /** odex's own share of each evaluation. */
  extrapolation: 1,
  /** The differences, the norms and the observer of one implicit step. */
  stiffStep: 4,
  factorization: (n: number): number => (n * n) / 90,
  substitution: (n: number): number => n / 30,
  /** The factor on those two for each of many parts of n variables, whose coupling is solved for too. */
  coupling: 2,
  orthogonalization: (products: number): number => (products * products) / 30,
};
