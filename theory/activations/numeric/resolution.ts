import { distinct, rising, tabulate } from "../../../lib/arrays.js";
import { cached } from "../../../lib/cache.js";
import { ComputationError } from "../../../lib/errors.js";
import { formatNumber } from "../../../lib/format.js";
import type { Fields } from "../activation.js";
import { expand } from "./hermite.js";
import { hermiteLattice, type Lattice, MAX_TERMS } from "./series.js";
import { type Break, type Shape, shifted, spanOf, withoutRamps } from "./shape.js";
import { parityOf } from "./traits.js";

/** The variances at which the resolution changes: `first` times powers of `ratio`, down to `least`. */
const LEVELS = { first: 1.08, ratio: 1.4, least: 1e-12 };

/** An activation as the ramps of its breaks, which have closed forms, and a smooth rest. */
export interface Split {
  whole: Shape;
  ramps: Break[];
  rest: Shape;
}

/** How finely the η² term must sample the activations, for fields up to some variance. */
export interface Resolution {
  student: Split;
  teacher: Split;
  deviation: number;
  /** Whether g(−x) = −g(x) for both. */
  odd: boolean;
  /** The number of terms of Mehler's series. It and those below are even. */
  terms: number;
  /** The terms needed at a node of squared radius 0, 1, 2, …: fewer where the Gaussian weight is small. */
  termsAt: number[];
  /** The highest frequency in the smooth rest, per deviation. */
  band: number;
  /** The radius of the quadrature, in deviations. */
  span: number;
  /** The rule for averages over one field, given the other two. */
  lattice: Lattice;
}

/** Ramps of fields correlated beyond this are multiplied in closed form. */
export const PARALLEL = 0.75;

/** The share of ⟨g'²⟩ that may be left out: 2e-10 where few terms reach that, and never more than 3e-5. */
const allowed = (terms: number): number => Math.min(3e-5, 2e-10 * Math.max(1, terms / 26) ** 10);

/**
 * The share of ⟨g'²⟩ beyond each number of terms: that of the smooth rest alone, and with its products with the ramps.
 * A unit that its bias saturates counts against the ⟨g'²⟩ of a centred one.
 */
function tailsOf({ whole, rest }: Split, variance: number, bias: number): { own: number; all: number }[] {
  const { curved, curvedTail } = expand(shifted(rest, bias), variance, MAX_TERMS);
  const g = expand(shifted(whole, bias), variance, MAX_TERMS);
  const size = Math.max(g.meanSquareSlope, bias && expand(whole, variance, MAX_TERMS / 8).meanSquareSlope);
  const unit = size > 0 ? variance / size : 0;
  let [own, mixed, all] = [(unit * curvedTail ** 2) / MAX_TERMS, 0, 0];
  const tails: { own: number; all: number }[] = [];
  for (let n = MAX_TERMS - 1; n >= 0; n--) {
    const ramps = whole === rest ? 0 : g.curved[n] + (g.kinked[n] ?? 0) - curved[n];
    own += (unit * curved[n] ** 2) / (n + 1);
    mixed += (2 * unit * curved[n] * ramps) / (n + 1);
    all = Math.max(all, own + Math.abs(mixed));
    tails.push({ own, all });
  }
  return [{ own: 1, all: 1 }, ...tails.reverse()];
}

/** `biases` has a list for each of the `shapes`. */
function resolve(shapes: readonly Shape[], variance: number, biases: readonly number[][]): Resolution {
  const deviation = Math.sqrt(variance);
  const span = Math.max(
    ...shapes.flatMap((shape, s) => biases[s].map((bias) => spanOf(shifted(shape, bias), deviation, 6.7, 4))),
  );
  const splits = shapes.map((whole, s) => {
    const ramps = whole.breaks.filter(
      (point) =>
        biases[s].some((bias) => Math.abs(point.at - bias) < 2 * span * deviation) && (point.jump || point.bendJump),
    );
    return { whole, ramps, rest: withoutRamps(whole, ramps) };
  });
  const each = splits.flatMap((split, s) => biases[s].map((bias) => tailsOf(split, variance, bias)));
  const smooth = tabulate(MAX_TERMS, (n) => Math.max(...each.map((tails) => tails[n].own)));
  const broken = splits.some(({ ramps }) => ramps.length);
  const tails = tabulate(MAX_TERMS, (n) =>
    Math.max(...each.map((tail) => tail[n].all), broken ? 1e-4 * PARALLEL ** n : 0),
  );
  // Two activations that differ a little leave a small error, beside which their different tails count for more.
  const enough = (tail: number, n: number): boolean => n >= 2 && tail * shapes.length ** 2 <= allowed(n);
  const last = tails.findIndex(enough);
  // The last terms are needed to judge the others.
  if (last < 0 || last > 0.8 * MAX_TERMS) {
    throw new ComputationError(
      `The η² term cannot be held to 1e-4 for this activation at a squared norm of about ${formatNumber(variance, 2)}. Use a smaller η or smaller norms, order: small-eta, or a simulation.`,
    );
  }
  // Where g grows so fast that the span is wider, far nodes matter as much as near ones.
  const relief = (square: number): number =>
    Math.min(tails[last], 2e-6) * Math.exp(span > 7.8 ? 0 : 0.35 * (square - 2));
  const termsAt = tabulate(
    Math.ceil(span * span),
    (square) => (tails.findIndex((tail, n) => n >= 2 && tail <= Math.max(tails[last], relief(square))) | 1) + 1,
  );
  const terms = (last | 1) + 1;
  const band = Math.sqrt(smooth.findIndex(enough));
  // A rest that is not analytic has a slowly falling spectrum, which a coarse lattice would fold into the first terms.
  const rough = splits.some(({ rest }) => rest.breaks.some(({ deep }) => deep)) && band > 5;
  const lattice = hermiteLattice(span + 0.5, (2 * Math.PI) / ((rough ? 3 : 1) * band + Math.sqrt(terms) + 6), terms);
  const odd = shapes.every((shape) => parityOf(shape) === "odd");
  return {
    odd,
    student: splits[0],
    teacher: splits[splits.length - 1],
    deviation,
    terms,
    termsAt,
    band,
    span,
    lattice,
  };
}

/**
 * The resolution for some fields. It changes in steps, so that the rules stay fixed along a trajectory: with the largest
 * variance, but not at 1, and with each bias once in a deviation.
 */
export function resolutions(student: Shape, teacher: Shape): (fields: Fields) => Resolution {
  const shapes = distinct([student, teacher]);
  const atSteps = cached(64, (key: string) => {
    const [variance, biases] = JSON.parse(key);
    return resolve(shapes, variance, biases);
  });
  return ({ size, students, sigma, means }) => {
    const largest = Math.max(LEVELS.least, ...tabulate(size, (a) => sigma[a * size + a]));
    const variance =
      LEVELS.first * LEVELS.ratio ** Math.ceil(Math.log(largest / LEVELS.first) / Math.log(LEVELS.ratio));
    const steps = Array.from(means, (mean) => Math.sqrt(variance) * Math.round(mean / Math.sqrt(variance)));
    const biases = student === teacher ? [steps] : [steps.slice(0, students), steps.slice(students)];
    return atSteps(JSON.stringify([variance, biases.map((list) => rising(list))]));
  };
}
