// The report's question, answered from the theory: from which α does each network leave its plateau in the time given?
import { quantile } from "../../lib/statistics.js";
import { labelOf, STARTS } from "./settings.js";
import { type AtAlpha, type Study, valuesIn } from "./study.js";
import { crossing, endOf, levelOf } from "./theory-curves.js";

export interface Onset {
  network: string;
  time: number;
  /** R − S at the start, in the report and in the theory alike, and the size N^(−1/2) of the noise in the report's runs. */
  asymmetry: number;
  noise: number;
  /** Half of the plateau's ε_g. */
  level: number;
  /** The α at which the theory ends at that level, and the two between which it was interpolated. */
  alpha: number | null;
  from: number | null;
  to: number | null;
  /** The same for the median of our runs at the report's N. */
  simulated: number | null;
}

/** Where the errors fall below `level`, with their logarithm taken as straight in α. */
function interpolated<Item extends { alpha: number }>(
  items: Item[],
  error: (item: Item) => number,
  level: number,
): Pick<Onset, "alpha" | "from" | "to"> {
  const pair = crossing(items, error, level);
  if (!pair) return { alpha: null, from: null, to: null };
  const [[from, to], [above, below]] = [pair.map(({ alpha }) => alpha), pair.map(error)];
  return { alpha: from + ((to - from) * Math.log(above / level)) / Math.log(above / below), from, to };
}

export function onsetOf({ setting, alphas, fixedSet }: Study): Onset {
  const { R, S } = STARTS[setting.branch];
  const level = levelOf(setting);
  const median = ({ final }: AtAlpha): number => quantile(valuesIn(final, "epsilon"), 0.5);
  return {
    ...{ network: labelOf(setting), time: setting.time, asymmetry: R - S, noise: setting.N ** -0.5, level },
    ...interpolated(fixedSet, (curve) => endOf(curve).epsilon, level),
    simulated: interpolated(alphas, median, level).alpha,
  };
}
