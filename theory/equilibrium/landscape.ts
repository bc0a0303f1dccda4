import { linspace } from "../../lib/arrays.js";
import { infiniteState } from "./infinite.js";
import type { Kernel } from "./kernel.js";
import { relax } from "./relax.js";
import type { SiteState } from "./state.js";

export type LandscapePoint = { Delta: number } & SiteState;

/** Wells within this range of |R − S| are too shallow to show on the whole range, and deep enough to outlast rounding. */
const SHALLOW = { least: 0.005, most: 0.1, margin: 1.4 };

/** The lowest site-symmetric free energy at `count` values of Δ = R − S, on a range that shows the `states` at one α. */
export function landscapePoints(
  kernel: Kernel,
  K: number,
  states: readonly (SiteState & { alpha: number })[],
  count: number,
): LandscapePoint[] {
  const [{ alpha }] = states;
  const reach = Math.max(...states.map(({ R, S }) => Math.abs(R - S)));
  const widest = reach > SHALLOW.least && reach < SHALLOW.most ? SHALLOW.margin * reach : 1 / Math.sqrt(1 - 1 / K);
  // The steps shorten toward the ends, where the minima go as α grows and the entropy is steep.
  const angles = linspace(-1, 1, count + 2).slice(1, -1);
  return angles.map((angle) => {
    const Delta = widest * Math.sin((Math.PI / 2) * angle);
    return { Delta, ...(Number.isFinite(K) ? relax(kernel, K, alpha, Delta) : infiniteState(kernel, alpha, Delta)) };
  });
}
