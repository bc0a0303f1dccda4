// How finely one solution is found.

/** Whether the examples' fields and forces are floats, and whether C and G are. That halves their time and memory. */
export type Floats = Record<"examples" | "weights", boolean>;

export interface Resolution {
  /** The step, as a fraction of the time of the fastest mode. */
  pace: number;
  /** The visits in a unit of time. Without its control, the sample has the noise of one simulation at this N. */
  N: number;
  /** The time from which only the share `LASTING` of the examples is followed, or ∞. */
  thinFrom: number;
  cohortSize: number;
  floats: Floats;
  /** The steps that are expected, and those that there is room for. */
  steps: number;
  mostSteps: number;
  /** The steps for which C and G have transposed copies, which make sparse products quick. */
  copiedSteps: number;
}

/** Late visits cost most, since they have the longest histories. Where the later points need fewer, this share goes on. */
export const LASTING = 1 / 4;

/** The shares of the examples that are followed up to each time. */
export function groupsOf({ thinFrom }: Resolution, end: number): { share: number; until: number }[] {
  if (thinFrom >= end) return [{ share: 1, until: end }];
  return [
    { share: LASTING, until: end },
    { share: 1 - LASTING, until: thinFrom },
  ];
}

/** How many of the steps have a visit to an example, on average. */
export const busySteps = (visits: number, steps: number): number => -steps * Math.expm1(-visits / steps);

/** The steps that a cohort gets room for, if it expects `visits` more. Few need more, and those are moved. */
export function visitsToStore(visits: number, steps: number): number {
  const busy = busySteps(visits, steps);
  return Math.round(1 + busy + 2 * Math.sqrt(busy));
}
