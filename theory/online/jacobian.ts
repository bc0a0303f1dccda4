import { maxAbs } from "../../lib/arrays.js";
import { directionalDerivative, type Estimate } from "../../lib/derivative.js";
import type { Model } from "../model/model.js";
import { type Chart, hasKinks } from "./chart.js";

/** The longest finite-difference step, in units of the scales, and how much further it leads inward. */
const STEP = 2e-3;
const INWARD = 6;

/**
 * The Jacobian J at `y`, as the function that takes a direction x to `observe`(J x), for a linear `observe`. Fixed points
 * lie on the edge of the valid covariances, so each difference also steps inward, and the inward part is subtracted.
 */
export function derivativeAt<State>(
  model: Model,
  chart: Chart<State>,
  y: Float64Array,
  observe: (rate: Float64Array) => Float64Array,
): (x: Float64Array) => Estimate {
  const [scale, rate] = [y.slice(), y.slice()];
  chart.system.measure(y, scale, rate);
  const observedRate = (state: Float64Array): Float64Array => {
    chart.system.flow(state, rate);
    return observe(rate);
  };
  const here = observedRate(y);
  const inward = chart.encode(chart.centre(chart.decode(y))).map((value, i) => INWARD * (value - y[i]));
  const along = (x: Float64Array): Estimate => {
    const change = (fraction: number): Float64Array =>
      observedRate(y.map((value, i) => value + fraction * STEP * (x[i] + inward[i]))).map(
        (value, i) => (value - here[i]) / STEP,
      );
    return directionalDerivative(change, hasKinks(model) ? 2 : 1);
  };
  const base = along(new Float64Array(y.length));
  return (x) => {
    const length = maxAbs(x.map((value, i) => value / scale[i]));
    const { value, error } = along(x.map((entry) => entry / length));
    return { value: value.map((entry, i) => length * (entry - base.value[i])), error: length * (error + base.error) };
  };
}

/** The Jacobian at `y` as a function of a direction, both in units of `scale`. */
export function jacobianAt<State>(
  model: Model,
  chart: Chart<State>,
  y: Float64Array,
): { scale: Float64Array; times(x: Float64Array): Estimate } {
  const scale = y.slice();
  chart.system.measure(y, scale, y.slice());
  const derivative = derivativeAt(model, chart, y, (rate) => rate.map((value, i) => value / scale[i]));
  return { scale, times: (x) => derivative(x.map((value, i) => value * scale[i])) };
}
