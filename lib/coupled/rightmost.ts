// The rightmost eigenvalue of a coupled matrix. Its eigenvalues span many decades, so Arnoldi's method is applied to
// (shift − M)⁻¹, which singles out those near the shift, on a ladder of shifts down to 0.
import { Matrix as DenseMatrix, EigenvalueDecomposition } from "ml-matrix";
import { createArnoldi } from "../arnoldi.js";
import { dot, lastOf, leastBy, matrix, maxAbs } from "../arrays.js";
import { type Eigenvalue, eigenvalues } from "../eigenvalues.js";
import { ComputationError } from "../errors.js";
import { type CoupledMatrix, orderOf, type Resolvent, resolventsOf, sizeOf, toDense } from "./matrix.js";

/** Up to this order all the eigenvalues cost no more than the ladder. */
const MOST_DENSE = 40;
/** With this ratio between shifts, these products find an isolated eigenvalue on the right to about 12 digits. */
const [RUNG, PRODUCTS] = [4, 18];
/** The ladder starts at this many times the largest entry. It ends once no eigenvalue is within `FAR` times the shift. */
const [TOP, FAR] = [5, 8];
/** The relative errors of an eigenvalue that is worth a closer look, and of one that is final. A real shift cannot close in on a complex one. */
const ERROR = { rough: 0.03, real: 1e-10, complex: 1e-5 };
/** Each closer look keeps this share of the distance. */
const [CLOSER, MOST_LOOKS] = [0.1, 16];
/** No eigenvalue is resolved below this share of the largest entry. */
const ROUNDING = 1e-15;

type Estimate = Eigenvalue & { error: number; distance: number };

/** The eigenvalues that Arnoldi's method sees from a shift, with the errors that their residuals give. */
function estimatesNear(order: number, resolve: Resolvent, shift: number): Estimate[] {
  const nextColumn = createArnoldi(order, (x, out) => {
    out.set(x);
    resolve(out);
  });
  const columns = [nextColumn()];
  while (columns.length < PRODUCTS && lastOf(lastOf(columns)) > Number.EPSILON * maxAbs(lastOf(columns)))
    columns.push(nextColumn());
  if (!Number.isFinite(maxAbs(lastOf(columns)))) return [];
  const H = new DenseMatrix(matrix(columns.length, columns.length, (i, j) => columns[j][i] ?? 0));
  const { realEigenvalues, imaginaryEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(H);
  return realEigenvalues.flatMap((real, i) => {
    const imaginary = imaginaryEigenvalues[i];
    const squared = real ** 2 + imaginary ** 2;
    if (imaginary < 0 || squared === 0) return [];
    // A complex vector has its real and imaginary parts in neighbouring columns.
    const vector = (imaginary ? [i, i + 1] : [i]).map((k) => eigenvectorMatrix.getColumn(k));
    const tail = Math.hypot(...vector.map(lastOf)) / Math.sqrt(dot(vector.flat(), vector.flat()));
    const error = (lastOf(lastOf(columns)) * tail) / squared;
    return { real: shift - real / squared, imaginary: imaginary / squared, error, distance: squared ** -0.5 };
  });
}

export interface RightmostOptions {
  /** A real part below this is zero. */
  resolution?: number;
  /** Eigenvalues this near to zero are left out. */
  idle?: number;
  /** The size of the entries, if some have been made larger only to move their eigenvalues to the left. */
  size?: number;
}

const modulus = ({ real, imaginary }: Eigenvalue): number => Math.hypot(real, imaginary);

/** The eigenvalue with the largest real part, at a cost linear in the number of parts. */
export function rightmostEigenvalue(
  M: CoupledMatrix,
  { resolution = 0, idle = -1, size = sizeOf(M) }: RightmostOptions = {},
): Eigenvalue {
  const order = orderOf(M);
  const counts = (value: Eigenvalue): boolean => modulus(value) > idle;
  const resolved = (part: number): number => (Math.abs(part) <= resolution ? 0 : part);
  const none = { real: Number.NEGATIVE_INFINITY, imaginary: 0 };
  const result = ({ real, imaginary }: Eigenvalue) => ({ real: resolved(real), imaginary: resolved(imaginary) });
  if (size <= idle) return none;
  if (!(size > 0 && Number.isFinite(size))) return { real: size, imaginary: 0 };
  if (order <= MOST_DENSE) return result(eigenvalues(toDense(M)).find(counts) ?? none);

  const factor = resolventsOf(M);
  const least = Math.max(resolution, idle, ROUNDING * size);
  const near = (shift: number): Estimate[] => {
    const resolve = factor(M, shift);
    return resolve ? estimatesNear(order, resolve, shift).filter(counts) : [];
  };
  const isFinal = (each: Estimate): boolean =>
    each.error <= ERROR[each.imaginary > least ? "complex" : "real"] * modulus(each) + ROUNDING * size;
  const nearest = (all: Estimate[]): Estimate | undefined =>
    all.length ? leastBy(all, ({ distance }) => distance) : undefined;

  const seen: Estimate[] = [];
  for (let shift = TOP * size; ; shift /= RUNG) {
    const estimates = near(shift);
    seen.push(...estimates.filter((each) => each.error <= ERROR.rough * modulus(each)));
    const closest = nearest(estimates);
    const isPassed = seen.some((each) => isFinal(each) && each.real > shift);
    if (!(isPassed || shift < RUNG * least || (closest && closest.distance > FAR * shift))) continue;
    if (closest && !isPassed) seen.push(closest);
    break;
  }
  // The edge of a cluster is only resolved from close by. A rough estimate that is none leads to a true eigenvalue.
  const found = seen.filter(isFinal);
  let guess = seen.length ? leastBy(seen, ({ real }) => -real) : undefined;
  for (let look = 0, gap = guess ? modulus(guess) / 3 + least : 0; guess && look < MOST_LOOKS; look++) {
    if (isFinal(guess) || modulus(guess) + guess.error < resolution) {
      found.push(guess);
      break;
    }
    guess = nearest(near(guess.real + gap));
    gap = guess ? CLOSER * guess.distance : 0;
  }
  if (found.length) return result(leastBy(found, ({ real }) => -real));
  throw new ComputationError("The slowest mode could not be told from its neighbours.");
}
