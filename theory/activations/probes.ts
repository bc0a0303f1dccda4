import { linspace, tabulate } from "../../lib/arrays.js";
import { lazy } from "../../lib/cache.js";
import { InputError } from "../../lib/errors.js";
import { compileFormula } from "../../lib/formula/compile.js";
import { binary, type Expression, parts } from "../../lib/formula/expression.js";
import { findMinimum, findRoot } from "../../lib/roots.js";
import { FARTHEST, NEEDED } from "./numeric/fit.js";

// A fit samples g at a few hundred points, and would step over a narrow spike. Probes are more points that it must match.

type Real = (x: number) => number;

/** Points at `perUnit` to the unit in ±`core`, and beyond that `perOctave` to each doubling of |x|. */
function grid(core: number, perUnit: number, perOctave: number): Float64Array {
  const far = tabulate(perOctave * Math.log2(FARTHEST / core), (j) => core * 2 ** ((j + 1) / perOctave));
  return Float64Array.from([...far.map((x) => -x), ...linspace(-core, core, 2 * core * perUnit + 1), ...far]).sort();
}

/** The probes of a function that can only be called. */
export const blindProbes = lazy(() => grid(4, 256, 64));

/** Probes close in on a landmark down to this fraction of max(1, |x|). A narrower feature holds the landmark itself. */
const CLOSEST = 1e-12;
/** A smaller turn, relative to 1 + |u|, may be rounding. */
const LEAST_TURN = 1e-13;
/** The probes about one landmark may show a second one beside it. */
const PASSES = 2;
/** An argument with more landmarks than this beyond `NEEDED` oscillates faster than the grid there can follow. */
const MOST_FAR = 30;
/** Enough for about 2,000 landmarks. */
const MOST_PROBES = 150_000;

/** The expressions whose zeros and extrema are the only places where a node can bend faster than its arguments. */
function switches(node: Expression): Expression[] {
  if (node.kind === "binary") return { "+": [], "-": [], "*": [], "/": [node.args[1]], "^": node.args }[node.operator];
  if (node.kind !== "call") return [];
  const [first, ...others] = node.args;
  return ["max", "min", "clamp"].includes(node.name) ? others.map((other) => binary("-", first, other)) : node.args;
}

/** The zeros and extrema of u that its values at `xs` show, each with the width of the gap in which it was found. */
function landmarks(u: Real, xs: Float64Array): { at: number; gap: number }[] {
  const values = xs.map(u);
  const found: { at: number; gap: number }[] = [];
  for (let j = 1; j < xs.length - 1; j++) {
    const [left, x, right] = [xs[j - 1], xs[j], xs[j + 1]];
    const [gap, closest] = [right - left, CLOSEST * Math.max(1, Math.abs(x))];
    const [rise, fall] = [values[j] - values[j - 1], values[j] - values[j + 1]];
    const turn = rise + fall;
    if (gap > 8 * closest && rise && rise * fall >= 0 && Math.abs(turn) > LEAST_TURN * (1 + Math.abs(values[j]))) {
      found.push({ at: findMinimum((t) => -Math.sign(turn) * u(t), left, right, closest), gap });
    }
    if (Math.sign(values[j]) * Math.sign(values[j + 1]) < 0) {
      // A pole changes the sign too, and a NaN there is for the fit to report.
      const at = findRoot((t) => u(t) || 0, x, right);
      // Two zeros may be closer than `CLOSEST`, with a feature between them.
      found.push({ at, gap }, { at: (x + at) / 2, gap: 0 }, { at: (at + right) / 2, gap: 0 });
    } else if (values[j] === 0 && (values[j - 1] || values[j + 1])) found.push({ at: x, gap });
  }
  const near = found.filter(({ at }) => Math.abs(at) <= NEEDED);
  return found.length - near.length > MOST_FAR ? near : found;
}

/**
 * Probes that meet every feature of a formula in x. From the innermost operation outward, they close in on the zeros
 * and extrema of each argument by halving distances, so that they resolve the argument of the next operation.
 */
export function formulaProbes(formula: Expression): Float64Array {
  let probes = grid(NEEDED, 8, 8);
  for (const argument of parts(formula).reverse().flatMap(switches)) {
    const u = compileFormula(argument, "x");
    for (let pass = 0; pass < PASSES; pass++) {
      const added: number[] = [];
      for (const { at, gap } of landmarks(u, probes)) {
        added.push(at);
        for (let d = gap / 2; d > CLOSEST * Math.max(1, Math.abs(at)); d /= 2) added.push(at - d, at + d);
      }
      if (!added.length) break;
      probes = Float64Array.from(added.concat(Array.from(probes)))
        .sort()
        .filter((x, j, all) => x !== all[j - 1]);
      if (probes.length > MOST_PROBES) throw new InputError("has too many zeros and turns to be fitted");
    }
  }
  return probes;
}
