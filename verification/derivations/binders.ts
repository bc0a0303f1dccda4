// Integrals, sums and products on a tape: where to cut the range, and when not to believe the result.
import { lastOf, rising, tabulate } from "../../lib/arrays.js";
import { kinkOf, primitiveParts } from "./derived.js";
import { type Estimate, landmarks, profilesOf, valueAt } from "./landmarks.js";
import { CHECK_LIMITS } from "./limits.js";
import { diesOut, divergesAt, type Integral, type Integrand, integrate, integrateSmooth } from "./panels.js";
import { coefficients } from "./polynomial.js";
import { addTerms, longSum } from "./series.js";
import { type Binder, createTape, newCell, type Tape } from "./tape.js";
import { binds, constant, infiniteSign, negative, put, rewrite, subterms, type Term } from "./term.js";

/** What the binders of one tape share. */
export interface Workbench {
  /** The relative accuracy that an integral aims at. */
  tolerance: number;
  /** Whether to save nodes, at the price of digits near a singularity. A triple integral needs that. */
  isThrifty?: boolean;
  /** Whether a body that is zero as a double is rescued too. */
  doubtsZero?: boolean;
  /** The value of a term by long arithmetic, with the bound variables at `values`, for where doubles overflow. */
  rescue?(part: Term, values: ReadonlyMap<string, Estimate>): Estimate;
  /** Called with each outermost result. `hidden` says that an end or a kink lies where the body is too small to count. */
  report?(result: Integral, hidden: boolean): void;
  diverges?(): void;
}

/** exp(−40) is below rounding, so a Gaussian ends where its exponent has fallen by this much. */
const GAUSSIAN_DROP = 40;
const STEEP = 8;
const MAX_LANDMARKS = 40;
/** The share of an integral below which the body is as good as absent. */
const NEGLIGIBLE = 1e-10;
/** An outer integral that grows past this without settling is taken to diverge. */
const RUNAWAY_MASS = 1e30;
const MAX_BRANCHES = 8;
const NO_VALUE: Integral = { value: Number.NaN, error: Number.NaN, mass: 0 };

type Feature = "kink" | "exponent" | "argument";

/** The smooth terms that `feature` consists of between its own kinks. Their zeros include all of its own. */
function branchesOf(feature: Term): Term[] {
  const kinked = subterms([feature]).filter(({ operation }) => ["max", "min", "relu", "abs"].includes(operation));
  if (kinked.length === 0 || 2 ** kinked.length > MAX_BRANCHES) return [feature];
  const { operation, args } = kinked[0];
  const other = args[1] ?? (operation === "abs" ? negative(args[0]) : constant(0));
  return [args[0], other].flatMap((branch) =>
    branchesOf(rewrite(feature, (part) => (part === kinked[0] ? branch : undefined))),
  );
}

/** The terms at whose zeros and turning points `body` may change quickly. Inner variables are put at a typical value. */
function featuresOf(body: Term, name: string): Map<Term, Feature> {
  const parts = primitiveParts([body]);
  const inner = parts.filter(({ operation }) => binds(operation));
  const features = new Map<Term, Feature>();
  for (const part of parts) {
    const { operation, args } = part;
    if (["+", "-", "*", "negate", "given", "sin"].includes(operation) || binds(operation)) continue;
    if (operation === "^" && args[1].operation === "number" && /^\d$/.test(args[1].text)) continue;
    const kink = kinkOf(part);
    let found = (kink ? [kink] : operation === "/" ? [args[1]] : args).flatMap(branchesOf);
    for (const {
      text,
      args: [, ...ends],
    } of inner) {
      const places = ends.map((end) => (infiniteSign(end) ? constant(0) : end));
      found = found.flatMap((each) =>
        each.variables.has(text) ? places.map((place) => put(each, text, place)) : each,
      );
    }
    for (const each of found.filter((term) => term.variables.has(name) && term.integrals + term.sums === 0)) {
      if (features.get(each) !== "kink")
        features.set(each, kink ? "kink" : operation === "exp" ? "exponent" : "argument");
    }
  }
  return features;
}

/** The roots of c + bz + az², and its turning point. As an exponent it has no use for roots, but has two flanks. */
function quadraticCuts([c, b, a = 0]: number[], kind: Feature): number[] {
  // A steep argument is also cut where a function such as erf has levelled off.
  if (a === 0) return (kind !== "kink" && Math.abs(b) > STEEP ? [-6, 0, 6] : [0]).map((level) => (level - c) / b);
  const turn = -b / (2 * a);
  const half = Math.sqrt(kind === "exponent" ? GAUSSIAN_DROP / Math.abs(a) : turn * turn - c / a);
  return [turn, turn - half, turn + half];
}

/** The step for each binder on a tape. `bound` holds the variables of the binders around it. */
export function createBinder(bench: Workbench, bound: ReadonlyMap<string, Estimate> = new Map()): Binder {
  return (part, outer, out) => {
    const { operation, text: name, args } = part;
    const [from, to] = args.slice(1).map(outer.cell);
    const z = newCell();
    const values = new Map(bound).set(name, z);
    const functionOf = (root: Term): Integrand => {
      const given = (each: Term): Estimate | undefined =>
        each.variables.has(name) ? (each.operation === "variable" ? z : undefined) : outer.cell(each);
      const tape: Tape = createTape(given, createBinder(bench, values));
      const result = tape.cell(root);
      return (at) => {
        z.value = at;
        z.error = operation === "integral" ? Number.EPSILON * Math.abs(at) : 0;
        tape.run();
        return result;
      };
    };
    const [body] = args;
    const inDoubles = functionOf(body);
    const isInnermost = !primitiveParts([body]).some((each) => binds(each.operation) && each.variables.has(name));
    const f: Integrand = (at) => {
      const result = inDoubles(at);
      const isSure = Number.isFinite(result.value + result.error) && !bench.doubtsZero;
      return isSure || !isInnermost ? result : (bench.rescue?.(body, values) ?? result);
    };

    const finders = [...featuresOf(body, name)].map(([feature, kind]) => {
      const polynomial = coefficients(feature, name);
      if (polynomial && polynomial.length <= 3) {
        const cells = polynomial.map(outer.cell);
        return {
          kind,
          find: () =>
            quadraticCuts(
              cells.map(({ value }) => value),
              kind,
            ),
        };
      }
      const g = functionOf(feature);
      const find = (low: number, high: number): number[] => {
        const along = (u: number): Estimate => g(valueAt(u, low, high));
        const found = landmarks((u) => along(u).value, profilesOf((u) => [along(u)], 1)[0], MAX_LANDMARKS);
        return found.map(({ u }) => valueAt(u, low, high));
      };
      return { kind, find };
    });
    const cutsOf = (low: number, high: number, among = finders): number[] =>
      among.flatMap(({ find }) => find(low, high)).filter((cut) => cut > low && cut < high);
    // A δ-function that could not be integrated exactly has the value 0 at every node, so its weight would be lost.
    const spikes = primitiveParts([body]).some((each) => each.operation === "dirac" && each.variables.has(name));

    const diverge = (): Integral => {
      bench.diverges?.();
      return NO_VALUE;
    };
    const integralOver = (low: number, high: number): Integral => {
      if (low > high) {
        const reversed = integralOver(high, low);
        return { ...reversed, value: -reversed.value };
      }
      if (spikes || !(low <= high)) return NO_VALUE;
      if (low === high) return { value: 0, error: 0, mass: 0 };
      // A range of many decades is cut every few of them, for a body such as 1/z.
      const spread = low > 0 && high < Number.POSITIVE_INFINITY ? Math.floor(Math.log10(high / low) / 8) : 0;
      const cuts = [...cutsOf(low, high), ...tabulate(Math.min(spread, 80), (i) => low * 1e8 ** (i + 0.9))];
      if (cuts.length === 0 && !Number.isFinite(low) && !Number.isFinite(high)) cuts.push(0);
      const apart = (a: number, b: number): boolean => !(Math.abs(a - b) <= 1e-7 * Math.abs(a));
      const inner = rising(cuts).filter((cut, i, all) => apart(cut, all[i - 1]) && apart(cut, low) && apart(cut, high));
      const edges = [low, ...inner, high];
      // An outer integral is not probed far out, where the inner ones would cost much and say little.
      const probed = (end: number): boolean =>
        Number.isFinite(end) ? bound.size === 0 : isInnermost && !bench.isThrifty;
      const isSingular = (end: number, i: number): boolean =>
        probed(end) && [edges[i - 1], edges[i + 1]].some((next) => next !== undefined && divergesAt(f, end, next));
      if (edges.some(isSingular)) return diverge();
      const result = (bench.isThrifty ? integrateSmooth : integrate)(f, edges, bench.tolerance);
      const bounded = edges.filter(Number.isFinite);
      if (Number.isNaN(result.value) && !isInnermost && bounded.length > 1 && bounded.length < edges.length) {
        const core = integrate(f, bounded, bench.tolerance);
        const negligible = bench.tolerance * core.mass;
        const isShort = (end: number, edge: number): boolean =>
          Number.isFinite(end) || diesOut(f, edge, Math.sign(end), negligible);
        if (isShort(low, bounded[0]) && isShort(high, lastOf(bounded)))
          return { ...core, error: core.error + negligible };
      }
      const isLost = !isInnermost && !(result.error < 0.01 * result.mass) && result.mass > RUNAWAY_MASS;
      return isLost ? diverge() : result;
    };

    /** Whether the body is negligible about an end or a kink, so that moving it would change no digit. */
    const hides = ({ mass }: Integral): boolean => {
      if (operation !== "integral")
        return Number.isFinite(to.value) && Math.abs(f(to.value).value * to.value) < NEGLIGIBLE * mass;
      const [low, high] = rising([from.value, to.value]);
      const size = (at: number): number => (at >= low && at <= high ? Math.abs(f(at).value) : 0);
      const kinks = cutsOf(
        low,
        high,
        finders.filter(({ kind }) => kind === "kink"),
      );
      return [low, high, ...kinks].some((at) => {
        if (at === 0 || !Number.isFinite(at)) return false;
        const about = Math.max(size(0.98 * at), size(1.02 * at));
        const isOwnZero = !kinks.includes(at) && size(at) === 0 && about > 0;
        return about * Math.max(1, Math.abs(at)) < NEGLIGIBLE * mass && !isOwnZero;
      });
    };

    const hasWaves = primitiveParts([body]).some((each) => each.operation === "sin" && each.variables.has(name));
    const isSmoothFrom = (low: number): boolean => !hasWaves && cutsOf(low, to.value + 1).length === 0;
    const total = (): Integral => {
      if (operation === "integral") {
        const result = integralOver(from.value, to.value);
        const slips = [from, to].map((end) =>
          Number.isFinite(end.value) && end.error > 0 ? Math.abs(f(end.value).value) * end.error || 0 : 0,
        );
        return { ...result, error: result.error + slips.filter(Number.isFinite).reduce((a, b) => a + b, 0) };
      }
      if (operation === "prod") {
        if (!(to.value - from.value < CHECK_LIMITS.termsInSum)) return NO_VALUE;
        const logarithm = addTerms((i) => newCell(Math.log(f(i).value), 4 * Number.EPSILON), from.value, to.value);
        const value = Math.exp(logarithm.value);
        return { value, error: value * (logarithm.error + Number.EPSILON * logarithm.mass), mass: value };
      }
      if (!isInnermost && !(to.value - from.value < 50)) return NO_VALUE;
      const result = longSum(f, from.value, to.value, isSmoothFrom, integralOver);
      return result === "divergent" ? diverge() : result;
    };
    return () => {
      const result = total();
      out.value = result.value;
      out.error = result.error;
      if (bound.size === 0) bench.report?.(result, hides(result));
    };
  };
}
