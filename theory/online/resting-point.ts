// The fixed point by which a slow state rests, sought with the most symmetry first.

import { leastBy, maxAbs, tabulate } from "../../lib/arrays.js";
import { ComputationError } from "../../lib/errors.js";
import { findZero, type NewtonOptions } from "../../lib/newton.js";
import type { Partition } from "../../lib/ode/partition.js";
import { reduceSystem } from "../../lib/ode/reduced.js";
import { rightmostRate } from "../../lib/ode/rightmost-rate.js";
import type { Flow, OdeSystem } from "../../lib/ode/system.js";
import type { Model } from "../model/model.js";
import { largestNorm, mapParts, type Overlaps, type SymmetricOverlaps, withBias } from "../model/overlaps.js";
import { effectiveEta, hasParts, partStates } from "../model/parts.js";
import { hasUniformTeacher, isRealizable, type UniformModel } from "../model/start.js";
import { hasSymmetricForm, holdsNorms, moves } from "../rule/rule.js";
import { cellPartition, cellsOf, classMeans } from "./cells.js";
import { type Chart, hasKinks, partsAsRoot } from "./chart.js";
import { curvePoint } from "./curve-point.js";
import { distance } from "./distance.js";
import { generalChart } from "./general-chart.js";
import { isValid, searchOptions } from "./nearest-zero.js";
import { Packing } from "./packing.js";
import { routeOf, type State } from "./route.js";
import { settle } from "./settle.js";
import { hasParallelStudents } from "./stability.js";
import { type Floors, type SymmetricChart, symmetricChart } from "./symmetric-chart.js";

export type Zero<Kind = State> = Kind & { epsilon: number };
/** Whether a state is near enough to be the one that is sought. With `slack` above 1 the bounds are that much wider. */
export type IsNear = (zero: Zero, slack?: number) => boolean;

/** Students are similar if their rows of R are closer than this, as `distance` measures it: first all of them. */
const SIMILAR = [Number.POSITIVE_INFINITY, 0.45, 0.2];
/** A fixed point without the symmetry of cells is sought among at most this many variables. */
const MOST_VARIABLES = 160;
/** Among more than this many most searches fail, and slowly, so the cheap flow goes first. */
const MOST_UNGUIDED = 30;
/** Its steps are solved only this well. More of them then fit into a search, and fewer searches fail. */
const GUESS_RESIDUAL = 1e-3;
/** One search may evaluate the flow about as often as a typical curve does. */
const MOST_EVALUATIONS = 700;
/** Where a curve is slowest the Jacobian is nearly singular, and a longer step of Newton's method would land anywhere. */
const LONGEST_STEP = 0.1;
/** Newton's method gives up once it is this many times as far away as its result may be. */
const DETOUR = 3;
/** In units of the scales: the most error that a result may have, and the accuracy that is asked for. */
const ACCURACY = 1e-6;
const TOLERANCE = 1e-9;
/** Below this share of its largest size, R − S is that of a point with R = S. */
const LEAST_DELTA = 1e-4;
/** A state rests by a point with R ≠ S only if its own R − S is within this share of that one. */
const SAME_LEAN = 0.3;
/** A marginal point is located so roughly that a rate below this share of η v² is zero. */
const MARGINAL = 1e-5;
/** Students are short if their Q_ii are below this. */
const SHORT = 0.01;

export const isShort = (state: State): boolean => largestNorm(state) < SHORT;

/** The state without weights, if it is a fixed point, as for a trained second layer. Newton's method cannot step onto it. */
function origin(model: Model, state: State): Zero | undefined {
  const biases = [state.bias ?? 0].flat();
  if (holdsNorms(model) || biases.some((bias) => model.student.kinks.includes(bias))) return undefined;
  const scaled = <Value>(value: Value, factor: number): Value =>
    (Array.isArray(value) ? value.map((entry) => scaled(entry, factor)) : factor && value) as Value;
  const zero = {
    ...state,
    Q: scaled(state.Q, 0),
    R: scaled(state.R, 0),
    v: scaled(state.v, moves(model, "v") ? 0 : 1),
    ...("S" in state && { S: 0, C: 0 }),
  } as State;
  const { chart } = routeOf({ ...model, order: "small-eta" }, zero);
  const [y, rate] = [chart.encode(zero), chart.encode(zero)];
  chart.system.flow(y, rate);
  // The η² term lengthens any unit that has an output weight and a slope at its bias.
  const isKicked =
    model.order === "full" && !moves(model, "v") && maxAbs(biases.map((bias) => model.student.slope(bias))) > TOLERANCE;
  return maxAbs(rate) <= TOLERANCE * effectiveEta(model) && !isKicked ? withError(chart, y) : undefined;
}

function withError<Kind>(chart: Chart<Kind>, y: Float64Array): Zero<Kind> {
  const state = chart.decode(y);
  return Object.assign(state as Kind & object, { epsilon: chart.error(state) });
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

/** The fixed point to which the flow leads from `start`, unless students that are apart merge on the way. */
function attractorIn(chart: SymmetricChart, start: SymmetricOverlaps): Float64Array | undefined {
  const stop = (y: Float64Array): boolean => {
    const { Q, C } = chart.decode(y, true);
    return start.Q > start.C && Q - C < TOLERANCE * Q;
  };
  const outcome = settle(chart.system, chart.encode(start), {
    residual: chart.deflated,
    isAllowed: chart.isAllowed,
    stop,
  });
  return typeof outcome === "string" ? undefined : outcome.y;
}

/** The site-symmetric fixed points that Newton's method reaches from a state: with identical students, with R = S, and any. */
function symmetricZerosNear(model: UniformModel, from: SymmetricOverlaps, isNear: IsNear): Zero[] {
  const { Q, C } = from;
  const alike = mapParts(from, (each) => {
    const mixed = each.S + (each.R - each.S) / model.M;
    return { ...each, R: mixed, S: mixed };
  });
  const identical = mapParts(alike, (each) => {
    const merged = holdsNorms(model) ? each.Q : each.C + (each.Q - each.C) / model.K;
    return { ...each, Q: merged, C: merged };
  });
  const size = Math.sqrt(Q * model.T.diagonal);
  const searches: [SymmetricOverlaps, Floors][] = [];
  // With a kink the η² term parts students as √(Q − C), so only identical ones can rest where they are identical.
  if (Q <= C || !partsAsRoot(model)) searches.push([identical, { Delta: 0, E: 0 }]);
  if (Q > C) searches.push([alike, { Delta: 0, E: Number.EPSILON * Q }]);
  if (Math.abs(from.R - from.S) > LEAST_DELTA * size) searches.push([from, { Delta: size, E: Q }]);
  return searches.flatMap(([start, floors]) => {
    const chart = symmetricChart(model, start, floors);
    const isLost = (y: Float64Array): boolean => !isNear(withError(chart, y), DETOUR);
    const solve = (system: OdeSystem): Float64Array | undefined =>
      zeroOf(system, chart.encode(start), { isAllowed: chart.isAllowed, isLost });
    const isValidZero = (y: Float64Array): boolean =>
      partStates(model, chart.decode(y)).every((part) => isRealizable(model, part, ACCURACY));
    // The deflated flow cannot settle at the tiny Q − C that a kink may leave. The plain flow can.
    let y = solve(chart.deflated) ?? (floors.E && hasKinks(model) ? solve(chart.system) : undefined);
    // On the sphere, slow parts can be too far from their rest for Newton's method, though the fields are near theirs.
    if (hasParts(model) && holdsNorms(model) && !floors.Delta && !(y && isValidZero(y)) && !isLost(chart.encode(start)))
      y = attractorIn(chart, start);
    const zero = y && isValidZero(y) && withError(chart, y);
    if (!zero || (floors.Delta && Math.abs(zero.R - zero.S) < LEAST_DELTA * size)) return [];
    // At large K a point with R ≠ S can be near in every overlap, and yet not be the one that R − S is close to.
    if (floors.Delta && Math.abs((from.R - from.S) / (zero.R - zero.S) - 1) > SAME_LEAN) return [];
    return isNear(zero) ? [zero] : [];
  });
}

/** The system with its cheap flow, shifted so that it equals the full one at `y`. */
function cheapAround(system: OdeSystem, cheapFlow: Flow, y: Float64Array): OdeSystem {
  const [full, cheap] = [y.slice(), y.slice()];
  system.flow(y, full);
  cheapFlow(y, cheap);
  const flow: Flow = (z, out) => {
    cheapFlow(z, out);
    for (let i = 0; i < out.length; i++) out[i] += full[i] - cheap[i];
  };
  return { ...system, flow };
}

/** The fixed point that Newton's method reaches from a state with the variables of each class made equal. */
function matrixZeroNear(
  model: Model,
  chart: Chart<Overlaps>,
  from: Overlaps,
  classes: Partition,
  isNear: IsNear,
): Zero | undefined {
  const { system, toInner, toOuter } = reduceSystem(chart.system, classes);
  const { shift, isAllowed } = searchOptions(model, chart, from);
  const options: NewtonOptions = {
    shift,
    longest: LONGEST_STEP,
    tolerance: TOLERANCE,
    mostEvaluations: MOST_EVALUATIONS,
    isAllowed: (z) => isAllowed(toOuter(z)),
    isLost: (z) => !isNear(withError(chart, toOuter(z)), DETOUR),
  };
  const start = toInner(chart.encode(from));
  const guide = system.size > MOST_UNGUIDED && !model.averages.isFactorized && system.cheapFlow;
  const guess = guide
    ? zeroOf(cheapAround(system, guide, start), start, { ...options, linearResidual: GUESS_RESIDUAL })
    : start;
  const z = guess && zeroOf(system, guess, options);
  const zero = z && withError(chart, toOuter(z));
  return zero && isValid(model, zero) && isNear(zero) ? zero : undefined;
}

/** The numbers of a state whose students are alike, and whose teachers are. */
function asAlike({ R: [[R]], Q: [[Q, C]], v: [v], bias }: Overlaps): SymmetricOverlaps {
  return { R, S: R, Q, C, v, ...withBias(bias?.[0]) };
}

/** A fixed point near a slow state: the most symmetric one that is found, and of several such the nearest. */
export function restingPoint(model: Model, state: State & { epsilon: number }, isNear: IsNear): Zero | undefined {
  const nearestFrom = (from: SymmetricOverlaps): Zero | undefined => {
    const zeros = symmetricZerosNear(model as UniformModel, from, isNear);
    return zeros.length ? leastBy(zeros, (zero) => distance(model, zero, state).whole) : undefined;
  };
  const weightless = isShort(state) ? origin(model, state) : undefined;
  if (weightless && isNear(weightless)) return weightless;
  if ("S" in state) return nearestFrom(state);
  const packing = new Packing(model);
  const entries = packing.entries();
  const hasMatrices = model.order !== "full" || model.K + model.M <= model.averages.maxFields;
  const search = (from: Overlaps, classes: Partition): Zero | undefined =>
    hasMatrices ? matrixZeroNear(model, generalChart(model, state), from, classes, isNear) : undefined;
  let tried = 0;
  for (const within of SIMILAR) {
    const cells = cellsOf(model, state, within);
    if (new Set(cells).size === tried) continue;
    tried = new Set(cells).size;
    const classes = cellPartition(model, state, cells, entries);
    const from = mapParts<Overlaps, Overlaps>(state, (each) =>
      packing.stateOf(classMeans(classes, packing.variablesOf(each)), state),
    );
    if (!isNear(curvePoint(0, from, state.epsilon))) continue;
    const canBeSymmetric = model.K > 1 && tried === 1 && hasUniformTeacher(model) && hasSymmetricForm(model);
    const zero = (canBeSymmetric ? nearestFrom(mapParts(from, asAlike)) : undefined) ?? search(from, classes);
    if (zero) return zero;
  }
  if (entries.length > MOST_VARIABLES) return undefined;
  return search(state, {
    leader: Int32Array.from(tabulate(entries.length, Number)),
    sign: new Int8Array(entries.length).fill(1),
  });
}

/** The growth rate of the fastest mode at a fixed point with matrices, to about four digits. */
export function matrixEscapeRate(model: Model, zero: Overlaps): number {
  const chart = generalChart(model, zero);
  const rate = rightmostRate(chart.system, chart.encode(zero));
  if (rate > 0 && partsAsRoot(model) && hasParallelStudents(model, zero)) return Number.POSITIVE_INFINITY;
  return Math.abs(rate) > MARGINAL * effectiveEta(model) * maxAbs(zero.v) ** 2 ? rate : 0;
}
