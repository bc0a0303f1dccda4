import type { Overlaps, SymmetricOverlaps } from "../model/overlaps.js";

export type CurvePoint = { time: number; epsilon: number } & (Overlaps | SymmetricOverlaps);

/** Spelt out, since a spread would cost a tenth of a short curve's time. */
export function curvePoint(time: number, state: Overlaps | SymmetricOverlaps, epsilon: number): CurvePoint {
  const point: CurvePoint =
    "S" in state
      ? { time, R: state.R, S: state.S, Q: state.Q, C: state.C, v: state.v, epsilon }
      : { time, Q: state.Q, R: state.R, v: state.v, epsilon };
  if (state.bias !== undefined) point.bias = state.bias;
  if (state.weighted) point.weighted = state.weighted;
  if (state.parts) point.parts = state.parts;
  return point;
}

/** Below this, ε_g is rounding. */
export const LEAST_ERROR = 1e-11;

/** How far ln ε_g has moved. */
export const errorChange = (from: { epsilon: number }, to: { epsilon: number }): number =>
  Math.abs(Math.log((to.epsilon + LEAST_ERROR) / (from.epsilon + LEAST_ERROR)));
