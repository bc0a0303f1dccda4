import type { Row } from "../lib/table.js";
import type { Draws } from "./draws.js";

/** A group of measurements. */
export type Suite = (draws: Draws) => Promise<Row[]>;

/** The seconds of the fastest warm call, out of at least three and as many as fit in `budget` seconds. */
export async function fastest(work: () => unknown, budget = 1): Promise<number> {
  await work();
  const end = performance.now() + 1000 * budget;
  let best = Number.POSITIVE_INFINITY;
  for (let calls = 0; calls < 3 || performance.now() < end; calls++) {
    const begin = performance.now();
    await work();
    best = Math.min(best, (performance.now() - begin) / 1000);
  }
  return best;
}
