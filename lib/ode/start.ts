// A multistep method's start at its highest order. Working up from order 1 would take about 70 steps, and this takes
// 16 evaluations of the flow.
import { maxAbs, tabulate } from "../arrays.js";
import { type Differences, MAX_ORDER } from "./differences.js";
import type { Course, OdeSystem } from "./system.js";
import type { Vector, Workspace } from "./workspace.js";

/** A step of x e-folds errs by about x⁶ of its motion. The first is this share of the one that the tolerance allows. */
const CAUTION = 0.7;
/** It is no shorter than this fraction of the time, so that the time can resolve it. */
const SHORTEST = 1e-12;
/** The nodes are this many steps apart. A step that ended on one could not show the polynomial's error. */
const SPACING = 0.7;
/**
 * A flow that sets in from rest tells nothing of its pace at the start. If a node moves this many times as fast as the
 * step allows, the start begins again with a step that is shorter by the same factor.
 */
const SURPRISE = 4;

/** The vectors that a start takes from its workspace. */
export const START_VECTORS = MAX_ORDER + 1;

/**
 * Sets the `history` to about the solution's Taylor polynomial, and returns its step. Each round of Picard's iteration
 * takes one more node ahead, and gains an order. `fastest` is the fastest rate.
 */
export function startHistory(
  history: Differences,
  { flow }: OdeSystem,
  { y, time, end, tolerance }: Course,
  space: Workspace,
  scale: Vector,
  fastest: number,
): number {
  const [state, ...slopes] = tabulate(START_VECTORS, () => space.vector());
  flow(y, slopes[0].values, time);
  const paceOf = ({ at }: Vector): number => space.functions.largestRatio(space.line, at, scale.at);
  const folds = CAUTION * tolerance.relative ** (1 / MAX_ORDER);
  let h = Math.min(Math.max(folds / Math.max(fastest, paceOf(slopes[0])), SHORTEST * time), (end - time) / MAX_ORDER);
  let isTooLong = false;
  const reaches = (node: number): boolean => {
    history.evaluate(-node, state);
    flow(state.values, slopes[node].values, time + node * SPACING * h);
    if (!Number.isFinite(maxAbs(slopes[node].values))) return false;
    isTooLong = h * paceOf(slopes[node]) > SURPRISE * folds && h / SURPRISE > SHORTEST * time;
    return !isTooLong;
  };
  // With a negative step, the nodes ahead are the history's past. One outside the flow's domain leaves a lower order.
  for (let nodes = 1; nodes <= MAX_ORDER; nodes++) {
    if (tabulate(nodes - 1, (node) => node + 1).every(reaches)) history.fit(slopes.slice(0, nodes), -SPACING * h);
    else if (isTooLong) [h, nodes, isTooLong] = [h / SURPRISE, 0, false];
    else break;
  }
  history.rescale(-1 / SPACING);
  return h;
}
