import { tabulate } from "../../lib/arrays.js";
import { ComputationError } from "../../lib/errors.js";
import { findZero } from "../../lib/newton.js";
import { createRandom } from "../../lib/random.js";
import { mapParts, type SymmetricOverlaps, withBias } from "../model/overlaps.js";
import { evenState, hasParts, partStates } from "../model/parts.js";
import { isRealizable, type UniformModel } from "../model/start.js";
import { holdsNorms, moves, restsAtTeacher } from "../rule/rule.js";
import type { Anchor } from "./anchor.js";
import { symmetricSolution } from "./final-modes.js";
import { hasSaturatedUnit } from "./saturation.js";
import { searchModel } from "./search-model.js";
import { settle } from "./settle.js";
import { type Floors, symmetricChart } from "./symmetric-chart.js";

/** Where a search starts, in terms that always make a valid state. */
interface Shape {
  /** Q over the teachers' norm. The sphere has its own. */
  norm: number;
  /** Q − C over Q, in [0, 1]. */
  apart: number;
  /** R − S over its largest possible size, in [−1, 1]. */
  lean: number;
  /** The correlation of the summed students with the summed teachers, in [−1, 1]. */
  aligned: number;
  /** A trained bias, if it is not to start from that of `init`. */
  bias?: number;
}

const RANDOM_STARTS = 24;
/** The subspaces that the flow keeps: identical students, R = S, and all site-symmetric states. */
const IDENTICAL: Floors = { Delta: 0, E: 0 };
const ALIKE: Floors = { Delta: 0, E: 1e-30 };
const ANY: Floors = { Delta: 1e-3, E: 1e-30 };
/** Below these shares of their sizes, Q − C and R − S cannot be told from those of a point in the smaller subspace. */
const LEAST_E = 1e-9;
const LEAST_DELTA = 1e-4;
/** The error that a fixed point may have, the distance below which two are one, and the range of norms that is searched. */
const ACCURACY = 1e-8;
const SAME = 1e-6;
const NORMS = [1e-14, 1e6];
/** A search that comes this near to a point that is already found would only find that again. */
const ARRIVING = 1e-4;

/** Costly averages are searched to this error, and each point is then polished with the exact ones. */
const SEARCH_ERROR = 1e-3;

/** The largest difference between two states, with the sums over units counted too, since S and C are of order 1/K. */
export function symmetricDistance({ K, M }: UniformModel, a: SymmetricOverlaps, b: SymmetricOverlaps): number {
  const [R, S, Q, C, v, bias] = (["R", "S", "Q", "C", "v", "bias"] as const).map(
    (key) => (a[key] ?? 0) - (b[key] ?? 0),
  );
  return Math.hypot(R, Q, v, bias, R + (M - 1) * S, Q + (K - 1) * C);
}

function isSameZero(model: UniformModel, a: SymmetricOverlaps, b: SymmetricOverlaps, within = SAME): boolean {
  return symmetricDistance(model, a, b) <= within * Math.max(1, a.Q);
}

function stateWith(model: UniformModel, anchor: Anchor, floors: Floors, shape: Shape): SymmetricOverlaps {
  const { K, M, T } = model;
  const Q = holdsNorms(model) ? anchor.Q : shape.norm * T.diagonal;
  const E = floors.E && shape.apart * Q;
  // Off the sphere, the summed students are kept about as long as the summed teachers.
  const teachers = T.diagonal + (M - 1) * T.offDiagonal;
  const C = holdsNorms(model) ? Q - E : (shape.norm * teachers - E) / K;
  const Delta = floors.Delta && shape.lean * Math.sqrt(E * (T.diagonal - T.offDiagonal));
  const S = shape.aligned * Math.sqrt(((E + K * C) * teachers) / (K * M)) - Delta / M;
  return { R: S + Delta, S, Q: holdsNorms(model) ? Q : C + E, C, v: anchor.v, ...withBias(shape.bias ?? anchor.bias) };
}

/** Norms from 0.3 to 6, mostly aligned with the teachers. On the sphere every other start has C of order 1/K. */
function randomShape(model: UniformModel, uniform: () => number, index: number): Shape {
  const [norm, apart, lean, aligned] = tabulate(4, uniform);
  return {
    norm: 0.3 * 20 ** norm,
    apart: holdsNorms(model) && index % 2 ? 1 - (1 - apart) / model.K : apart,
    lean: 2 * lean - 1,
    aligned: index % 4 ? Math.sqrt(aligned) : -aligned,
    ...(moves(model, "bias") && index % 3 > 0 && { bias: model.teacherBias + 2 * uniform() - 1 }),
  };
}

/** The teacher itself, if the rule can rest there. One unit's off-diagonal overlaps are taken equal to its diagonal ones. */
function exactZeros(model: UniformModel, anchor: Anchor): SymmetricOverlaps[] {
  const { K, M, T, a, student, teacher } = model;
  const isReachable =
    (moves(model, "v") || anchor.v === a) &&
    (moves(model, "bias") || (anchor.bias ?? 0) === model.teacherBias) &&
    (!holdsNorms(model) || anchor.Q === T.diagonal);
  if (K !== M || student !== teacher || !restsAtTeacher(model) || !isReachable) return [];
  return [{ ...symmetricSolution(model), ...(K === 1 && { S: T.diagonal, C: T.diagonal }) }];
}

/** The fixed points that belong to one subspace and to no smaller one, some of them more than once. */
function zerosIn(
  model: UniformModel,
  anchor: Anchor,
  floors: Floors,
  uniform: () => number,
  known: readonly SymmetricOverlaps[],
): SymmetricOverlaps[] {
  const typical: Shape = { norm: 1, apart: 1, lean: 0, aligned: 0.9 };
  const origin = stateWith(model, anchor, floors, { ...typical, apart: 0 });
  const averages = model.averages.within?.(SEARCH_ERROR);
  const chart = symmetricChart(averages ? { ...model, averages } : model, origin, floors);
  const exact = averages && symmetricChart(model, origin, floors).deflated;
  const isInSmaller = (y: Float64Array): boolean => {
    const { R, S, Q, C } = evenState(model, chart.decode(y, true));
    const size = Math.sqrt((holdsNorms(model) ? Q : model.T.diagonal) * model.T.diagonal);
    return (floors.E > 0 && Q - C < LEAST_E * Q) || (floors.Delta > 0 && Math.abs(R - S) < LEAST_DELTA * size);
  };
  const isLost = (y: Float64Array): boolean => hasSaturatedUnit(model, chart.decode(y, true));
  const stop = (y: Float64Array): boolean => isInSmaller(y) || isLost(y);
  const options = { residual: chart.deflated, isAllowed: chart.isAllowed, isLost, stop };
  const byFlow = (start: Float64Array) => settle(chart.system, start, options);
  const zeros: SymmetricOverlaps[] = [];
  const own = known.filter((state) => !isInSmaller(chart.encode(state)));
  const isFound = (y: Float64Array): boolean => {
    const state = chart.decode(y, true);
    return [...own, ...zeros].some((zero) => isSameZero(model, zero, state, ARRIVING));
  };
  const byNewton = (start: Float64Array) =>
    findZero(chart.deflated, start, { ...options, isLost: (y) => isLost(y) || isFound(y) });
  const search = (method: typeof byFlow | typeof byNewton, shape: Shape): void => {
    try {
      let zero = method(chart.encode(stateWith(model, anchor, floors, shape)));
      if (exact && typeof zero === "object") {
        own.push(chart.decode(zero.y));
        zero = findZero(exact, zero.y, options);
      }
      if (typeof zero === "object" && zero.uncertainty <= ACCURACY && !stop(zero.y)) zeros.push(chart.decode(zero.y));
    } catch (error) {
      // A wild Newton step can leave the range in which a numerical activation has its averages.
      if (!(error instanceof ComputationError)) throw error;
    }
  };
  for (const lean of floors.Delta ? [0.95, -0.95] : [0]) search(byFlow, { ...typical, lean });
  for (let i = 0; i < RANDOM_STARTS; i++) search(byNewton, randomShape(model, uniform, i));
  return zeros;
}

/**
 * The fixed points of the site-symmetric ODEs: the `known` ones, those that attract a few typical starts, and those
 * that Newton's method reaches from seeded random ones.
 */
export function symmetricZeros(model: UniformModel, anchor: Anchor, known: SymmetricOverlaps[]): SymmetricOverlaps[] {
  const { K, M, T } = model;
  const { uniform } = createRandom(0);
  const spaces = [IDENTICAL, K > 1 && ALIKE, K > 1 && K === M && T.offDiagonal < T.diagonal && ANY].filter(
    (floors) => floors !== false,
  );
  const given = [...known, ...exactZeros(model, anchor)];
  const found = spaces
    .flatMap((floors) => zerosIn(searchModel(model), anchor, floors, uniform, hasParts(model) ? [] : given))
    .filter((state) => partStates(model, state).every((part) => isRealizable(model, part, 10 * ACCURACY)))
    .filter(({ Q }) => holdsNorms(model) || (Q > NORMS[0] && Q < NORMS[1] * T.diagonal))
    // With two units, R < S is the same state with the students swapped.
    .map((state) =>
      K === 2 && state.R < state.S ? mapParts(state, (each) => ({ ...each, R: each.S, S: each.R })) : state,
    );
  const all = [...given, ...found];
  return all.filter((state, i) => all.findIndex((other) => isSameZero(model, other, state)) === i);
}
