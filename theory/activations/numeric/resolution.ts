import { clamp, distinct, highest, linspace, rising, tabulate } from "../../../lib/arrays.js";
import { cached } from "../../../lib/cache.js";
import { ComputationError } from "../../../lib/errors.js";
import { formatNumber } from "../../../lib/format.js";
import type { Fields } from "../activation.js";
import { type Expansion, expand } from "./hermite.js";
import { RAMP_ORDER } from "./kernel.js";
import { type Fineness, finenessOf } from "./line-rules.js";
import { sampledTerms } from "./sampled-terms.js";
import { MAX_TERMS } from "./series.js";
import { type Break, type Shape, shifted, spanOf } from "./shape.js";
import { type Split, splitAt } from "./split.js";
import { parityOf } from "./traits.js";

/** The variances at which the resolution changes: `first` times powers of `ratio`, down to `least`. */
const LEVELS = { first: 1.08, ratio: 1.4, least: 1e-12 };

/** How finely the η² term must sample the activations, for fields up to some variance. */
export interface Resolution extends Fineness {
  student: Split;
  teacher: Split;
  /** Whether g(−x) = −g(x) for both. */
  odd: boolean;
  /** The largest root mean square of g'. */
  slope: number;
  /** The student's largest g'² within the span. */
  steepest: number;
  /** Which of the ever longer expansions of the rests is used. */
  level: number;
  /** The share of ⟨e²⟩ that Mehler's series may miss if it ends before each term, but for the products of ramps. It can exceed 1. */
  missed: Float64Array;
  /** The terms that are summed, as `sampledTerms` lists them. */
  terms: Float64Array;
  /** An error in the lth term of a field is multiplied by the lth term of e, which is at most this share of e. */
  partners: Float64Array;
  /** The same for the nth term of g' g' e. As a product of three functions, that has about three times as many. */
  gatedPartners: Float64Array;
  /** Above 1 if g grows so fast that far nodes matter as much as near ones. It is then expanded at so many times its variance. */
  widening: number;
}

/** The relative error aimed at: `best` for an analytic g whose series reaches that in so many `terms`, and at worst `worst`. It can be `exceeded` so many times. */
const ACCURACY = { best: 2e-8, terms: 110, worst: 2e-6, exceeded: 5 };
/** The share of ⟨g'²⟩ that the longest series may miss. Its last terms are needed to judge the others. */
const LONGEST = { level: 3, terms: Math.floor(0.8 * MAX_TERMS), missed: 3e-5 };
/** The radius in deviations, beyond which a node's weight is below the accuracy. */
const SPAN = { smooth: 6.8, broken: 6.2 };
/** Ramps cancel against the rest. High powers are left in the rest if the ramps would be this many times as large as g's own spread. */
const MOST_CANCELLED = { slope: 100, mean: 20 };

/** For exp(x), a series at twice the variance has the least rounding where the term comes from. */
const MOST_WIDENING = 2;

/** A field that lies almost in the plane meets the gates in every degree, and needs so many more than Mehler's series has terms. */
const DEGREE_PER_TERM = 1.8;

/** Sampled terms may miss this `share` of the accuracy. Two ramps have a closed form beyond the correlation `ofRamps`, as in the kernel. */
const SAMPLED = { share: 0.25, ofRamps: 0.8 };

/**
 * Near convergence the first terms cancel most, so the tail is so much larger a share of ⟨e²⟩ than of ⟨g'²⟩. Its error has one
 * sign, and adds up along a curve. With breaks, that of the panels is the larger.
 */
const TAIL_MARGIN = 5;

/** A panel's least order has a margin, so it can fall as this power of the digits. */
const DIGITS_POWER = 1.5;

const SLOPE_SAMPLES = 65;

/** The radius for an error that is `allowed`, if that is less than the `usual` one. */
const spanAt = (usual: number, allowed: number): number =>
  Math.min(usual, Math.sqrt(SPAN.broken ** 2 - 2 * Math.log(allowed / ACCURACY.worst)));

interface Tails {
  meanSquareSlope: number;
  /** Shares of ⟨g'²⟩ from each term on: of all of g; of the rest; and of the rest and its products with the ramps. */
  whole: number[];
  own: number[];
  all: number[];
  /** The terms themselves: of the last of those, and of all of g where ramps have no closed form. */
  trials: Float64Array[];
}

/** A unit that its bias saturates counts against the ⟨g'²⟩ of a centred one. */
function tailsOf({ whole, rest }: Split, variance: number, bias: number): Tails {
  const g = expand(shifted(whole, bias), variance, MAX_TERMS);
  const { curved, curvedTail } = whole === rest ? g : expand(shifted(rest, bias), variance, MAX_TERMS);
  const size = Math.max(g.meanSquareSlope, bias && expand(whole, variance, MAX_TERMS / 8).meanSquareSlope);
  const unit = size > 0 ? variance / size : 0;
  // The squares of a kink's terms fall as 1/√n, and so the later ones add up to about 1/(2π√n) of its bound's.
  const beyond = g.curvedTail ** 2 / MAX_TERMS + g.kinkedTail ** 2 / (2 * Math.PI * Math.sqrt(MAX_TERMS));
  let [full, own, mixed, all] = [unit * beyond, (unit * curvedTail ** 2) / MAX_TERMS, 0, 0];
  const tails: Pick<Tails, "whole" | "own" | "all"> = { whole: [], own: [], all: [] };
  const trials = [0, 1].map(() => new Float64Array(MAX_TERMS + 2));
  for (let n = MAX_TERMS - 1; n >= 0; n--) {
    const term = g.curved[n] + (g.kinked.length ? g.kinked[n] : 0);
    const share = unit / (n + 1);
    full += share * term ** 2;
    own += share * curved[n] ** 2;
    mixed += 2 * share * curved[n] * (term - curved[n]);
    trials[0][n + 2] = share * curved[n] * (2 * term - curved[n]);
    trials[1][n + 2] = share * term ** 2 * SAMPLED.ofRamps ** (n + 2);
    all = Math.max(all, own + Math.abs(mixed));
    tails.whole.push(full);
    tails.own.push(own);
    tails.all.push(all);
  }
  for (const tail of Object.values(tails)) tail.reverse().unshift(1, 1);
  return { ...tails, trials: whole === rest ? [trials[0]] : trials, meanSquareSlope: size };
}

function splitFor(whole: Shape, biases: readonly number[], variance: number, span: number): Split {
  const deviation = Math.sqrt(variance);
  const isFelt = ({ at }: Break): boolean => biases.some((bias) => Math.abs(at - bias) < 2 * span * deviation);
  const split = splitAt(whole, isFelt, RAMP_ORDER);
  if (split.ramps.every(({ jumps }) => jumps.length <= 2)) return split;
  const at = (shape: Shape, bias: number): Expansion => expand(shifted(shape, bias), variance, MAX_TERMS / 8);
  const slope = Math.sqrt(at(whole, 0).meanSquareSlope);
  const cancels = biases.some((bias) => {
    const rest = at(split.rest, bias);
    return (
      Math.sqrt(rest.meanSquareSlope) > MOST_CANCELLED.slope * slope ||
      Math.abs(rest.mean - at(whole, bias).mean) > MOST_CANCELLED.mean * deviation * slope
    );
  });
  return cancels ? splitAt(whole, isFelt, 2) : split;
}

/** `biases` has a list for each of the `shapes`. An error that is `allowed` may exceed the usual one. */
function resolve(shapes: readonly Shape[], variance: number, biases: readonly number[][], allowed: number): Resolution {
  const deviation = Math.sqrt(variance);
  const units = shapes.flatMap((shape, s) => biases[s].map((bias) => shifted(shape, bias)));
  const isBroken = units.some(({ breaks }) => breaks.some(({ at }) => Math.abs(at) < SPAN.smooth * deviation));
  const isKinked = units.some(({ kinks }) => kinks.length);
  const usualSpan = spanAt(SPAN[isBroken ? "broken" : "smooth"], allowed);
  const span = highest(units.map((unit) => spanOf(unit, deviation, usualSpan, 4)));
  const splits = shapes.map((whole, s) => splitFor(whole, biases[s], variance, span));
  const each = splits.flatMap((split, s) => biases[s].map((bias) => tailsOf(split, variance, bias)));
  // Two activations that differ a little leave a small error, beside which their different tails count for more.
  const [whole, own, all] = (["whole", "own", "all"] as const).map((kind) =>
    tabulate(MAX_TERMS, (n) => shapes.length ** 2 * highest(each.map((tails) => tails[kind][n]))),
  );
  if (!(all[LONGEST.terms] <= LONGEST.missed)) {
    throw new ComputationError(
      `The η² term cannot be held to 1e-4 for this activation at a squared norm of about ${formatNumber(variance, 2)}. Use a smaller η or smaller norms, order: small-eta, or a simulation.`,
    );
  }
  const termsFor = (tails: number[], share: number): number => tails.findLastIndex((tail) => tail > share) + 1;
  const { best, worst } = ACCURACY;
  const usual = isBroken ? worst : clamp(best * (termsFor(all, best) / ACCURACY.terms) ** 4, best, worst);
  const accuracy = Math.max(usual, allowed);
  const terms = termsFor(own, accuracy);
  const digits = (Math.log(accuracy) / Math.log(usual)) ** DIGITS_POWER;
  const samples = linspace(-span * deviation, span * deviation, SLOPE_SAMPLES);
  const partners = Float64Array.from(whole, (_, l) =>
    Math.sqrt(Math.min(1, whole[Math.max(0, l - 1)] + Number.EPSILON)),
  );
  return {
    ...finenessOf(units, { deviation, span, accuracy, digits, isBroken, isKinked, band: Math.sqrt(terms) }),
    student: splits[0],
    teacher: splits[splits.length - 1],
    odd: shapes.every((shape) => parityOf(shape) === "odd"),
    level:
      span > usualSpan
        ? LONGEST.level
        : clamp(Math.ceil(Math.log2((DEGREE_PER_TERM * terms) / (MAX_TERMS / 8))), 0, LONGEST.level),
    missed: Float64Array.from(all, (share) => share * (isBroken ? 1 : TAIL_MARGIN)),
    terms: sampledTerms(
      each.flatMap(({ trials }) => trials),
      whole,
      (SAMPLED.share * Math.max(accuracy, all[LONGEST.terms])) / shapes.length ** 2,
    ),
    slope: Math.sqrt(highest(each.map(({ meanSquareSlope }) => meanSquareSlope))),
    steepest: highest(biases[0].flatMap((bias) => samples.map((x) => shapes[0].slope(x + bias) ** 2))),
    partners,
    gatedPartners: Float64Array.from({ length: MAX_TERMS + 2 }, (_, n) =>
      span > usualSpan ? 1 : partners[Math.floor(n / 3)],
    ),
    widening: Math.min(MOST_WIDENING, (span / usualSpan) ** 2),
  };
}

/**
 * The resolution for some fields. It changes in steps, so that the rules stay fixed along a trajectory: with the largest
 * variance, but not at 1, and with each bias once in a deviation.
 */
export function resolutions(student: Shape, teacher: Shape): (fields: Fields) => Resolution {
  const shapes = distinct([student, teacher]);
  const atSteps = cached(64, (key: string) => {
    const [variance, biases, allowed] = JSON.parse(key);
    return resolve(shapes, variance, biases, allowed);
  });
  return ({ size, students, sigma, means, tolerance = 0 }) => {
    const largest = Math.max(LEVELS.least, ...tabulate(size, (a) => sigma[a * size + a]));
    const variance =
      LEVELS.first * LEVELS.ratio ** Math.ceil(Math.log(largest / LEVELS.first) / Math.log(LEVELS.ratio));
    const steps = Array.from(means, (mean) => Math.sqrt(variance) * Math.round(mean / Math.sqrt(variance)));
    const biases = student === teacher ? [steps] : [steps.slice(0, students), steps.slice(students)];
    const aim = tolerance / ACCURACY.exceeded;
    const allowed = aim > ACCURACY.best ? 2 ** Math.floor(Math.log2(aim)) : 0;
    return atSteps(JSON.stringify([variance, biases.map((list) => rising(list)), allowed]));
  };
}
