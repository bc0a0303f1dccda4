import { ComputationError } from "../../lib/errors.js";
import { formatNumber } from "../../lib/format.js";
import { findRoot } from "../../lib/roots.js";
import type { Stretch } from "./path.js";

/** The new minimum appears at α_s and becomes global at α_c; the old one loses its stability at α_d, if ever. */
export interface Transition {
  /** `unresolved` where a quadrature's error could hide or feign a first-order window. */
  order: "first" | "continuous" | "unresolved";
  alphaS: number;
  alphaC: number;
  alphaD: number | null;
  /** Where the transitions come from a search: the branch of the new minimum, and its groups at α_c. */
  into?: string;
}

type Phase = Stretch<{ freeEnergy: number }>;

/** The relative width to which α_c is narrowed: the rounding of the free energies leaves no more digits. */
const TOLERANCE = 1e-14;

/** Free energies that differ by a smaller share may do so by rounding, also in a numerical kernel. */
const RESOLUTION = 1e-11;

const withoutSymmetry = (alpha: number): ComputationError =>
  new ComputationError(
    `Near α = ${formatNumber(alpha)} no site-symmetric state is the global minimum. The units then differ from one another, which this theory does not cover.`,
  );

/** The α at which `next` falls below `current`, or ∞. `adjacent` phases are joined by one barrier. */
function crossing(current: Phase, next: Phase, adjacent: boolean): number {
  const low = Math.max(current.from, next.from);
  const high = Math.min(current.to, next.to);
  if (low > high) return Number.POSITIVE_INFINITY;
  const excess = next.area ?? ((alpha: number): number => next.at(alpha).freeEnergy - current.at(alpha).freeEnergy);
  if (excess(low) <= 0) return low;
  let upper = Math.min(2 * low, high);
  while (excess(upper) > 0) {
    if (upper === high) return adjacent && high === current.to ? high : Number.POSITIVE_INFINITY;
    upper = Math.min(2 * upper, high);
  }
  return findRoot(excess, low, upper, TOLERANCE * low);
}

/** Follows the global minimum through `phases`, the stable branches in order of R − S. */
export function transitionsOf<Each extends Phase>(phases: Each[]): { transitions: Transition[]; winners: Each[] } {
  const transitions: Transition[] = [];
  const winners = [phases[0]];
  for (let i = 0; i < phases.length - 1; ) {
    const current = phases[i];
    const crossings = phases.slice(i + 1).map((next, j) => crossing(current, next, j === 0));
    const alphaC = Math.min(...crossings);
    if (!Number.isFinite(alphaC)) {
      throw withoutSymmetry(current.to);
    }
    i += 1 + crossings.indexOf(alphaC);
    const next = phases[i];
    // A phase that starts at a fold beside R = S is a jump away, even if rounding has closed the window.
    const joined = next.from === current.to && (next.start === 0 || current !== phases[0]);
    const alphaD = Number.isFinite(current.to) ? current.to : null;
    transitions.push({ order: joined ? "continuous" : "first", alphaS: next.from, alphaC, alphaD });
    winners.push(next);
  }
  return { transitions, winners };
}

/** Refuses a diagram in which a saddle lies below the lowest minimum, since a state without site symmetry is lower still. */
export function checkAbove(saddle: Phase, transitions: readonly Transition[], winners: readonly Phase[]): void {
  for (const alpha of [saddle.from, saddle.to].filter(Number.isFinite)) {
    const { freeEnergy } = winners[transitions.filter(({ alphaC }) => alphaC < alpha).length].at(alpha);
    if (saddle.at(alpha).freeEnergy < freeEnergy - RESOLUTION * Math.abs(freeEnergy)) throw withoutSymmetry(alpha);
  }
}
