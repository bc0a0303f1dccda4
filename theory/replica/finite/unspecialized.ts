// The state with R = S at any α.

import { lastOf } from "../../../lib/arrays.js";
import { ComputationError } from "../../../lib/errors.js";
import { formatNumber } from "../../../lib/format.js";
import { findRoot } from "../../../lib/roots.js";
import { Curve, type Job, STEP } from "./curve.js";
import { coordinateOf, firstGuess } from "./equations.js";
import { UNKNOWNS } from "./node.js";
import { isBayesPoint, type Place, type Track } from "./saddle.js";

/** Nodes reach this far in c beyond a state, which then lies inside its polynomial. */
const BEYOND = 3 * STEP;
/** A replicon this little above 1 at α_d leaves a q − p that is within the errors. */
const MARGINAL = 1.003;
/** The glass is followed from this w = ln(q − p). */
const GLASS_START = -5.5;

export function lost(what: string, alpha: number): never {
  throw new ComputationError(
    `The ${what} solution of the replica equations is lost near α = ${formatNumber(alpha, 3)}. This happens at a large β·noise², and with an activation whose linear part is weak.`,
  );
}

export const trackOf = (curve: Curve): Track => ({
  at: (c, reading) => curve.at(c, reading),
  around: (c) => curve.around(c),
});

/** The curve with q = p as well, solved as far as it is asked for. */
export function plateauOf(job: Job): (alpha: number) => Curve {
  const curve = new Curve(job, "plateau");
  // Here the examples have begun to matter, and no units specialize yet.
  const start = 0.25 / (job.setting.K * Math.min(1, job.setting.beta));
  if (!curve.add(Math.log(start), firstGuess(job.setting, "plateau", start))) lost("unspecialized", start);
  return (alpha) => {
    for (const side of [1, -1] as const) {
      const isReached = curve.extend(side, (_, c) => (side * (Math.log(alpha) - c) > -BEYOND ? STEP : 0));
      if (!isReached) lost("unspecialized", Math.exp((side > 0 ? lastOf(curve.nodes) : curve.nodes[0]).c));
    }
    return curve;
  };
}

/**
 * Colder than the Bayes point, replicas can agree with one another before they agree with the teacher: q − p grows
 * while R = S, from where the plateau's replicon passes 1. The specialized path then leaves this glass at `junction`.
 */
export function unspecializedOf(
  job: Job,
  plateau: (alpha: number) => Curve,
  junction: number,
): (alpha: number) => Place {
  const onPlateau = (alpha: number): Place => ({
    track: trackOf(plateau(alpha)),
    x: Math.log(alpha),
    holdsAlpha: true,
  });
  const replicon = (c: number): number => plateau(Math.exp(c)).at(c).replicon;
  const isCold = job.setting.beta * job.setting.noise ** 2 > 1 && !isBayesPoint(job.setting);
  if (!isCold || !Number.isFinite(junction) || replicon(Math.log(junction)) < MARGINAL) return onPlateau;

  let below = Math.log(junction);
  while (replicon(below) > 1) below -= STEP;
  const onset = Math.exp(findRoot((c) => replicon(c) - 1, below, below + STEP));
  const glass = new Curve(job, "glass");
  const guess = plateau(onset).row(Math.log(onset)).slice(0, UNKNOWNS).with(0, Math.log(onset));
  if (!glass.add(coordinateOf(GLASS_START, onset), guess)) lost("unspecialized", onset);
  return (alpha) => {
    if (alpha <= Math.max(onset, glass.at(glass.nodes[0].c).alpha)) return onPlateau(alpha);
    if (!glass.extend(1, (end) => (end.alpha < alpha * Math.exp(BEYOND / 2) ? STEP : 0))) lost("unspecialized", alpha);
    const past = glass.nodes.findIndex(({ c }) => glass.at(c).alpha >= alpha);
    const x = findRoot((c) => glass.at(c).alpha - alpha, glass.nodes[past - 1].c, glass.nodes[past].c);
    return { track: trackOf(glass), x, holdsAlpha: false };
  };
}
