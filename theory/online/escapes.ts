// An escape from a saddle magnifies the errors that were made before it. The solver's tolerance allows for a short one.
// This finds the others, from how a curve moves. It only raises a suspicion, which `confirm.ts` then tests.
import { highest, lastOf, lowest, maxAbs } from "../../lib/arrays.js";
import { cholesky } from "../../lib/cholesky.js";
import type { Model } from "../model/model.js";
import { type Overlaps, teacherFirstCovariance } from "../model/overlaps.js";
import { effectiveEta } from "../model/parts.js";
import { moves } from "../rule/rule.js";
import type { CurvePoint } from "./curve-point.js";
import type { Trajectory } from "./follow.js";
import { isShort } from "./resting-point.js";
import type { Track } from "./samples.js";

/** What a solution tells of how its curve moves. */
export interface Course {
  track: Track;
  /** Some of the track's points, at which solutions are compared. */
  probes: CurvePoint[];
  /** That of the last stage. */
  trajectory: Trajectory;
}

/**
 * The e-folds of escape that the tolerance allows for. A later one meets the errors of all before it, and one that a drift
 * still hides began further back than it seems.
 */
const ALLOWED_GROWTH = { first: 5.5, later: 1.7, hidden: 2.5 };
/** The e-folds to which a hidden escape is measured. */
const GROWTH_TOLERANCE = 0.05;
/** The flow's rates stay about the same along this much of the path. */
const NEIGHBOURHOOD = 0.3;
/** An escape begins when the speed has risen by this factor, and is over when it has fallen by it. */
const RISE = 1.5;
/** Random students at N = 1000 differ by about this much. */
const USUAL_ASYMMETRY = 0.1;
/** Below this asymmetry, errors are those of the tolerance's floor, and no longer shrink with it. */
const LEAST_ASYMMETRY = 1e-5;
/** A curve that has spent fewer steps in its last neighbourhood has not resolved a long escape there. */
const LINGERING_STEPS = 30;
/** Students are nearly dependent if one has less than this share of its norm outside the span of the vectors before it. */
const THIN = 0.01;

/** Whether the students are nearly dependent, and the η² term does not soon part them. Their parting is an escape that may never show. */
function isThin(model: Model, start: Overlaps): boolean {
  const least = THIN - (model.order === "full" ? effectiveEta(model) / model.batch : 0);
  if (least <= 0) return false;
  const factor = cholesky(teacherFirstCovariance(model, start));
  return !factor || start.Q.some((row, i) => factor[model.M + i][model.M + i] ** 2 < least * row[i]);
}

/** The largest difference between like numbers of a start. Overlaps count relative to the students' lengths. */
function asymmetryOf({ Q, R, v, bias = [0] }: Overlaps): number {
  const norms = Q.map((row, i) => row[i]);
  const spread = (values: number[]): number => highest(values) - lowest(values);
  const inQ = Math.max(spread(norms), spread(Q.flatMap((row, i) => row.slice(0, i))));
  const inLists = Math.max(spread(v) / maxAbs(v) || 0, spread(bias));
  return Math.max(inQ / highest(norms), spread(R.flat()) / Math.sqrt(highest(norms)), inLists);
}

/** The e-folds of each escape that shows in the curve's speed: its rate, times the time spent in that neighbourhood. */
function visibleGrowths(track: Track): number[] {
  const middles: number[] = [];
  const speeds: number[] = [];
  const lengths: number[] = [];
  let [from] = track;
  for (const to of track) {
    if (to.path === from.path) continue;
    middles.push((from.time + to.time) / 2);
    speeds.push((to.path - from.path) / (to.time - from.time));
    lengths.push(to.path);
    from = to;
  }
  const growths: number[] = [];
  let [entry, extreme, isRising] = [0, speeds[0], false];
  for (let i = 1; i < speeds.length; i++) {
    if (isRising ? RISE * speeds[i] < extreme : speeds[i] > RISE * extreme) {
      isRising = !isRising;
      if (isRising) growths.push(0);
    }
    extreme = isRising ? Math.max(extreme, speeds[i]) : Math.min(extreme, speeds[i]);
    if (!isRising) continue;
    while (lengths[i] - lengths[entry] > NEIGHBOURHOOD) entry++;
    let slower = i - 1;
    while (slower >= entry && RISE * speeds[slower] > speeds[i]) slower--;
    if (slower < entry) continue;
    const rate = Math.log(speeds[i] / speeds[slower]) / (middles[i] - middles[slower]);
    growths[growths.length - 1] = Math.max(lastOf(growths), rate * (middles[i] - middles[entry]));
  }
  return growths;
}

/** The e-folds by which the fastest mode at a state grows during a stay. */
function growthDuring(model: Model, stay: number, state: CurvePoint, { growthAt }: Trajectory): number {
  // Only the error e bends the landscape downward, so a rate of growth is at most of the order of η v √ε_g,
  // or of √(η η_v ε_g) where small output weights and overlaps drive each other.
  const eta = effectiveEta(model);
  const fastest = (eta * maxAbs(state.v as number[]) + Math.sqrt(eta * model.etaOutput)) * Math.sqrt(state.epsilon);
  return stay * fastest < GROWTH_TOLERANCE ? 0 : stay * growthAt(state, GROWTH_TOLERANCE / stay);
}

/** The e-folds of an escape that is under way at the end, where a slow drift can still hide it. */
function finalGrowth(model: Model, { track, probes, trajectory }: Course): number {
  const last = lastOf(track);
  const entry = track.find(({ path }) => last.path - path <= NEIGHBOURHOOD) ?? last;
  if (last.steps - entry.steps < LINGERING_STEPS) return 0;
  return growthDuring(model, last.time - entry.time, lastOf(probes), trajectory);
}

/** The e-folds of the longest escape in mid-curve. Biases or output weights that move can hide all of it. */
function coveredGrowth(model: Model, { track, probes, trajectory }: Course): number {
  if (!moves(model, "bias") && !moves(model, "v")) return 0;
  let [growth, most] = [0, 0];
  let [from] = track;
  for (const to of track) {
    if (to.path - from.path <= NEIGHBOURHOOD) continue;
    const middle = probes.find(({ time }) => 2 * time >= from.time + to.time) ?? lastOf(probes);
    growth = Math.max(0, growth + growthDuring(model, to.time - from.time, middle, trajectory));
    most = Math.max(most, growth);
    from = to;
  }
  return most;
}

/** Whether a curve from `start` may have magnified its errors beyond what the tolerance allows for. */
export function mayMagnifyErrors(model: Model, start: Overlaps, course: Course): boolean {
  const { track, trajectory } = course;
  const { frame, isMagnified } = trajectory.position;
  // The steps follow only the largest part of a slight asymmetry. Short students grow into nearly identical ones.
  if ((frame.magnified && !isMagnified) || isShort(start) || isThin(model, start)) return true;
  // Errors treat alike students alike, so until the first escape they are in proportion to the start's asymmetry.
  // A start without any escapes by another mode.
  const asymmetry = Math.max(asymmetryOf(start) || USUAL_ASYMMETRY, LEAST_ASYMMETRY);
  const isTooLong = (excess: number, earlierEscapes: number): boolean =>
    excess > 0 && (earlierEscapes > 0 || Math.exp(excess) * asymmetry > USUAL_ASYMMETRY);
  const growths = visibleGrowths(track);
  return (
    growths.some((growth, earlier) => isTooLong(growth - ALLOWED_GROWTH[earlier ? "later" : "first"], earlier)) ||
    isTooLong(finalGrowth(model, course) - ALLOWED_GROWTH.hidden, growths.length) ||
    isTooLong(coveredGrowth(model, course) - ALLOWED_GROWTH.first, 0)
  );
}
