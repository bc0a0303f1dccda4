// The first time at which ε_g crosses a level, from the side on which it starts.
import { clamp, tabulate } from "../../lib/arrays.js";
import { normalQuantile } from "../../lib/halton.js";
import type { GaussianStretch } from "./gaussian.js";

export const SHARES = { low: 0.1, median: 0.5, high: 0.9 };
/** The Gaussian stretch gives this many times, at evenly spaced quantiles. */
const QUANTILES = 1000;

export interface CrossingWatch {
  see(time: number, epsilon: number): void;
  /** Infinity until it has crossed. */
  time: number;
}

/** Watches one curve, which is taken as straight in ln ε_g between its points. `side` is 1 if it starts above the level. */
export function watchCrossing(level: number, side: number): CrossingWatch {
  let [lastTime, lastHeight] = [Number.NaN, Number.NaN];
  const watch: CrossingWatch = {
    time: Number.POSITIVE_INFINITY,
    see(time, epsilon) {
      if (watch.time < time) return;
      const height = side * Math.log(Math.max(epsilon, Number.MIN_VALUE) / level);
      if (height <= 0) watch.time = lastHeight > 0 ? time + ((time - lastTime) * height) / (lastHeight - height) : time;
      lastTime = time;
      lastHeight = height;
    },
  };
  return watch;
}

/** While runs are Gaussian, a share p of them has crossed when the curve of their p-quantile does. */
function gaussianCrossings(errors: GaussianStretch["errors"], level: number, side: number, count: number): number[] {
  return tabulate(count, (rank) => {
    const z = side * normalQuantile((rank + 0.5) / count);
    const watch = watchCrossing(level, side);
    for (const { time, epsilon, epsilonStd } of errors) watch.see(time, epsilon + z * epsilonStd);
    return watch.time;
  });
}

/** Equally likely crossing times in order, from the Gaussian stretch up to the time `until`, and then from those of paths. */
export function crossingTimes(
  { errors }: Pick<GaussianStretch, "errors">,
  until: number,
  ofPaths: readonly number[],
  level: number,
  side: number,
): number[] {
  const early = gaussianCrossings(errors, level, side, ofPaths.length || QUANTILES);
  const late = ofPaths.toSorted((a, b) => a - b || 0);
  return early.map((time, rank) => (time <= until ? time : (late[rank] ?? time)));
}

/** The 10%, 50% and 90% quantiles of a time. */
export type TimeRange = Record<keyof typeof SHARES, number | null>;

/** The quantiles of equally likely times in order. One that lies among the infinite times is null. */
export function rangeOf(times: readonly number[]): TimeRange {
  const at = (share: number): number | null => {
    const place = share * times.length - 1 / 2;
    const [below, above] = [Math.floor(place), Math.ceil(place)].map((rank) => times[clamp(rank, 0, times.length - 1)]);
    return Number.isFinite(above) ? below + (above - below) * (place - Math.floor(place)) : null;
  };
  return { low: at(SHARES.low), median: at(SHARES.median), high: at(SHARES.high) };
}
