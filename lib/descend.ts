import { clamp, dot, maxAbs } from "./arrays.js";

/** A point of a cost function. Its derivatives are computed only if they are asked for. */
export interface Probe {
  x: number[];
  /** Infinite outside the domain. */
  cost: number;
  /** The gradient, and a positive guess at the Hessian's diagonal. */
  derivatives(): { gradient: number[]; curvature: number[] };
  /** Whether the minimum is known to be near enough. */
  isNear?(): boolean;
}

/** No variable moves by more than this in one step. */
const LONGEST = 1;
/** A step must gain this share of what its slope promises. Otherwise it shrinks to the minimum of a parabola, at most `TRIES` times. */
const SUFFICIENT = 0.01;
const SHRINKAGE = { least: 0.15, most: 0.5 };
const TRIES = 6;

interface Secant {
  step: number[];
  change: number[];
}

const along = (x: number[], factor: number, direction: number[]): number[] =>
  x.map((value, i) => value + factor * direction[i]);

/** H⁻¹ g, where H is the diagonal `curvature` after a BFGS update by each secant. */
function solveBfgs(secants: Secant[], curvature: number[], g: number[]): number[] {
  const latest = secants.at(-1);
  if (!latest) return g.map((value, i) => value / curvature[i]);
  const { step, change } = latest;
  const share = dot(step, g) / dot(step, change);
  const inner = solveBfgs(secants.slice(0, -1), curvature, along(g, -share, change));
  return along(inner, share - dot(change, inner) / dot(step, change), step);
}

/** Descends by the BFGS method until two steps in a row gain less than `tolerance`, or no step gains anything. */
export function descend<Point extends Probe>(
  probe: (x: number[], from: Point) => Point,
  start: Point,
  tolerance: number,
  mostSteps: number,
): Point {
  let [point, secants, smallGains] = [start, [] as Secant[], 0];
  for (let steps = 0; steps < mostSteps && smallGains < 2; steps++) {
    const { gradient, curvature } = point.derivatives();
    if (maxAbs(gradient) === 0 || point.isNear?.()) break;
    const uphill = solveBfgs(secants, curvature, gradient);
    let next: Point | undefined;
    for (let tries = 0, length = Math.min(1, LONGEST / maxAbs(uphill)); tries < TRIES && !next; tries++) {
      const trial = probe(along(point.x, -length, uphill), point);
      if (trial.cost < point.cost - SUFFICIENT * length * dot(gradient, uphill)) next = trial;
      const promise = length * dot(gradient, uphill);
      length *= clamp(promise / (2 * (trial.cost - point.cost + promise)), SHRINKAGE.least, SHRINKAGE.most);
    }
    if (!next && !secants.length) break;
    if (!next) {
      secants = [];
      continue;
    }
    const secant = { step: along(next.x, -1, point.x), change: along(next.derivatives().gradient, -1, gradient) };
    if (dot(secant.step, secant.change) > 0) secants.push(secant);
    smallGains = point.cost - next.cost < tolerance ? smallGains + 1 : 0;
    point = next;
  }
  return point;
}
