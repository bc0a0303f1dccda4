import { matrix, maxAbs, tabulate } from "../../lib/arrays.js";
import { type Eigenvalue, eigenvalues } from "../../lib/eigenvalues.js";
import type { Model } from "../model/model.js";
import type { Overlaps, SymmetricOverlaps } from "../model/overlaps.js";
import type { UniformModel } from "../model/start.js";
import type { Chart } from "./chart.js";
import { foldModel, foldState } from "./folding.js";
import { generalChart } from "./general-chart.js";
import { jacobianAt } from "./jacobian.js";
import { alikeFamilies, type Family, siteFamilies } from "./mode-families.js";
import { type Block, blockOf } from "./modes.js";
import { symmetricChart } from "./symmetric-chart.js";

export interface Spectrum {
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
/** Differences that have not settled to this share of their size show a flow with no derivative. */
const SINGULAR = 1e-3;

function spectrumOf({ matrix: J, error }: Block): Spectrum {
  const size = maxAbs(J.flat());
  const eigenvalueError = AMPLIFICATION * error + ROUNDING * size;
  if (!(eigenvalueError <= SINGULAR * size)) return { eigenvalues: null, eigenvalueError: null };
  return { eigenvalues: eigenvalues(J, eigenvalueError), eigenvalueError };
}

/** A flow like √(Q − C) leaves its zero faster than any exponential. */
export const fastestRate = ({ eigenvalues }: Spectrum): number => eigenvalues?.[0].real ?? Number.POSITIVE_INFINITY;

function stabilityOf(spectrum: Spectrum, otherRate = Number.NEGATIVE_INFINITY): Stability {
  const escapeRate = Math.max(fastestRate(spectrum), otherRate);
  return { ...spectrum, escapeRate, stable: escapeRate <= 0 };
}

function spectrumAt<State>(model: Model, chart: Chart<State>, y: Float64Array): Spectrum {
  const { times } = jacobianAt(model, chart, y);
  const columns = tabulate(y.length, (j) => times(y.map((_, i) => Number(i === j))));
  const J = matrix(y.length, y.length, (i, j) => columns[j].value[i]);
  return spectrumOf({ matrix: J, error: maxAbs(columns.map(({ error }) => error)) });
}

/** The stability of any fixed point, from the Jacobian of all its overlaps. */
export function matrixStability(model: Model, state: Overlaps): Stability {
  const chart = generalChart(model, state.v);
  return stabilityOf(spectrumAt(model, chart, chart.encode(state)));
}

/** The fastest rate among some families of modes, or `known` if none is faster beyond its error. */
function fastestAmong(
  model: Model,
  state: SymmetricOverlaps | Overlaps,
  familiesOf: (folded: Model) => Family[],
  known: number,
): number {
  if (known === Number.POSITIVE_INFINITY) return known;
  const folded = foldModel(model);
  const point = foldState(model, folded, state);
  const chart = generalChart(folded, point.v);
  return familiesOf(folded).reduce((fastest, family) => {
    const { matrix: J, error } = blockOf(folded, chart, point, family);
    const resolution = AMPLIFICATION * error + ROUNDING * maxAbs(J.flat());
    const [{ real }] = eigenvalues(J, resolution);
    return real > fastest + resolution ? real : fastest;
  }, known);
}

/** The growth rate of R − S at a state with R = S, to more digits than differences give at large K. Null without such a mode. */
export function specializationRate(model: UniformModel, state: SymmetricOverlaps): number | null {
  if (state.R !== state.S || Math.min(model.K, model.M) === 1) return null;
  const chart = symmetricChart(model, state, { Delta: 0, E: state.Q === state.C ? 0 : state.Q });
  return chart.growth(chart.encode(state));
}

/** The spectrum of the site-symmetric ODEs at their fixed point, with or without the modes R − S and Q − C. */
export function symmetricSpectrum(
  model: UniformModel,
  state: SymmetricOverlaps,
  { Delta, E } = { Delta: true, E: model.K > 1 },
): Spectrum {
  const { R, S, Q } = state;
  const floors = { Delta: R === S ? 0 : Math.sqrt(Q * model.T.diagonal), E: E ? Q : 0 };
  const chart = symmetricChart(model, state, floors);
  const spectrum = spectrumAt(model, chart, chart.encode(state));
  const real = Delta ? specializationRate(model, state) : null;
  if (real !== null) spectrum.eigenvalues?.push({ real, imaginary: 0 });
  spectrum.eigenvalues?.sort((a, b) => b.real - a.real);
  return spectrum;
}

/** The stability of a site-symmetric fixed point against every perturbation. Its eigenvalues are those within the symmetry. */
export function symmetricStability(model: UniformModel, state: SymmetricOverlaps): Stability {
  const spectrum = symmetricSpectrum(model, state);
  const families = state.R === state.S ? alikeFamilies : siteFamilies;
  const breaking = (folded: Model): Family[] => families(model, folded).slice(1);
  return stabilityOf(spectrum, fastestAmong(model, state, breaking, fastestRate(spectrum)));
}

/** The growth rate of the fastest mode at a fixed point whose students are alike, for a teacher whose units differ. */
export function alikeEscapeRate(model: Model, state: Overlaps): number {
  return fastestAmong(model, state, (folded) => alikeFamilies(model, folded), Number.NEGATIVE_INFINITY);
}
