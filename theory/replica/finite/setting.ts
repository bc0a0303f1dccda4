import type { Shape } from "./unit.js";

/** The networks and the temperature. */
export interface Setting {
  K: number;
  beta: number;
  noise: number;
  shape: Shape;
}

/** The eigenvalues of R, q and V = Q − q in one direction: along (1, …, 1), or across it. */
export interface Mode {
  R: number;
  /** q − R², which keeps its digits. */
  excess: number;
  V: number;
}

export interface Modes<Each = Mode> {
  along: Each;
  across: Each;
}

/** The student's field given ω, and the teacher's: each has the mean `amplitude` times a standard normal, and a variance. */
export function conditionalFields({ R, excess, V }: Mode) {
  const q = R * R + excess;
  return {
    student: { amplitude: Math.sqrt(q), variance: V },
    teacher: q > 0 ? { amplitude: R / Math.sqrt(q), variance: excess / q } : { amplitude: 0, variance: 1 },
  };
}

/** The entries on and off the diagonal of R, Q and q, and ε_g. */
export function overlapsOf({ K, shape: { k } }: Setting, { along, across }: Modes) {
  const entries = (eigenvalue: (mode: Mode) => number): number[] => {
    const off = K > 1 ? (eigenvalue(along) - eigenvalue(across)) / K : 0;
    return [eigenvalue(along) - (K - 1) * off, off];
  };
  const [R, S] = entries((mode) => mode.R);
  const [q, p] = entries((mode) => mode.R ** 2 + mode.excess);
  const [, C] = entries((mode) => mode.R ** 2 + mode.excess + mode.V);
  const epsilon = k(1) - k(R) + (K - 1) * (k(C) / 2 - k(S));
  return { R, S, C, q, p, epsilon };
}
