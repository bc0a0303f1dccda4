import type { Row } from "../../lib/table.js";
import type { Overlaps, SymmetricOverlaps } from "../model/overlaps.js";

/** A state as columns: R, S, Q, C, v, or R_1_1, R_1_2, … for matrices. */
export function overlapColumns(state: Overlaps | SymmetricOverlaps): Row {
  if ("S" in state) return { R: state.R, S: state.S, Q: state.Q, C: state.C, v: state.v };
  return Object.fromEntries([
    ...state.R.flatMap((row, i) => row.map((value, n) => [`R_${i + 1}_${n + 1}`, value])),
    ...state.Q.flatMap((row, i) => row.map((value, k) => [`Q_${i + 1}_${k + 1}`, value]).slice(i)),
    ...state.v.map((value, i) => [`v_${i + 1}`, value]),
  ]);
}
