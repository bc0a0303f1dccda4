import { matrix, maxAbs, tabulate } from "./arrays.js";

/** A polynomial on [from, to], in powers of the variable that runs from −1 to 1 there. */
export interface Piece {
  from: number;
  to: number;
  powers: number[];
  /** The size of the error that was allowed. */
  tolerance: number;
  /** False if the piece became too narrow to split before it met the tolerance. */
  resolved: boolean;
}

const POINTS = 18;
const COSINES = matrix(POINTS, POINTS, (n, j) => Math.cos((Math.PI * n * (j + 0.5)) / POINTS));
/** The coefficients of the Chebyshev polynomials. */
const CHEBYSHEV = [[1], [0, 1]];
for (let n = 2; n < POINTS; n++) {
  CHEBYSHEV.push(tabulate(n + 1, (j) => 2 * (CHEBYSHEV[n - 1][j - 1] ?? 0) - (CHEBYSHEV[n - 2][j] ?? 0)));
}

export function pieceValue({ from, to, powers }: Piece, x: number): number {
  const t = (2 * x - from - to) / (to - from);
  return powers.reduceRight((total, power) => total * t + power, 0);
}

export function differentiate(piece: Piece): Piece {
  const scale = 2 / (piece.to - piece.from);
  return { ...piece, powers: piece.powers.slice(1).map((power, n) => power * (n + 1) * scale) };
}

/** The Chebyshev interpolant, resolved if its last terms are rounding error of f, of x, or of numbers of size `scale`. */
function interpolate(f: (x: number) => number, from: number, to: number, scale: number): Piece {
  const values = COSINES[1].map((t) => f((from + to + t * (to - from)) / 2));
  const swing = (Math.max(...values) - Math.min(...values)) / (to - from);
  const tolerance = 1e-15 * (scale + maxAbs(values) + swing * Math.max(-from, to));
  const middle = values[POINTS / 2];
  const series = COSINES.map(
    (row, n) => row.reduce((total, cosine, j) => total + cosine * (values[j] - middle), 0) * ((n ? 2 : 1) / POINTS),
  );
  series[0] += middle;
  const resolved = maxAbs(series.slice(-3)) <= tolerance;
  // A polynomial of low degree ends in rounding. Elsewhere, terms below the tolerance still improve the derivatives.
  const negligible = tolerance / (maxAbs(series.slice(6)) <= tolerance / 2 ? 2 : 30);
  while (series.length > 1 && Math.abs(series[series.length - 1]) <= negligible) series.pop();
  const powers = series.map((_, j) => series.reduce((total, term, n) => total + term * (CHEBYSHEV[n][j] ?? 0), 0));
  return { from, to, powers, tolerance, resolved };
}

/**
 * Bisects [from, to] until polynomials match `f` to rounding; undefined if that takes more than `budget` pieces.
 * They must also match at `inset` from their ends. With no inset, the pieces shrink towards every singular point.
 */
export function fitPieces(
  f: (x: number) => number,
  [from, to]: readonly number[],
  { scale, inset, budget }: { scale: number; inset: number; budget: number },
): Piece[] | undefined {
  const pieces: Piece[] = [];
  for (const ends = [to]; ends.length; ) {
    const [left, right] = [pieces.at(-1)?.to ?? from, ends[ends.length - 1]];
    const piece = interpolate(f, left, right, scale);
    const misses = (x: number): boolean => Math.abs(pieceValue(piece, x) - f(x)) > 30 * piece.tolerance;
    if (right - left > 2 * inset && (misses(left + inset) || misses(right - inset))) piece.resolved = false;
    if (piece.resolved || right - left < 1e-14 * Math.max(1, -left, right)) {
      if (pieces.push(piece) > budget) return undefined;
      ends.pop();
    } else ends.push((left + right) / 2);
  }
  return pieces;
}

const CELLS = 1024;
const CELLS_PER_UNIT = 32;

/** Adjacent pieces as one fast function. Each holds its left end, and the outer two go on for ever. */
export class Piecewise {
  private readonly ends: Float64Array;
  /** Each piece's middle, scale and powers, from the highest down, begin at `starts`. */
  private readonly data: Float64Array;
  private readonly starts: Int32Array;
  /** The first piece that reaches into each cell of a grid about zero. */
  private readonly first = new Int32Array(CELLS);

  constructor(pieces: readonly Piece[]) {
    this.ends = Float64Array.from(pieces, ({ to }, i) => (i < pieces.length - 1 ? to : Number.NaN));
    const rows = pieces.map(({ from, to, powers }) => [(from + to) / 2, 2 / (to - from), ...[...powers].reverse()]);
    this.data = Float64Array.from(rows.flat());
    this.starts = new Int32Array(pieces.length + 1);
    for (let i = 0; i < rows.length; i++) this.starts[i + 1] = this.starts[i] + rows[i].length;
    for (let cell = 1, i = 0; cell < CELLS; cell++) {
      while (this.ends[i] < (cell - CELLS / 2) / CELLS_PER_UNIT - 1e-9) i++;
      this.first[cell] = i;
    }
  }

  private find(x: number): number {
    const cell = x * CELLS_PER_UNIT + CELLS / 2;
    let i = this.first[cell > 0 ? (cell < CELLS ? cell | 0 : CELLS - 1) : 0];
    while (x >= this.ends[i]) i++;
    return i;
  }

  at(x: number): number {
    const { data, starts } = this;
    const i = this.find(x);
    const t = (x - data[starts[i]]) * data[starts[i] + 1];
    // Even and odd powers are two chains, which the processor runs side by side.
    const square = t * t;
    const end = starts[i + 1];
    let j = starts[i] + 2;
    let even = (end - j) & 1 ? data[j++] : 0;
    let odd = 0;
    for (; j < end; j += 2) {
      odd = odd * square + data[j];
      even = even * square + data[j + 1];
    }
    return even + t * odd;
  }

  /** Adds `weight` times the value and the first two derivatives at x to `sums`. */
  addJet(x: number, weight: number, sums: Float64Array): void {
    const { data, starts } = this;
    const i = this.find(x);
    const scale = data[starts[i] + 1];
    const t = (x - data[starts[i]]) * scale;
    let value = 0;
    let slope = 0;
    let half = 0;
    for (let j = starts[i] + 2, end = starts[i + 1]; j < end; j++) {
      half = half * t + slope;
      slope = slope * t + value;
      value = value * t + data[j];
    }
    sums[0] += weight * value;
    sums[1] += weight * scale * slope;
    sums[2] += weight * 2 * scale * scale * half;
  }
}

/** The same as a plain function. */
export function joinPieces(pieces: readonly Piece[]): (x: number) => number {
  const curve = new Piecewise(pieces);
  return (x) => curve.at(x);
}
