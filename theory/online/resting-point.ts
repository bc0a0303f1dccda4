// The fixed point by which a slow state rests. Saddles have more symmetry than the curves that pass them, and Newton's
// method keeps a symmetry, so each search starts from the state with its similar students made alike.
import { leastBy, matrix, maxAbs, sum } from "../../lib/arrays.js";
import { ComputationError } from "../../lib/errors.js";
import { findZero, type NewtonOptions } from "../../lib/newton.js";
import { rightmostRate } from "../../lib/ode/rightmost-rate.js";
import type { OdeSystem } from "../../lib/ode/system.js";
import type { Model } from "../model/model.js";
import type { Overlaps, SymmetricOverlaps } from "../model/overlaps.js";
import { hasUniformTeacher, isRealizable, type UniformModel } from "../model/start.js";
import { hasSymmetricForm, holdsNorms, moves } from "../rule/rule.js";
import type { Chart } from "./chart.js";
import { distance } from "./distance.js";
import { generalChart } from "./general-chart.js";
import { isValid, searchOptions } from "./nearest-zero.js";
import type { State } from "./route.js";
import { type Floors, symmetricChart } from "./symmetric-chart.js";

export type Zero<Kind = State> = Kind & { epsilon: number };
/** Whether a state is near enough to be the one that is sought. With `slack` above 1 the bounds are that much wider. */
export type IsNear = (zero: Zero, slack?: number) => boolean;

/** Students are similar if their rows of R are closer than this, as `distance` measures it: first all, and at last none. */
const SIMILAR = [Number.POSITIVE_INFINITY, 0.45, 0];
/** Newton's method gives up once it is this many times as far away as its result may be. */
const DETOUR = 3;
/** In units of the scales: the most error that a result may have, and the accuracy that is asked for. */
const ACCURACY = 1e-6;
const TOLERANCE = 1e-9;
/** Below this share of its largest size, R − S is that of a point with R = S. */
const LEAST_DELTA = 1e-4;

const mean = (values: number[]): number => sum(values) / values.length;
const areEqual = (values: number[]): boolean =>
  maxAbs(values.map((value) => value - values[0])) <= 1e-12 * maxAbs(values);

function withError<Kind>(chart: Chart<Kind>, y: Float64Array): Zero<Kind> {
  const state = chart.decode(y);
  return { ...state, epsilon: chart.error(state) };
}

function zeroOf(system: OdeSystem, start: Float64Array, options: NewtonOptions): Float64Array | undefined {
  try {
    const zero = findZero(system, start, options);
    return zero && zero.uncertainty <= ACCURACY ? zero.y : undefined;
  } catch (error) {
    // A step can leave the range in which a numerical activation has its averages.
    if (error instanceof ComputationError) return undefined;
    throw error;
  }
}

/** Each student's group of similar ones, which share what the rule holds fixed. */
function similarStudents(model: Model, { Q, R, v }: Overlaps, within: number): number[][] {
  const alone = (i: number): Overlaps => ({ Q: [[Q[i][i]]], R: [R[i]], v: [v[i]] });
  const areSimilar = (i: number, k: number): boolean =>
    (moves(model, "v") ? v[i] * v[k] > 0 : areEqual([v[i], v[k]])) &&
    (!holdsNorms(model) || areEqual([Q[i][i], Q[k][k]])) &&
    distance(model, alone(i), alone(k)).learnt < within;
  const groups = v.map((_, i) => [i]);
  for (const i of v.keys()) {
    for (let k = 0; k < i; k++) {
      if (groups[i] === groups[k] || !areSimilar(i, k)) continue;
      const joined = [...groups[k], ...groups[i]];
      for (const member of joined) groups[member] = joined;
    }
  }
  return groups;
}

/** The mean of a state over the permutations within each group. */
function averaged({ Q, R, v }: Overlaps, groups: number[][]): Overlaps {
  const means = new Map<string, number>();
  const overlap = (i: number, k: number): number => {
    const key = `${[groups[i][0], groups[k][0]].sort()} ${i === k}`;
    const entries = (): number[] =>
      groups[i].flatMap((j) => groups[k].filter((l) => (j === l) === (i === k)).map((l) => Q[j][l]));
    return means.get(key) ?? (means.set(key, mean(entries())).get(key) as number);
  };
  return {
    Q: matrix(v.length, v.length, overlap),
    R: R.map((row, i) => row.map((_, n) => mean(groups[i].map((j) => R[j][n])))),
    v: groups.map((group) => mean(group.map((j) => v[j]))),
  };
}

/** The site-symmetric fixed points that Newton's method reaches from a state: with identical students, with R = S, and any. */
function symmetricZerosNear(model: UniformModel, from: SymmetricOverlaps, isNear: IsNear): Zero[] {
  const { Q, C } = from;
  const mixed = from.S + (from.R - from.S) / model.M;
  const alike = { ...from, R: mixed, S: mixed };
  const merged = holdsNorms(model) ? Q : C + (Q - C) / model.K;
  const size = Math.sqrt(Q * model.T.diagonal);
  const searches: [SymmetricOverlaps, Floors][] = [
    [
      { ...alike, Q: merged, C: merged },
      { Delta: 0, E: 0 },
    ],
  ];
  if (Q > C) searches.push([alike, { Delta: 0, E: Number.EPSILON * Q }]);
  if (Math.abs(from.R - from.S) > LEAST_DELTA * size) searches.push([from, { Delta: size, E: Q }]);
  return searches.flatMap(([start, floors]) => {
    const chart = symmetricChart(model, start, floors);
    const isLost = (y: Float64Array): boolean => !isNear(withError(chart, y), DETOUR);
    const y = zeroOf(chart.deflated, chart.encode(start), { isAllowed: chart.isAllowed, isLost });
    const zero = y && withError(chart, y);
    if (!zero || (floors.Delta && Math.abs(zero.R - zero.S) < LEAST_DELTA * size)) return [];
    return isRealizable(model, zero, ACCURACY) && isNear(zero) ? [zero] : [];
  });
}

function matrixZeroNear(model: Model, from: Overlaps, isNear: IsNear): Zero | undefined {
  if (model.order === "full" && model.K + model.M > model.averages.maxFields) return undefined;
  const chart = generalChart(model, from.v);
  const isLost = (y: Float64Array): boolean => !isNear(withError(chart, y), DETOUR);
  const y = zeroOf(chart.system, chart.encode(from), {
    ...searchOptions(model, chart, from),
    isLost,
    tolerance: TOLERANCE,
  });
  const zero = y && withError(chart, y);
  return zero && isValid(model, zero) && isNear(zero) ? zero : undefined;
}

/** A fixed point near a slow state: the most symmetric one that is found, and of several such the nearest. */
export function restingPoint(model: Model, state: State & { epsilon: number }, isNear: IsNear): Zero | undefined {
  const nearest = (zeros: Zero[]): Zero | undefined =>
    zeros.length ? leastBy(zeros, (zero) => distance(model, zero, state).whole) : undefined;
  if ("S" in state) return nearest(symmetricZerosNear(model as UniformModel, state, isNear));
  const groupings = SIMILAR.map((within) => similarStudents(model, state, within));
  const counts = groupings.map((groups) => new Set(groups).size);
  for (const [j, groups] of groupings.entries()) {
    const alike = averaged(state, groups);
    if (counts[j] === counts[j - 1] || !isNear({ ...alike, epsilon: state.epsilon })) continue;
    const [R, [Q, C], v] = [mean(alike.R[0]), alike.Q[0], alike.v[0]];
    const canBeSymmetric = model.K > 1 && counts[j] === 1 && hasUniformTeacher(model) && hasSymmetricForm(model);
    const symmetric = canBeSymmetric ? nearest(symmetricZerosNear(model, { R, S: R, Q, C, v }, isNear)) : undefined;
    const zero = symmetric ?? matrixZeroNear(model, alike, isNear);
    if (zero) return zero;
  }
  return undefined;
}

/** The growth rate of the fastest mode at a fixed point with matrices, to about four digits. */
export function matrixEscapeRate(model: Model, zero: Overlaps): number {
  const chart = generalChart(model, zero.v);
  return rightmostRate(chart.system, chart.encode(zero));
}
