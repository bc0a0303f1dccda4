import { linspace, maxAbs } from "../../../lib/arrays.js";
import { InputError } from "../../../lib/errors.js";
import { formatNumber } from "../../../lib/format.js";
import { fitPieces, type Piece, pieceValue } from "../../../lib/piecewise.js";

type Real = (x: number) => number;

/** g must be finite this far from zero. It is fitted further out while it stays finite and simple. */
const NEEDED = 32;
const FARTHEST = 2 ** 14;
const MAX_PIECES = 4000;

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
  if (c > 20 && c - b > 3.5 * (b - a)) {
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

/** Pieces on [from, to] that end at the singular points: the places towards which a first fit shrinks. */
function fitBetween(g: Real, from: number, to: number, scale: number): Piece[] | undefined {
  const trial = fitPieces(g, [from, to], { scale, inset: 0, budget: MAX_PIECES });
  if (!trial) return undefined;
  const widths = trial.map((piece) => piece.to - piece.from);
  const narrowest = trial.filter((_, i) => {
    const around = widths.slice(Math.max(0, i - 3), i + 4);
    return widths[i] < 2e-3 && widths[i] <= Math.min(...around) && Math.max(...around) >= 4 * widths[i];
  });
  if (!narrowest.length) return trial;
  const edges = [from];
  for (const piece of narrowest) {
    const [x, margin] = [roundest(piece), 8 * (piece.to - piece.from)];
    if (x > edges[edges.length - 1] + margin && x < to - margin) edges.push(x);
  }
  const inset = 2 * Math.max(...narrowest.map((piece) => piece.to - piece.from));
  const parts = edges.map((edge, i) => fitPieces(g, [edge, edges[i + 1] ?? to], { scale, inset, budget: MAX_PIECES }));
  return parts.every((part) => part !== undefined) ? parts.flat() : undefined;
}

function checkContinuity(pieces: readonly Piece[], scale: number): void {
  let steep: InputError | undefined;
  pieces.forEach((piece, i) => {
    const place = `x = ${formatNumber(Number(piece.from.toFixed(4)))}`;
    const [left, right] = [pieceValue(pieces[i - 1] ?? piece, piece.from), pieceValue(piece, piece.from)];
    if (piece.to - piece.from < 1e-12) {
      throw new InputError(`${Math.abs(right) > 1e3 * scale ? "is not finite" : "has no finite slope"} at ${place}`);
    }
    if (pieces[i + 2]?.to - piece.from < 4e-5) {
      steep ??= new InputError(`bends too sharply to be averaged at ${place}, as |x|^1.5 does at 0`);
    }
    if (Math.abs(right - left) > 1e5 * (piece.tolerance + (pieces[i - 1] ?? piece).tolerance)) {
      const [from, to] = [left, right].map((value) => formatNumber(Number(value.toFixed(12))));
      throw new InputError(`has a jump at ${place}, from ${from} to ${to}, and gradient descent needs a slope`);
    }
  });
  if (steep) throw steep;
}

/** g as polynomial pieces, accurate to rounding. An `InputError` gives the reason if g cannot be an activation. */
export function fitActivation(g: Real): Piece[] {
  for (const sign of [1, -1]) checkGrowth(g, sign);
  const finite: Real = (x) => {
    const value = g(x);
    if (!Number.isFinite(value)) throw new NotFinite(x, value);
    return value;
  };
  const scale = maxAbs(linspace(-2, 2, 17).map(finite));
  let pieces: Piece[] = [];
  for (let outer = 2; outer <= FARTHEST && (outer <= NEEDED || pieces.length < MAX_PIECES / 8); outer *= 2) {
    const inner = outer > 2 ? outer / 2 : 0;
    try {
      // Formulas such as x(1 + erf x) carry the rounding of terms as large as x, even where they are tiny.
      const size = scale * Math.max(1, inner);
      const [left, right] = [fitBetween(finite, -outer, -inner, size), fitBetween(finite, inner, outer, size)];
      if (!left || !right) {
        throw new InputError(`is not finite, or too rough to fit to rounding, between x = ${-outer} and ${outer}`);
      }
      const wider = [...left, ...pieces, ...right];
      checkContinuity(wider, scale);
      pieces = wider;
    } catch (error) {
      if (outer <= NEEDED || !(error instanceof InputError)) throw error;
      break;
    }
  }
  return pieces;
}
