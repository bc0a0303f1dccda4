import { lazy } from "../../lib/cache.js";
import { InputError } from "../../lib/errors.js";
import { type Activation, type Averages, GENERIC, type Traits } from "./activation.js";
import { numericAverages } from "./numeric/averages.js";
import { findShape, type Shape } from "./numeric/shape.js";
import { traitsOf } from "./numeric/traits.js";

type Real = (x: number) => number;

/** The relative step of the difference that gives the slope beyond the fit: about the root of the rounding. */
const NUDGE = 1e-8;

const shapes = new WeakMap<Real, Shape>();

/** The fit of a function, made once. */
export function shapeOf(g: Real, probes?: Float64Array): Shape {
  const shape = shapes.get(g) ?? findShape(g, probes);
  shapes.set(g, shape);
  return shape;
}

/** An activation whose averages are found numerically, when they are first needed. */
export function fitted(name: string, value: Real, slope: Real, traits: Partial<Traits> = {}): Activation {
  const averages = lazy(() => numericAverages(shapeOf(value), shapeOf(value)));
  return {
    ...{ name, value, slope, ...GENERIC, ...traits },
    get averages(): Averages {
      return averages();
    },
  };
}

/** Any function as an activation, whose fit must match it at the rising `probes`. An `InputError` gives the reason if it cannot be one. */
export function fromFunction(name: string, g: Real, probes: Float64Array): Activation {
  // The fit is kept under this wrapper, so that it is made anew if `g` has changed since an earlier call.
  const value: Real = (x) => g(x);
  const shape = shapeOf(value, probes);
  const { slope, reach, edges } = shape;
  if (!edges.length && slope(0) === 0) throw new InputError("does not depend on x");
  const farSlope: Real = (x) => (g(x * (1 + NUDGE)) - g(x * (1 - NUDGE))) / (2 * NUDGE * x);
  return fitted(name, value, (x) => (Math.abs(x) <= reach ? slope(x) : farSlope(x)), traitsOf(shape));
}
