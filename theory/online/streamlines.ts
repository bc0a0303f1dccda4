import { tabulate } from "../../lib/arrays.js";
import { integrate } from "../../lib/ode/integrate.js";
import { Stalled, type Step } from "../../lib/ode/system.js";
import type { UniformModel } from "../model/start.js";
import type { Anchor } from "./anchor.js";
import { floorsOf, symmetricChart } from "./symmetric-chart.js";

/** A place in the plane of R − S and R + (K − 1)S. */
export interface Place {
  specialization: number;
  alignment: number;
}

const LINES = 20;
const MOST_STEPS = 120;
const SKETCH = { relative: 0.03, floor: 1e-4 };

/** Site-symmetric trajectories from a ring of starts around the origin, projected on a plane. K = M > 1. */
export function streamlines(model: UniformModel, anchor: Anchor): Place[][] {
  const { K, T } = model;
  const Q = model.spherical ? anchor.Q : 1.2 * T.diagonal;
  return tabulate(LINES, (line) => {
    // The starts lie on the edge of a square, since each of the two coordinates has its own bound.
    const [cosine, sine] = [Math.cos, Math.sin].map((f) => f((2 * Math.PI * (line + 0.5)) / LINES));
    const reach = 0.99 / Math.max(Math.abs(cosine), Math.abs(sine));
    const Delta = reach * cosine * Math.abs(reach * cosine) * Math.sqrt(Q * (T.diagonal - T.offDiagonal));
    const S = (reach * sine * Math.sqrt(Q * (T.diagonal + (K - 1) * T.offDiagonal)) - Delta) / K;
    const start = { R: S + Delta, S, Q, C: 0, v: anchor.v };
    const chart = symmetricChart(model, start, floorsOf(start));
    const placeOf = (y: Float64Array): Place => {
      const { R, S } = chart.decode(y);
      return { specialization: R - S, alignment: R + (K - 1) * S };
    };
    const path = [placeOf(chart.encode(start))];
    let steps = 0;
    const observe = (step: Step): boolean => {
      const [last, next] = [path[path.length - 1], placeOf(step.y)];
      const gap = Math.hypot(next.specialization - last.specialization, next.alignment - last.alignment);
      if (
        !(
          Math.hypot(next.specialization, next.alignment) <
          20 * Math.sqrt(Q * (T.diagonal + K * Math.abs(T.offDiagonal)))
        )
      )
        return false;
      const pieces = Math.min(30, Math.ceil(gap / 0.04));
      for (let i = 1; i <= pieces; i++) path.push(placeOf(step.at(step.from + ((step.to - step.from) * i) / pieces)));
      return ++steps < MOST_STEPS && (gap > 1e-4 || Math.abs(next.specialization) < 0.1);
    };
    try {
      integrate(chart.system, { time: 0, y: chart.encode(start), end: 1e30, tolerance: SKETCH, observe });
    } catch (error) {
      if (!(error instanceof Stalled)) throw error;
    }
    return path;
  });
}
