import type { Row } from "../../lib/table.js";
import type { Overlaps, SymmetricOverlaps } from "../model/overlaps.js";
import type { DynamicsResult } from "./dynamics.js";
import type { FixedPointsResult } from "./fixed-points.js";
import type { PlateauResult, PlateauScan } from "./plateau.js";
import type { RatesResult } from "./rates.js";

/** A state as columns: R, S, Q, C, v, or R_1_1, R_1_2, … for matrices. */
export function overlapColumns(state: Overlaps | SymmetricOverlaps): Row {
  if ("S" in state) return { R: state.R, S: state.S, Q: state.Q, C: state.C, v: state.v };
  return Object.fromEntries([
    ...state.R.flatMap((row, i) => row.map((value, n) => [`R_${i + 1}_${n + 1}`, value])),
    ...state.Q.flatMap((row, i) => row.map((value, k) => [`Q_${i + 1}_${k + 1}`, value]).slice(i)),
    ...state.v.map((value, i) => [`v_${i + 1}`, value]),
  ]);
}

export function dynamicsRows({ points }: DynamicsResult): Row[] {
  return points.map((point) => ({ time: point.time, epsilon: point.epsilon, ...overlapColumns(point) }));
}

export function plateauRows(result: PlateauResult | PlateauScan): Row[] {
  if ("points" in result) return result.points.map((point) => ({ ...point }));
  const { K, M, eta = null } = result.experiment as Row;
  return [{ K, M, eta, ...overlapColumns(result), epsilon: result.epsilon, escapeRate: result.escapeRate }];
}

export function fixedPointsRows({ points, nearest }: FixedPointsResult): Row[] {
  return (points.length || !nearest ? points : [nearest]).map((point) => ({
    label: point.label,
    epsilon: point.epsilon,
    ...overlapColumns(point),
    stable: point.stable,
    largestEigenvalue: point.eigenvalues?.[0].real,
    ...(nearest && { nearest: point === nearest }),
  }));
}

export function learningRatesRows({ points, criticalEta, optimalEta }: RatesResult): Row[] {
  return points.map((point) => ({ ...point, criticalEta, optimalEta }));
}
