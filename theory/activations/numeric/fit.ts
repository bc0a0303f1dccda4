import { lastOf, linspace, maxAbs } from "../../../lib/arrays.js";
import { InputError } from "../../../lib/errors.js";
import { formatNumber } from "../../../lib/format.js";
import { type FitOptions, fitPieces, type Piece, pieceValue, REAL_GAP } from "../../../lib/piecewise.js";

type Real = (x: number) => number;

/** g must be finite this far from zero. It is fitted further out while it stays finite and simple. */
export const NEEDED = 32;
export const FARTHEST = 2 ** 14;
/** A kink takes about 100 pieces in a first fit. Beyond `NEEDED` the fit goes on only while it is `SIMPLE`. */
const MAX_PIECES = 4000;
const SIMPLE = 500;
/** Each doubling of x multiplies the gain in ln|g| by 4 for exp(x²), and by 2 for exp(x). It counts once ln|g| is large. */
const TOO_FAST = { factor: 3.5, log: 20 };
/** A singular point shows as a piece below this width, with one this many times as wide among its next neighbours. */
const SINGULAR = { width: 2e-3, contrast: 4, neighbours: 3 };
/** Singular points closer than this many of their pieces' widths are one. */
const APART = 8;
/** Wider pieces shrank towards a smooth feature, which an inset would hide. */
const WIDEST_INSET = 5e-5;
/** A narrow piece whose tolerance is above this share of g is so steep that the rounding of x hides its kinks. */
const BLURRED = 1e-8;
/** The first round finds the singular points, the second uses them, and two more mend what the first has missed. */
const MOST_ROUNDS = 4;
/** In the final fit, one piece this narrow marks an infinite slope, and three within `SHARPEST` an infinite g''. */
const STEEPEST = 1e-12;
const SHARPEST = 4e-5;
/** A value this many times g's usual size, in such a piece, marks a pole. */
const POLE = 1e3;

/** A value that is not a finite number. */
class NotFinite extends InputError {
  constructor(x: number, value: unknown) {
    const shown = typeof value === "number" ? formatNumber(value) : `a value of type ${typeof value}`;
    super(`is not finite at x = ${formatNumber(x)}, where it gives ${shown}`);
  }
}

/** Refuses a g that overflows while ln|g| grows like x² or faster, so that ⟨g²⟩ is infinite at some variance. */
function checkGrowth(g: Real, sign: number): void {
  const logs: number[] = [];
  for (let x = sign / 8; Math.abs(x) <= FARTHEST; x *= 2) logs.push(Math.log(Math.abs(g(x))));
  const overflow = logs.indexOf(Number.POSITIVE_INFINITY);
  const [a, b, c] = logs.slice(Math.max(0, overflow - 3), Math.max(0, overflow));
  if (c > TOO_FAST.log && c - b > TOO_FAST.factor * (b - a)) {
    throw new InputError("grows too fast for Gaussian averages, which need ln|g(x)| to grow more slowly than x²");
  }
}

/** The number with the fewest decimals in or beside a narrow piece: 0.3, not 0.30000000004. */
function roundest({ from, to }: Piece): number {
  for (let digits = 0; ; digits++) {
    const x = Number(((from + to) / 2).toFixed(digits));
    if (Math.abs(x - (from + to) / 2) <= to - from) return x + 0;
  }
}

/** A singular point, known to within `inset`. */
interface Edge {
  at: number;
  inset: number;
}

/** The rising `edges` and the places towards which the pieces shrink. The same list if those bring nothing new. */
function withSingularPoints(edges: Edge[], pieces: readonly Piece[]): Edge[] {
  const { width, contrast, neighbours } = SINGULAR;
  const widths = pieces.map(({ from, to }) => to - from);
  let known = edges;
  for (const [i, piece] of pieces.entries()) {
    if (!(widths[i] < width)) continue;
    const around = widths.slice(Math.max(0, i - neighbours), i + neighbours + 1);
    if (widths[i] > Math.min(...around) || Math.max(...around) < contrast * widths[i]) continue;
    const [x, inset] = [roundest(piece), Math.min(2 * widths[i], WIDEST_INSET)];
    const same = known.find(({ at }) => Math.abs(at - x) <= APART * widths[i]);
    if (same?.inset) continue;
    known = [...known.filter((edge) => edge !== same), { at: same?.at ?? x, inset }].sort((a, b) => a.at - b.at);
  }
  return known;
}

/** Pieces on [from, to] that end at the singular points. One that a bisection happens to hit shows only in a later round. */
function fitBetween(g: Real, from: number, to: number, options: FitOptions): Piece[] | undefined {
  let edges = [from, to].map((at) => ({ at, inset: 0 }));
  for (let round = 1; ; round++) {
    const pieces: Piece[] = [];
    for (const [i, right] of edges.slice(1).entries()) {
      const part = fitPieces(g, [edges[i].at, right.at], { ...options, insets: [edges[i].inset, right.inset] });
      if (!part) return undefined;
      pieces.push(...part);
    }
    const more = withSingularPoints(edges, pieces);
    if (more === edges || round === MOST_ROUNDS) return pieces;
    edges = more;
  }
}

export const place = (x: number): string => `x = ${formatNumber(Number(x.toFixed(4)))}`;

function checkContinuity(g: Real, pieces: readonly Piece[], scale: number): void {
  let steep: InputError | undefined;
  pieces.forEach((piece, i) => {
    const [left, right] = [pieceValue(pieces[i - 1] ?? piece, piece.from), pieceValue(piece, piece.from)];
    const width = piece.to - piece.from;
    if (width < STEEPEST || (width < SHARPEST && piece.tolerance > BLURRED * (scale + Math.abs(right)))) {
      throw new InputError(
        `${Math.abs(right) > POLE * scale ? "is not finite" : "has no finite slope"} at ${place(piece.from)}`,
      );
    }
    if (pieces[i + 2]?.to - piece.from < SHARPEST) {
      steep ??= new InputError(`bends too sharply to be averaged at ${place(piece.from)}, as |x|^1.5 does at 0`);
    }
    const gap = REAL_GAP * (piece.tolerance + (pieces[i - 1] ?? piece).tolerance);
    if (Math.abs(right - left) > gap) {
      const [from, to] = [left, right].map((value) => formatNumber(Number(value.toFixed(12))));
      throw new InputError(
        `has a jump at ${place(piece.from)}, from ${from} to ${to}, and gradient descent needs a slope`,
      );
    }
    if (Math.abs(g(piece.from) - right) > gap) throw new InputError(`has too narrow a spike at ${place(piece.from)}`);
  });
  if (steep) throw steep;
}

/** Whether the outer pieces, continued for ever, match g at the `probes` beyond them, wherever g is finite. */
export function goesOn(g: Real, pieces: readonly Piece[], probes: Float64Array): boolean {
  const reach = lastOf(pieces).to;
  return probes.every((x) => {
    if (Math.abs(x) < reach || !Number.isFinite(g(x))) return true;
    const piece = x < 0 ? pieces[0] : lastOf(pieces);
    return Math.abs(pieceValue(piece, x) - g(x)) <= (REAL_GAP * piece.tolerance * Math.abs(x)) / reach;
  });
}

/** g as polynomial pieces, accurate to rounding. An `InputError` gives the reason if g cannot be an activation. */
export function fitActivation(g: Real, probes: Float64Array): Piece[] {
  for (const sign of [1, -1]) checkGrowth(g, sign);
  const finite: Real = (x) => {
    const value = g(x);
    if (!Number.isFinite(value)) throw new NotFinite(x, value);
    return value;
  };
  const scale = maxAbs(linspace(-2, 2, 17).map(finite));
  let pieces: Piece[] = [];
  for (let outer = 2; outer <= FARTHEST && (outer <= NEEDED || pieces.length < SIMPLE); outer *= 2) {
    const inner = outer > 2 ? outer / 2 : 0;
    try {
      // Formulas such as x(1 + erf x) carry the rounding of terms as large as x, even where they are tiny.
      const options = { scale: scale * Math.max(1, inner), budget: MAX_PIECES, probes };
      const [left, right] = [fitBetween(finite, -outer, -inner, options), fitBetween(finite, inner, outer, options)];
      if (!left || !right) {
        throw new InputError(`is not finite, or too rough to fit to rounding, between x = ${-outer} and ${outer}`);
      }
      const wider = [...left, ...pieces, ...right];
      checkContinuity(g, wider, scale);
      pieces = wider;
    } catch (error) {
      if (outer <= NEEDED || !(error instanceof InputError)) throw error;
      break;
    }
  }
  return pieces;
}
