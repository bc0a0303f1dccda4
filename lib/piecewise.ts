import { dot, matrix, maxAbs, tabulate } from "./arrays.js";

/** A piece that ends this near to a cell's edge still counts for the cell, since a look-up rounds. */
const EDGE_SLACK = 1e-9;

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
/** The tolerance, relative to the size of the values: a few roundings. */
const ROUNDING = 1e-15;
/** A series has converged if this many last terms are within the tolerance. */
const TAIL = 3;
/** A series that ends before this term is an exact polynomial. */
const LOW_DEGREE = 6;
/** The tolerances by which a piece may miss f between its nodes. */
const MISS = 30;
/** A gap of more than this many tolerances is f's own, not that of a kink placed a little off. */
export const REAL_GAP = 1e5;
/** A piece this narrow, relative to max(1, |x|), has too few different numbers to be split. */
const NARROWEST = 1e-14;
const COSINES = matrix(POINTS, POINTS, (n, j) => Math.cos((Math.PI * n * (j + 0.5)) / POINTS));
/** The coefficients of the Chebyshev polynomials. */
const CHEBYSHEV = [[1], [0, 1]];
for (let n = 2; n < POINTS; n++) {
  CHEBYSHEV.push(tabulate(n + 1, (j) => 2 * (CHEBYSHEV[n - 1][j - 1] ?? 0) - (CHEBYSHEV[n - 2][j] ?? 0)));
}

export function pieceValue({ from, to, powers }: Piece, x: number): number {
  const t = (2 * x - from - to) / (to - from);
  let total = 0;
  for (let n = powers.length - 1; n >= 0; n--) total = total * t + powers[n];
  return total;
}

export function differentiate(piece: Piece): Piece {
  const scale = 2 / (piece.to - piece.from);
  return { ...piece, powers: piece.powers.slice(1).map((power, n) => power * (n + 1) * scale) };
}

/** The Chebyshev interpolant, resolved if its last terms are rounding error of f, of x, or of numbers of size `scale`. */
function interpolate(f: (x: number) => number, from: number, to: number, scale: number): Piece {
  const values = COSINES[1].map((t) => f((from + to + t * (to - from)) / 2));
  const swing = (Math.max(...values) - Math.min(...values)) / (to - from);
  const tolerance = ROUNDING * (scale + maxAbs(values) + swing * Math.max(-from, to));
  const middle = values[POINTS / 2];
  const deviations = values.map((value) => value - middle);
  const series = COSINES.map((row, n) => dot(row, deviations) * ((n ? 2 : 1) / POINTS));
  series[0] += middle;
  const resolved = maxAbs(series.slice(-TAIL)) <= tolerance;
  // A polynomial of low degree ends in rounding. Elsewhere, terms below the tolerance still improve the derivatives.
  const negligible = tolerance / (maxAbs(series.slice(LOW_DEGREE)) <= tolerance / 2 ? 2 : 30);
  while (series.length > 1 && Math.abs(series[series.length - 1]) <= negligible) series.pop();
  const powers = series.map((_, j) => {
    let total = 0;
    for (let n = j; n < series.length; n += 2) total += series[n] * CHEBYSHEV[n][j];
    return total;
  });
  return { from, to, powers, tolerance, resolved };
}

export interface FitOptions {
  /** The size of the numbers whose rounding f carries. */
  scale: number;
  /** The most pieces. */
  budget: number;
  /** How far inside each end of the range a singular point may lie. There the match is rough. */
  insets?: readonly [number, number];
  /** Rising points at which the pieces must match f. */
  probes?: ArrayLike<number>;
}

/**
 * Bisects [from, to] until polynomials match `f` to rounding; undefined if that takes too many pieces.
 * They must also match at their ends, so they shrink towards every singular point but those in the insets.
 */
export function fitPieces(
  f: (x: number) => number,
  [from, to]: readonly number[],
  { scale, budget, insets = [0, 0], probes = [] }: FitOptions,
): Piece[] | undefined {
  const pieces: Piece[] = [];
  const [low, high] = [from + insets[0], to - insets[1]];
  let first = 0;
  for (const ends = [to]; ends.length; ) {
    const [left, right] = [pieces.at(-1)?.to ?? from, ends[ends.length - 1]];
    const piece = interpolate(f, left, right, scale);
    const matches = (x: number): boolean =>
      !(Math.abs(pieceValue(piece, x) - f(x)) > (x < low || x > high ? REAL_GAP : MISS) * piece.tolerance);
    const [start, end] = [Math.max(left, low), Math.min(right, high)];
    if (start < end) piece.resolved &&= matches(start) && matches(end);
    while (probes[first] <= left) first++;
    for (let j = first; piece.resolved && probes[j] < right; j++) piece.resolved = matches(probes[j]);
    if (piece.resolved || right - left < NARROWEST * Math.max(1, -left, right)) {
      if (pieces.push(piece) > budget) return undefined;
      ends.pop();
    } else ends.push((left + right) / 2);
  }
  return pieces;
}

/** The grid that finds the piece of an x at once covers ±16. */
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
      while (this.ends[i] < (cell - CELLS / 2) / CELLS_PER_UNIT - EDGE_SLACK) i++;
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
