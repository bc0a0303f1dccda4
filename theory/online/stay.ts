import { findRoot } from "../../lib/roots.js";

/** A curve is on the plateau while ε_g is within this fraction of ε_pl. */
export const PLATEAU_BAND = 0.1;

/** When a curve came within 10% of ε_pl, and when it then fell more than 10% below it. Null where it never did. */
export interface Stay {
  entry: number | null;
  exit: number | null;
  length: number | null;
}

/** Times the longest stay, since a curve may first overshoot. Show it a curve piece by piece, as a function that gives ε_g between two times. */
export function createStayTimer(
  level: number,
  initialError: number,
): { stay: Stay; see(from: number, to: number, errorAt: (time: number) => number): void } {
  const [low, high] = [level * (1 - PLATEAU_BAND), level * (1 + PLATEAU_BAND)];
  const stay: Stay = { entry: initialError >= low && initialError <= high ? 0 : null, exit: null, length: null };
  let [entry, longest] = [stay.entry, 0];
  let previous = initialError;
  const see = (from: number, to: number, errorAt: (time: number) => number): void => {
    if (stay.exit !== null && previous < low / 100) return;
    const [before, now] = [previous, errorAt(to)];
    const crossing = (edge: number): number =>
      findRoot((time) => (time === from ? before : errorAt(time)) - edge, from, to, 1e-9 * to);
    if (entry === null && before > high && now <= high) entry = crossing(high);
    if (entry === null && before < low && now >= low) entry = crossing(low);
    if (entry !== null && now <= high) {
      const exit = now < low ? crossing(low) : null;
      if ((exit ?? to) - entry >= longest) {
        longest = (exit ?? to) - entry;
        Object.assign(stay, { entry, exit, length: exit && longest });
      }
      if (exit !== null) entry = null;
    }
    previous = now;
  };
  return { stay, see };
}
