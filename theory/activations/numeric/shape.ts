import { linspace, maxAbs } from "../../../lib/arrays.js";
import { ComputationError, InputError } from "../../../lib/errors.js";
import { formatNumber } from "../../../lib/format.js";
import { differentiate, joinPieces, type Piece, Piecewise, pieceValue } from "../../../lib/piecewise.js";
import { fitActivation, goesOn, NEEDED, place } from "./fit.js";

/** A point where g' changes by `jump` and g'' by `bendJump`. */
export interface Break {
  at: number;
  jump: number;
  bendJump: number;
  /** The changes in the third and the fourth derivative. */
  higherJumps: number[];
  /** Whether any derivative beyond g' changes. */
  deep: boolean;
}

/** What the Gaussian averages need to know of a function g. */
export interface Shape {
  pieces: Piece[];
  curve: Pick<Piecewise, "at" | "addJet">;
  value(x: number): number;
  slope(x: number): number;
  /** g'' without the δ functions of the kinks. */
  bend(x: number): number;
  /** Where g is not analytic. */
  breaks: Break[];
  /** The breaks at which the slope jumps. */
  kinks: Break[];
  /** g is a polynomial between these. */
  edges: number[];
  /** The width of the narrowest curved piece: the scale of g's finest feature. Infinite if g is piecewise linear. */
  finest: number;
  /** g is known for |x| below this. */
  reach: number;
  /** The size of g where it first differs from zero. */
  scale: number;
}

/** The cost of an average grows as the square of their number. */
const MAX_BREAKS = 64;
/** The fit's error in g and its derivatives is below this many times its tolerance over the width to that power. */
const MARGINS = [1e4, 2e4, 1e7, 1e8, 1e9];
/**
 * Averages sum over pairs of kinks, so those closer than `CROWDED` cancel, and leave a rounding of 1e-16 times the square
 * of their jumps. With jumps of `SHARPEST_TURN` times the size of g, that is 1e-8.
 */
const CROWDED = 0.01;
const SHARPEST_TURN = 1e4;
/** How far into the next piece one is continued, as a share of the narrower's width. */
const CONTINUATION = 0.05;
const width = ({ from, to }: Piece): number => to - from;
const straight = ({ powers }: Piece): boolean => powers.length <= 2;

/** The break between two pieces, if the error of the fit cannot explain how they differ. */
function breakBetween(left: Piece, right: Piece): Break[] {
  const at = right.from + 0;
  const gap = (first: Piece, second: Piece): number => pieceValue(second, at) - pieceValue(first, at);
  const beyondRounding = (difference: number, order: number): number => {
    const rounding = left.tolerance / width(left) ** order + right.tolerance / width(right) ** order;
    return Math.abs(difference) > MARGINS[order] * rounding ? difference : 0;
  };
  let [before, after] = [left, right];
  const [jump, bendJump, ...higherJumps] = [1, 2, 3, 4].map((order) => {
    [before, after] = [before, after].map(differentiate);
    return beyondRounding(gap(before, after), order);
  });
  // A jump in a higher derivative shows when the left piece is continued a little way.
  const step = CONTINUATION * Math.min(width(left), width(right));
  const drift = pieceValue(right, at + step) - pieceValue(left, at + step) - jump * step;
  const deep = Boolean(bendJump || beyondRounding(drift, 0));
  return jump || deep ? [{ at, jump, bendJump, higherJumps: deep ? higherJumps : [], deep }] : [];
}

export function shapeFrom(pieces: Piece[], breaks: Break[], { reach, scale }: Pick<Shape, "reach" | "scale">): Shape {
  const slopes = pieces.map(differentiate);
  const curve = new Piecewise(pieces);
  return {
    ...{ pieces, curve, breaks, reach, scale },
    value: (x) => curve.at(x),
    slope: joinPieces(slopes),
    bend: joinPieces(slopes.map(differentiate)),
    kinks: breaks.filter(({ jump }) => jump),
    edges: pieces.every(straight) ? breaks.map(({ at }) => at) : pieces.slice(1).map(({ from }) => from),
    finest: Math.min(...pieces.filter((piece) => !straight(piece)).map(width)),
  };
}

/** Fits g and finds its breaks. An `InputError` gives the reason if g cannot be an activation. */
export function findShape(g: (x: number) => number, probes: Float64Array = new Float64Array(0)): Shape {
  const pieces = fitActivation(g, probes);
  const breaks = pieces.slice(1).flatMap((right, i) => breakBetween(pieces[i], right));
  if (breaks.filter(({ at }) => Math.abs(at) <= NEEDED).length > MAX_BREAKS) {
    throw new InputError(`has more than ${MAX_BREAKS} kinks between x = ${-NEEDED} and ${NEEDED}`);
  }
  const ends = [pieces[0], pieces[pieces.length - 1]];
  const endless = ends.every((piece) => straight(piece) && width(piece) >= NEEDED / 2) && goesOn(g, pieces, probes);
  const sizes = [2, 4, 8, 16, 32].map((end) => maxAbs(linspace(-end, end, 33).map((x) => g(x))));
  const scale = sizes.find((size) => size > 0) ?? 0;
  const crowded = breaks.filter(({ at }, i) => breaks[i + 1]?.at - at < CROWDED);
  const sharp = crowded.find(({ jump }) => Math.abs(jump) > SHARPEST_TURN * scale);
  if (sharp) throw new InputError(`has kinks too sharp and too close together to be averaged at ${place(sharp.at)}`);
  return shapeFrom(pieces, breaks, { reach: endless ? Number.POSITIVE_INFINITY : ends[1].to, scale });
}

/** x ↦ g(x + bias). */
export function shifted(shape: Shape, bias: number): Shape {
  if (!bias) return shape;
  const { curve, slope, bend } = shape;
  const move = (point: Break): Break => ({ ...point, at: point.at - bias });
  const value = (x: number): number => curve.at(x + bias);
  return {
    ...shape,
    pieces: shape.pieces.map((piece) => ({ ...piece, from: piece.from - bias, to: piece.to - bias })),
    curve: { at: value, addJet: (x, weight, sums) => curve.addJet(x + bias, weight, sums) },
    value,
    slope: (x) => slope(x + bias),
    bend: (x) => bend(x + bias),
    breaks: shape.breaks.map(move),
    kinks: shape.kinks.map(move),
    edges: shape.edges.map((edge) => edge - bias),
    reach: shape.reach - Math.abs(bias),
  };
}

/** Beyond this many deviations the Gaussian weight underflows. */
export const WIDEST_SPAN = 36;

export function tooWide(variance: number): ComputationError {
  return new ComputationError(
    `The activation grows or oscillates too much to be averaged at a squared norm of ${formatNumber(variance, 2)}.`,
  );
}

/** How many deviations, at least `least`, to integrate over so that (g's growth)^power e^(−z²/2) is as small as there. */
export function spanOf({ value, reach, scale }: Shape, deviation: number, least: number, power: number): number {
  const size = (z: number): number =>
    Math.hypot(value(-deviation * z), value(deviation * z), value(0.7 * deviation * z));
  // Linear growth is allowed for in `least`.
  const usual = Math.max(size(1), size(2) / 2, size(least / 2) / least, 0.1 * scale);
  for (let span = least; span < WIDEST_SPAN && span * deviation <= reach; span += 0.5) {
    const growth = size(span) / (1.5 * least * usual);
    if (!(power * Math.log(growth) > (span * span - least * least) / 2)) return span;
  }
  throw tooWide(deviation ** 2);
}
