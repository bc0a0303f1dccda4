// Sums that are too long to add term by term, in double precision.
import { tabulate } from "../../lib/arrays.js";
import { divergesAt, type Integral, type Integrand } from "./panels.js";

/** The terms that are added one by one at an end. The next Euler–Maclaurin term of Σ 1/i is then below 10⁻¹⁵. */
const HEAD = 200;

const NO_VALUE: Integral = { value: Number.NaN, error: 0, mass: 0 };

export function addTerms(f: Integrand, from: number, to: number): Integral {
  const total = { value: 0, error: 0, mass: 0 };
  for (let i = from; i <= to; i++) {
    const { value, error } = f(i);
    total.value += value;
    total.mass += Math.abs(value);
    total.error += error + Number.EPSILON * Math.abs(total.value);
  }
  return total;
}

function joined(...pieces: Integral[]): Integral {
  return pieces.reduce((a, b) => ({ value: a.value + b.value, error: a.error + b.error, mass: a.mass + b.mass }));
}

/** Euler–Maclaurin: what Σ f(i) for i ≥ `first` has beyond ∫ f from `first` − 1/2. */
function edgeTerm(f: Integrand, first: number): Integral {
  const [a, b, c, d] = tabulate(4, (k) => f(first - 2 + k).value);
  const last = (17 / 5760) * (d - 3 * c + 3 * b - a);
  return { value: (c - b) / 24 - last, error: Math.abs(last) / 10, mass: 0 };
}

/** An alternating tail, by averaging its partial sums again and again. */
function alternatingTail(terms: number[]): Integral {
  let sums = terms.map((_, n) => terms.slice(0, n + 1).reduce((a, b) => a + b));
  while (sums.length > 2) sums = sums.slice(1).map((sum, i) => (sum + sums[i]) / 2);
  const mass = Math.abs(terms[0]);
  return { value: sums[0], error: Math.abs(sums[1] - sums[0]) + 1e-14 * mass, mass };
}

/**
 * Σ f(i) from `from` to `to`, which may be ∞. `isSmoothFrom` says whether f has no kink, peak or wave past
 * a point, so that its terms there are close to its `integral`.
 */
export function longSum(
  f: Integrand,
  from: number,
  to: number,
  isSmoothFrom: (i: number) => boolean,
  integral: (from: number, to: number) => Integral,
): Integral | "divergent" {
  if (!Number.isSafeInteger(from) || !(to === Math.floor(to))) return NO_VALUE;
  if (to - from < 3 * HEAD) return addTerms(f, from, to);
  const next = from + HEAD;
  if (!isSmoothFrom(next - 2)) return NO_VALUE;
  const head = addTerms(f, from, next - 1);
  if (to === Number.POSITIVE_INFINITY) {
    const size = (i: number): number => Math.abs(f(i).value);
    const terms = tabulate(24, (k) => f(next + k).value);
    if (terms.slice(1).every((term, k) => term * terms[k] < 0)) {
      // Terms that fall more slowly than i^(−1/10) cannot be told from terms that level off.
      if (Number.isNaN(size(1e60))) return NO_VALUE;
      return size(1e60) <= 1e-3 * size(1e30) && size(1e30) < size(next)
        ? joined(head, alternatingTail(terms))
        : "divergent";
    }
    if (divergesAt(f, to, next)) return "divergent";
    const later = [
      ...tabulate(24, (k) => next + k),
      ...tabulate(24, (k) => Math.ceil(next * 1.3 ** (k + 1))),
      1e9,
      1e30,
    ];
    if (later.every((i) => i * size(i) <= 1e-17 * head.mass)) return head;
    return joined(head, edgeTerm(f, next), integral(next - 0.5, to));
  }
  const start = joined(head, edgeTerm(f, next));
  // Past 2⁵³ a double cannot count, and single terms at that end are part of the error.
  if (!Number.isSafeInteger(to + 2)) {
    return joined(start, integral(next - 0.5, to), { value: 0, error: Math.abs(f(to).value), mass: 0 });
  }
  const last = to - HEAD;
  const end = joined(
    edgeTerm((i) => f(-i), -last),
    addTerms(f, last + 1, to),
  );
  return joined(start, integral(next - 0.5, last + 0.5), end);
}
