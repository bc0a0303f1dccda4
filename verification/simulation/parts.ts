// How a spectrum divides N whole dimensions.
import { highest, sum, tabulate } from "../../lib/arrays.js";
import { InputError } from "../../lib/errors.js";
import { formatNumber } from "../../lib/format.js";
import type { Model } from "../../theory/model/model.js";

/** Some of the input's dimensions, which hold a `share` of each starting overlap. */
export interface Part {
  size: number;
  share: number;
  /** The variance of the input: one for all, or one for each dimension of a pool. */
  variance: number | number[];
}

export const isPool = ({ variance }: Part): boolean => Array.isArray(variance);

/** N·p_j this near to a whole number differs from it only by rounding. */
const WHOLE = 1e-6;

/** Whole numbers near N·p_j that sum to N: the largest remainders are rounded up. */
function sizesOf(fractions: readonly number[], N: number): number[] {
  const sizes = fractions.map((fraction) => Math.floor(fraction * N + WHOLE));
  const remainder = (j: number): number => fractions[j] * N - sizes[j];
  const byRemainder = [...sizes.keys()].sort((j, k) => remainder(k) - remainder(j));
  for (const j of byRemainder.slice(0, N - sum(sizes))) sizes[j]++;
  return sizes;
}

/** Joins the parts of fewer than `least` dimensions. A pool that is still too small borrows from the largest part. */
function pooled(parts: Part[], least: number): Part[] {
  const small = parts.filter(({ size }) => size < least);
  if (!small.length) return parts;
  const large = parts.filter(({ size }) => size >= least);
  const missing = least - sum(small.map(({ size }) => size));
  if (missing > 0) {
    const most = highest(large.map(({ size }) => size));
    const index = large.findIndex(({ size }) => size === most);
    const lender = large[index];
    const piece = (size: number): Part => ({ ...lender, size, share: (lender.share * size) / most });
    const lent = most - missing < least ? most : missing;
    small.push(piece(lent));
    large.splice(index, 1, ...(lent < most ? [piece(most - lent)] : []));
  }
  const variance = small.flatMap((part) => tabulate(part.size, () => part.variance as number));
  return [{ size: variance.length, share: sum(small.map(({ share }) => share)), variance }, ...large];
}

/**
 * The parts of the input. Each has room for `least` independent vectors, so eigenvalues with fewer dimensions than that
 * form a pool, which comes first.
 */
export function inputParts({ spectrum }: Model, N: number, least: number): Part[] {
  if (!spectrum) return [{ size: N, share: 1, variance: 1 }];
  const { values, fractions } = spectrum;
  const sizes = sizesOf(fractions, N);
  const empty = sizes.indexOf(0);
  if (empty >= 0) {
    const enough = Math.ceil(1 / Math.min(...fractions) - WHOLE);
    throw new InputError(
      `N, spectrum: N = ${N} leaves no dimension for the eigenvalue ${formatNumber(values[empty])}. Raise N to ${enough}.`,
    );
  }
  const parts = sizes.map((size, j) => ({ size, share: fractions[j], variance: values[j] }));
  return pooled(parts, least);
}

/** What a result should say where N dimensions cannot follow the spectrum to the letter. */
export function partNotes({ spectrum }: Model, N: number, [first]: readonly Part[]): string[] {
  const isRounded = spectrum?.fractions.some((fraction) => Math.abs(Math.round(fraction * N) - fraction * N) > WHOLE);
  return [
    isRounded && `The spectrum's fractions of N = ${N} are rounded to whole dimensions.`,
    isPool(first) &&
      `At N = ${N}, some eigenvalues have too few dimensions to hold their share of each overlap. In those ${first.size} dimensions, each run turns its start at random.`,
  ].filter((note) => typeof note === "string");
}
