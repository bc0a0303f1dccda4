import { matrix, maxAbs, tabulate } from "../../lib/arrays.js";
import { directionalDerivative, type Estimate } from "../../lib/derivative.js";
import { type Eigenvalue, eigenvalues } from "../../lib/eigenvalues.js";
import type { Model } from "../model/model.js";
import { type Chart, hasKinks } from "./chart.js";

export interface Spectrum {
  /** Of the Jacobian, largest real part first. Null where the flow has no derivative, as for identical ReLU students. */
  eigenvalues: Eigenvalue[] | null;
  /** An estimate of their absolute error. Parts below it are given as 0. */
  eigenvalueError: number | null;
  /** Whether no mode grows. */
  stable: boolean;
}

/** The longest finite-difference step, in units of the scales, and how much further it leads inward. */
const STEP = 2e-3;
const INWARD = 6;

/**
 * The Jacobian at `y` as a function of a direction, both in units of `scale`. Fixed points lie on the edge of the valid
 * covariances, so each difference also steps inward, and the inward part is subtracted.
 */
export function jacobianAt<State>(
  model: Model,
  chart: Chart<State>,
  y: Float64Array,
): { scale: Float64Array; times(x: Float64Array): Estimate } {
  const [scale, slope] = [y.slice(), y.slice()];
  chart.system.measure(y, scale, slope);
  chart.system.flow(y, slope);
  const inward = chart.encode(chart.centre(chart.decode(y))).map((value, i) => (INWARD * (value - y[i])) / scale[i]);
  const flow = (z: Float64Array, out: Float64Array): void => {
    chart.system.flow(
      z.map((value, i) => y[i] + value * scale[i]),
      out,
    );
    for (let i = 0; i < out.length; i++) out[i] = (out[i] - slope[i]) / (STEP * scale[i]);
  };
  const origin = new Float64Array(y.length);
  const along = (x: Float64Array): Estimate =>
    directionalDerivative(
      flow,
      origin,
      origin,
      x.map((value, i) => STEP * (value + inward[i])),
      hasKinks(model) ? 2 : 1,
    );
  const base = along(origin);
  const times = (x: Float64Array): Estimate => {
    const { value, error } = along(x);
    return { value: value.map((entry, i) => entry - base.value[i]), error: error + base.error };
  };
  return { scale, times };
}

/** The linear stability of the fixed point `y`. `known` are the rates of modes that the chart leaves out. */
export function spectrumAt<State>(model: Model, chart: Chart<State>, y: Float64Array, known: number[] = []): Spectrum {
  const { times } = jacobianAt(model, chart, y);
  const columns = tabulate(y.length, (j) => times(y.map((_, i) => Number(i === j))));
  const size = maxAbs(columns.map(({ value }) => maxAbs(value)));
  const eigenvalueError = 4 * maxAbs(columns.map(({ error }) => error)) + 1e-14 * size;
  // A flow like √(Q − C) leaves the point faster than any exponential.
  if (!(eigenvalueError <= 1e-3 * size)) return { eigenvalues: null, eigenvalueError: null, stable: false };
  const spectrum = eigenvalues(
    matrix(y.length, y.length, (i, j) => columns[j].value[i]),
    eigenvalueError,
  );
  spectrum.push(...known.map((real) => ({ real, imaginary: 0 })));
  spectrum.sort((a, b) => b.real - a.real);
  return { eigenvalues: spectrum, eigenvalueError, stable: spectrum[0].real <= 0 };
}
