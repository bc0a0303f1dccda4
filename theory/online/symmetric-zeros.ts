import { ComputationError } from "../../lib/errors.js";
import { findZero } from "../../lib/newton.js";
import { createRandom } from "../../lib/random.js";
import type { SymmetricOverlaps } from "../model/overlaps.js";
import { isRealizable, type UniformModel } from "../model/start.js";
import type { Anchor } from "./anchor.js";
import { symmetricSolution } from "./final-modes.js";
import { settle } from "./settle.js";
import { type Floors, symmetricChart } from "./symmetric-chart.js";

const RANDOM_STARTS = 24;

/** The largest difference between two states, with the sums over units counted too, since S and C are of order 1/K. */
export function symmetricDistance({ K, M }: UniformModel, a: SymmetricOverlaps, b: SymmetricOverlaps): number {
  const [R, S, Q, C, v] = (["R", "S", "Q", "C", "v"] as const).map((key) => a[key] - b[key]);
  return Math.hypot(R, Q, v, R + (M - 1) * S, Q + (K - 1) * C);
}

/**
 * A valid state. `apart` in [0, 1] is Q − C over `Q`; `lean` in [−1, 1] is R − S over its largest possible size; and
 * `aligned` in [−1, 1] is the correlation of the summed students with the summed teachers.
 */
function stateWith(
  model: UniformModel,
  { Q, v }: Anchor,
  apart: number,
  lean: number,
  aligned: number,
): SymmetricOverlaps {
  const { K, M, T, spherical } = model;
  // Off the sphere, the summed students are kept about as long as the summed teachers.
  const teachers = T.diagonal + (M - 1) * T.offDiagonal;
  const E = apart * Q;
  const C = spherical ? Q - E : ((teachers * Q) / T.diagonal - E) / K;
  const Delta = lean * Math.sqrt(E * (T.diagonal - T.offDiagonal));
  const S = aligned * Math.sqrt(((E + K * C) * teachers) / (K * M)) - Delta / M;
  return { R: S + Delta, S, Q: C + E, C, v };
}

/**
 * The fixed points of the site-symmetric ODEs: those that attract a few typical starts, and those that Newton's method
 * reaches from seeded random ones. Identical students, R = S and the full space are searched in turn.
 */
export function symmetricZeros(model: UniformModel, anchor: Anchor): SymmetricOverlaps[] {
  const { K, M, T, spherical } = model;
  const random = createRandom(0);
  const found: SymmetricOverlaps[] = [];
  const canBeExact =
    K === M && model.student === model.teacher && !model.weightDecay && !(model.noise && model.order === "full");
  if (canBeExact && (model.etaOutput || anchor.v === model.a) && (!spherical || anchor.Q === T.diagonal)) {
    // The teacher itself. With one unit, its off-diagonal overlaps are taken equal to the diagonal ones.
    found.push({ ...symmetricSolution(model), ...(K === 1 && { S: T.diagonal, C: T.diagonal }) });
  }
  const spaces: Floors[] = [{ Delta: 0, E: 0 }];
  if (K > 1) spaces.push({ Delta: 0, E: 1e-30 });
  if (K > 1 && K === M && T.offDiagonal < T.diagonal) spaces.push({ Delta: 1e-3, E: 1e-30 });
  const typical = spherical ? anchor : { ...anchor, Q: T.diagonal };

  for (const floors of spaces) {
    const chart = symmetricChart(model, stateWith(model, typical, 0, 0, 0), floors);
    const options = {
      residual: chart.deflated,
      isAllowed: chart.isAllowed,
    };
    const tryFrom = (norm: number, apart: number, lean: number, aligned: number, follow: boolean): void => {
      const start = chart.encode(
        stateWith(
          model,
          { ...typical, Q: spherical ? typical.Q : norm * typical.Q },
          floors.E && apart,
          floors.Delta && lean,
          aligned,
        ),
      );
      const stop = (y: Float64Array): boolean => {
        const { R, S, Q, C } = chart.decode(y);
        return (floors.E > 0 && Q - C < 1e-9 * Q) || (floors.Delta > 0 && Math.abs(R - S) < 1e-6);
      };
      const zero = follow
        ? settle(chart.system, start, { ...options, stop })
        : findZero(chart.deflated, start, options);
      if (typeof zero !== "object" || zero.uncertainty > 1e-8) return;
      let state = chart.decode(zero.y);
      // So close to R = S, rounding cannot tell a new point from the degenerate symmetric one.
      if (floors.Delta && Math.abs(state.R - state.S) < 1e-4 * Math.sqrt(typical.Q * T.diagonal)) return;
      // With two units, R < S is the same state with the students swapped.
      if (K === 2 && state.R < state.S) state = { ...state, R: state.S, S: state.R };
      const isNew = found.every((known) => symmetricDistance(model, known, state) > 1e-6 * Math.max(1, state.Q));
      if (isNew && isRealizable(model, state, 1e-7) && state.Q > 1e-14 && state.Q < 1e6 * typical.Q) found.push(state);
    };
    const starts: Parameters<typeof tryFrom>[] = (floors.Delta ? [0.95, -0.95] : [0]).map((lean) => [
      1,
      1,
      lean,
      0.9,
      true,
    ]);
    for (let i = 0; i < RANDOM_STARTS; i++) {
      const [norm, apart, lean, aligned] = [0, 0, 0, 0].map(random.uniform);
      starts.push([
        0.3 * 20 ** norm,
        spherical ? 1 - (1 - apart) / K ** (i % 2) : apart,
        2 * lean - 1,
        i % 4 ? Math.sqrt(aligned) : -aligned,
        false,
      ]);
    }
    for (const start of starts) {
      try {
        tryFrom(...start);
      } catch (error) {
        // A wild Newton step can leave the range in which a numerical activation has its averages.
        if (!(error instanceof ComputationError)) throw error;
      }
    }
  }
  return found;
}
