/** Limits on a worksheet. Work is counted, not timed, so that a verdict is the same on every machine. */
export const CHECK_LIMITS = {
  characters: 200_000,
  /** Of a file. UTF-8 takes at most four for a character. */
  bytes: 800_000,
  lines: 2000,
  /** Operations in a formula, and their nesting, once its definitions are written out. */
  size: 100_000,
  depth: 1200,
  termsInSum: 1000,
  /** In products of 60-digit numbers. A million take about a second. */
  workPerLine: 4_000_000,
  workPerWorksheet: 100_000_000,
};

/** A line that needs more than its share. The message completes "this line …". */
export class LimitReached extends Error {}

let [leftForLine, leftForWorksheet] = [0, 0];

export function startWorksheet(): void {
  leftForWorksheet = CHECK_LIMITS.workPerWorksheet;
  startLine();
}

export function startLine(): void {
  leftForLine = CHECK_LIMITS.workPerLine;
}

export function spend(work: number): void {
  leftForLine -= work;
  leftForWorksheet -= work;
  if (leftForLine < 0) throw new LimitReached("takes more than the limit on work for one line");
  if (leftForWorksheet < 0) throw new LimitReached("comes after the limit on work for one worksheet");
}

/** A test of whether more than `work` has been done since this call. */
export function allowance(work: number): () => boolean {
  const floor = leftForLine - work;
  return () => leftForLine < floor;
}
