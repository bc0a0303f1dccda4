import { growthFromZero } from "../../lib/coupled/growth.js";
import type { Parts } from "../../lib/coupled/parts.js";
import type { Eigenvalue } from "../../lib/eigenvalues.js";
import { rightmostRate } from "../../lib/ode/rightmost-rate.js";
import type { Model } from "../model/model.js";
import { mapParts, type Overlaps, type SymmetricOverlaps } from "../model/overlaps.js";
import { effectiveEta, evenState, hasParts } from "../model/parts.js";
import type { UniformModel } from "../model/start.js";
import { type Block, eigenvaluesOf, fastestMode, largestEntry } from "./block.js";
import { type Chart, hasKinks, isInDomain } from "./chart.js";
import { foldModel, foldState } from "./folding.js";
import { generalChart } from "./general-chart.js";
import { blocksAt, wholeBlock } from "./jacobian.js";
import { alikeFamilies, type Family, siteFamilies } from "./mode-families.js";
import { symmetricChart } from "./symmetric-chart.js";

interface Spectrum {
  /** Of the Jacobian, largest real part first. Null where the flow has no derivative, as for identical ReLU students. */
  eigenvalues: Eigenvalue[] | null;
  /** An estimate of their absolute error. Parts below it are given as 0. */
  eigenvalueError: number | null;
}

export interface Stability extends Spectrum {
  /** The growth rate of the fastest of all modes, also of those that break a symmetry of the point. */
  escapeRate: number;
  /** Whether no perturbation grows. */
  stable: boolean;
}

/** An eigenvalue's error, per error of the matrix's entries and per their size. */
const AMPLIFICATION = 4;
const ROUNDING = 1e-14;
/** A rate below this share of η v²/K is the error of an average, or of where a degenerate point lies. */
const NO_GROWTH = 3e-8;
/** A point with matrices may be one of a family, or degenerate, and is then located only this well. */
const LOCATION = 3e-7;
/** Differences that have not settled to this share of their size show a flow with no derivative. */
const SINGULAR = 1e-3;
/** Students whose Q_ik is within this share of their norms are identical, or opposite. */
const PARALLEL = 1e-12;
/** Alike students whose correlation is below this are far from any kink, so even the longest differences can be trusted. */
const APART = 0.9;

const withRate = (spectrum: Spectrum, escapeRate: number): Stability => ({
  ...spectrum,
  escapeRate,
  stable: escapeRate <= 0,
});

const resolved = (model: Model, { v }: SymmetricOverlaps, rate: number): number =>
  Math.abs(rate) > (NO_GROWTH * effectiveEta(model) * v * v) / model.K ? rate : 0;

export function hasParallelStudents(model: Model, point: SymmetricOverlaps | Overlaps): boolean {
  const state = evenState(model, point);
  const areParallel = (p: number, q: number, c: number): boolean => c * c >= (1 - PARALLEL) * p * q;
  if ("S" in state) return model.K > 1 && areParallel(state.Q, state.Q, state.C);
  // With biases, the fields are parallel if their mean products are.
  const { Q, bias } = state;
  const product = (i: number, k: number): number => Q[i][k] + (bias ? bias[i] * bias[k] : 0);
  return Q.some((row, i) => row.slice(0, i).some((_, k) => areParallel(product(i, i), product(k, k), product(i, k))));
}

const areAlikeButApart = (state: SymmetricOverlaps | Overlaps): boolean =>
  "S" in state && state.R === state.S && Math.abs(state.C) < APART * state.Q;

/** A point on the edge of the valid covariances is found to either side of it, and moved in by the least of these shares that serves. */
const INWARD_SHARES = [0, 1e-12, 1e-11, 1e-10, 1e-9, 1e-8, 1e-7, 1e-6];

function movedInside<State extends SymmetricOverlaps | Overlaps>(model: Model, point: State): State {
  if (!hasKinks(model)) return point;
  const moved = (state: SymmetricOverlaps | Overlaps, share: number): SymmetricOverlaps | Overlaps => {
    const shrunk = (overlap: number): number => overlap * (1 - share);
    if ("S" in state)
      return { ...state, R: shrunk(state.R), S: shrunk(state.S), C: state.C === state.Q ? state.C : shrunk(state.C) };
    return {
      ...state,
      R: state.R.map((row) => row.map(shrunk)),
      Q: state.Q.map((row, i) => row.map((c, k) => (i === k ? c : shrunk(c)))),
    };
  };
  const least = INWARD_SHARES.find((share) => isInDomain(model, moved(evenState(model, point), share))) ?? 0;
  return mapParts(point, (state) => moved(state, least)) as State;
}

/** The stability of a fixed point within a chart, with the `known` rates of modes that the chart leaves out. */
function stabilityIn<State extends SymmetricOverlaps | Overlaps>(
  model: Model,
  chart: Chart<State>,
  state: State,
  known: number[] = [],
): Stability {
  const y = chart.encode(state);
  const J = wholeBlock(model, chart, y);
  const size = largestEntry(J);
  const eigenvalueError = AMPLIFICATION * J.error + ("S" in state ? ROUNDING : LOCATION) * size;
  if (eigenvalueError <= SINGULAR * size) {
    const all = [...eigenvaluesOf(J, eigenvalueError), ...known.map((real) => ({ real, imaginary: 0 }))];
    all.sort((a, b) => b.real - a.real);
    return withRate({ eigenvalues: all, eigenvalueError }, all[0].real);
  }
  // With a kink, parallel students part as √(Q − C), faster than any exponential. If that ends within the accuracy of
  // the point, the Jacobian a little inside the valid covariances shows no growth.
  const inside = rightmostRate(chart.system, y);
  const rate = inside > 0 && hasParallelStudents(model, state) ? Number.POSITIVE_INFINITY : inside;
  return withRate({ eigenvalues: null, eigenvalueError: null }, Math.max(rate, ...known));
}

/** The stability of any fixed point, from the Jacobian of all its overlaps. */
export function matrixStability(model: Model, state: Overlaps): Stability {
  return stabilityIn(model, generalChart(model, state), movedInside(model, state));
}

/** The fastest rate among some families of modes, or `known` if none is faster beyond its error. */
function fastestAmong(
  model: Model,
  state: SymmetricOverlaps | Overlaps,
  familiesOf: (folded: Model) => Family[],
  known: number,
  isFarFromKinks = areAlikeButApart(state),
): number {
  if (known === Number.POSITIVE_INFINITY) return known;
  const folded = foldModel(model);
  const point = foldState(model, folded, state);
  const blockOf = blocksAt(folded, generalChart(folded, point), point);
  return familiesOf(folded).reduce((fastest, family) => {
    let isSlower = false;
    const suffices = (rough: Block): boolean => {
      isSlower = Number.isFinite(rough.error) && fastestMode(rough).real + AMPLIFICATION * rough.error < fastest;
      return isSlower;
    };
    const J = blockOf(family, isFarFromKinks ? suffices : undefined);
    if (isSlower) return fastest;
    const resolution = AMPLIFICATION * J.error + ROUNDING * largestEntry(J);
    const { real } = fastestMode(J, { resolution });
    return real > fastest + resolution ? real : fastest;
  }, known);
}

/** An R − S so small that the flow is linear in it to all digits. */
const TINY = 1e-100;

function growthByParts(model: UniformModel, state: SymmetricOverlaps): number {
  const { system, encode, places } = symmetricChart(model, state, {
    Delta: state.Q,
    E: state.Q === state.C ? 0 : state.Q,
  });
  return growthFromZero(system.flow, system.parts as Parts, encode(state), places.Delta, TINY);
}

/** The growth rate of R − S at a state with R = S, to more digits than differences give at large K. Null without such a mode. */
function specializationRate(model: UniformModel, state: SymmetricOverlaps): number | null {
  if (state.R !== state.S || Math.min(model.K, model.M) === 1) return null;
  const chart = symmetricChart(model, state, { Delta: 0, E: state.Q === state.C ? 0 : state.Q });
  const { rate: asOne, rounding } = chart.growth(chart.encode(state));
  const rate = hasParts(model) ? growthByParts(model, state) : asOne;
  return Math.abs(rate) > rounding ? resolved(model, state, rate) : 0;
}

/** The stability of a site-symmetric fixed point against every perturbation. Its eigenvalues are those within the symmetry. */
export function symmetricStability(model: UniformModel, found: SymmetricOverlaps): Stability {
  const state = movedInside(model, found);
  const { R, S, Q } = state;
  const specialization = specializationRate(model, state);
  // Each part has a mode R − S, and `specialization` is only the fastest of those.
  const isInChart = specialization !== null && hasParts(model);
  const chart = symmetricChart(model, state, {
    Delta: R === S && !isInChart ? 0 : Math.sqrt(Q * model.T.diagonal),
    E: model.K > 1 ? Q : 0,
  });
  const within = stabilityIn(model, chart, state, specialization === null || isInChart ? [] : [specialization]);
  const isFastest = isInChart && specialization >= within.escapeRate - (within.eigenvalueError ?? 0);
  const breaking = (folded: Model): Family[] => (R === S ? alikeFamilies : siteFamilies)(model, folded).slice(1);
  const fastest = fastestAmong(model, state, breaking, isFastest ? specialization : within.escapeRate);
  return withRate(within, fastest > 0 ? resolved(model, state, fastest) : fastest);
}

/** The verdict of `symmetricStability`. Without a kink, modes that clearly decay need few digits. */
export function isStable(model: UniformModel, state: SymmetricOverlaps): boolean {
  if (hasKinks(model) || hasParts(model) || state.R === state.S) return symmetricStability(model, state).stable;
  const fastest = fastestAmong(model, state, (folded) => siteFamilies(model, folded), 0, true);
  return resolved(model, state, fastest) <= 0;
}

/** The rates of `symmetricStability` without its eigenvalues. Modes that are clearly slower than R − S then need few digits. */
export function growthRates(
  model: UniformModel,
  state: SymmetricOverlaps,
): { escapeRate: number; specializationRate: number | null } {
  const known = specializationRate(model, state);
  const escapeRate =
    known !== null && known > 0 && areAlikeButApart(state)
      ? fastestAmong(model, state, (folded) => alikeFamilies(model, folded), known)
      : symmetricStability(model, state).escapeRate;
  return { escapeRate, specializationRate: known };
}

/** The growth rate of the fastest mode at a fixed point whose students are alike, for a teacher whose units differ. */
export function alikeEscapeRate(model: Model, state: Overlaps): number {
  return fastestAmong(model, state, (folded) => alikeFamilies(model, folded), Number.NEGATIVE_INFINITY);
}
