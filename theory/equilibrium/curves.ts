import { highest, linspace, lowest } from "../../lib/arrays.js";
import type { Branch, Diagram, Label } from "./branches.js";
import { logarithmicStart, rangeEnd } from "./range.js";

/** The branches on a range of α, as lines that meet at the folds and transitions whatever α was asked for. */
export interface Curves<State> {
  from: number;
  to: number;
  /** Whether the points are spread over ln α. */
  logarithmic: boolean;
  lines: (Omit<Branch<State>, "at" | "start"> & { points: (State & Pick<Label, "alpha" | "unstableModes">)[] })[];
}

/** Up to this many given values of α are single states, and the curves around them also show the transitions. */
export const FEW_ALPHAS = 25;
/** A line has this many points at least, and up to `most` if it spans the range. That looks smooth in a panel. */
const POINTS = { least: 8, most: 40 };
/** A range whose ends differ by a larger factor is spread over ln α. The automatic range stays below it. */
const WIDE = 300;
const AUTOMATIC_RATIO = 200;
/** Around single states the range leaves room to the right of the last, and starts well before the transitions. */
const ROOM = { after: 1.1, before: 20 };

/** Samples each branch most densely at its ends, where a fold makes it a square root. */
export function curvesOn<State>(
  { branches }: Diagram<State>,
  from: number,
  to: number,
  logarithmic = to > WIDE * from,
): Curves<State> {
  const width = (low: number, high: number): number => (logarithmic ? Math.log(high / low) : high - low);
  const lines = branches.flatMap(({ branch, stability, at, ...range }) => {
    const [low, high] = [Math.max(from, range.from), Math.min(to, range.to)];
    if (low >= high) return [];
    const count = POINTS.least + Math.round(((POINTS.most - POINTS.least) * width(low, high)) / width(from, to));
    const points = linspace(0, Math.PI / 2, count).map((angle, i) => {
      const share = Math.sin(angle) ** 2;
      const inside = logarithmic ? low * (high / low) ** share : low + (high - low) * share;
      const alpha = i === count - 1 ? high : inside;
      return Object.assign({ alpha }, at(alpha));
    });
    return { branch, stability, from: low, to: high, points };
  });
  return { from, to, logarithmic, lines };
}

/** The curves that go with the given values of α, if any. */
export function curvesFor<State>(diagram: Diagram<State>, alphas: readonly number[]): Curves<State> {
  const end = rangeEnd(diagram.transitions);
  const start = logarithmicStart(diagram.transitions);
  if (!alphas.length)
    return start ? curvesOn(diagram, start, end, true) : curvesOn(diagram, end / AUTOMATIC_RATIO, end);
  const [first, last] = [lowest(alphas), highest(alphas)];
  if (alphas.length > FEW_ALPHAS && first < last) return curvesOn(diagram, first, last);
  const to = Math.max(end, ROOM.after * last);
  if (start) return curvesOn(diagram, Math.min(first, start), to, true);
  return curvesOn(diagram, Math.min(first, end / ROOM.before, to / AUTOMATIC_RATIO), to);
}

/** A first-order window gets a close-up if it is too narrow to show in the whole range, and wide enough to label an axis. */
const CLOSE_UP = { least: 1e-5, most: 0.1 };

/** The curves around a narrow first-order transition. */
export function closeUpOf<State>(diagram: Diagram<State>): Curves<State> | null {
  const [transition] = diagram.transitions;
  if (!transition?.alphaD) return null;
  const { alphaS, alphaD } = transition;
  const width = alphaD - alphaS;
  const narrow = width > CLOSE_UP.least * alphaS && width < CLOSE_UP.most * alphaS;
  return narrow ? curvesOn(diagram, alphaS - width / 2, alphaD + width / 2) : null;
}
