import { lastOf, tabulate } from "../../lib/arrays.js";
import { integrate } from "../../lib/ode/integrate.js";
import { Stalled, type Step } from "../../lib/ode/system.js";
import type { UniformModel } from "../model/start.js";
import { holdsNorms } from "../rule/rule.js";
import type { Anchor } from "./anchor.js";
import { floorsOf, symmetricChart } from "./symmetric-chart.js";

/** A line ends beyond this many times the size of its start, or at a step this short once it is this specialized. */
const END = { size: 20, step: 1e-6, specialization: 0.1 };
/** A step is drawn in pieces of this length, and in at most this many. */
const PIECES = { length: 0.04, most: 30 };

/** A place in the plane of R − S and R + (K − 1)S. */
export interface Place {
  specialization: number;
  alignment: number;
}

const ACROSS = 10;
const MOST_STEPS = 120;
const SKETCH = { relative: 0.03, floor: 1e-4 };

/** Site-symmetric trajectories from a row of unaligned starts and a row of strongly aligned ones, projected on a plane. K = M > 1. */
export function streamlines(model: UniformModel, anchor: Anchor): Place[][] {
  const { K, T } = model;
  return tabulate(2 * ACROSS, (line) => {
    const isAbove = line >= ACROSS;
    const Q = holdsNorms(model) ? anchor.Q : (isAbove ? 2.5 : 1.5) * T.diagonal;
    const even = (2 * (line % ACROSS) + 1) / ACROSS - 1;
    // The lines crowd toward R = S, so that some pass close to the plateau.
    const lean = even * (0.1 + Math.abs(even));
    const Delta = lean * Math.sqrt(Math.min(Q, 1.5 * T.diagonal) * (T.diagonal - T.offDiagonal));
    const S = ((isAbove ? 0.99 * Math.sqrt(Q * (T.diagonal + (K - 1) * T.offDiagonal)) : 0) - Delta) / K;
    const start = { ...anchor, R: S + Delta, S, Q, C: 0 };
    const chart = symmetricChart(model, start, floorsOf(start));
    const placeOf = (y: Float64Array): Place => {
      const { R, S } = chart.decode(y);
      return { specialization: R - S, alignment: R + (K - 1) * S };
    };
    const path = [placeOf(chart.encode(start))];
    const farthest = END.size * Math.sqrt(Q * (T.diagonal + K * Math.abs(T.offDiagonal)));
    let steps = 0;
    const observe = (step: Step): boolean => {
      const [last, next] = [lastOf(path), placeOf(step.y)];
      const gap = Math.hypot(next.specialization - last.specialization, next.alignment - last.alignment);
      if (!(Math.hypot(next.specialization, next.alignment) < farthest)) return false;
      const pieces = Math.min(PIECES.most, Math.ceil(gap / PIECES.length));
      for (let i = 1; i <= pieces; i++) path.push(placeOf(step.at(step.from + ((step.to - step.from) * i) / pieces)));
      return ++steps < MOST_STEPS && (gap > END.step || Math.abs(next.specialization) < END.specialization);
    };
    try {
      integrate(chart.system, { time: 0, y: chart.encode(start), end: 1e30, tolerance: SKETCH, observe });
    } catch (error) {
      if (!(error instanceof Stalled)) throw error;
    }
    return path;
  });
}
