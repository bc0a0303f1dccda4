import { ComputationError, InputError } from "../../../lib/errors.js";
import { formatNumber } from "../../../lib/format.js";
import { differentiate, joinPieces, type Piece, pieceValue } from "../../../lib/piecewise.js";
import { fitActivation } from "./fit.js";

/** A term jump · max(x − at, 0) of g. */
export interface Kink {
  at: number;
  jump: number;
}

/** What the Gaussian averages need to know of a function g. */
export interface Shape {
  value(x: number): number;
  slope(x: number): number;
  /** g'' without the δ functions of the kinks. */
  bend(x: number): number;
  kinks: Kink[];
  /** Where g is not analytic: the kinks, and jumps in higher derivatives. */
  breaks: number[];
  /** g is a polynomial between these. */
  edges: number[];
  /** The width of the narrowest curved piece: the scale of g's finest feature. Infinite if g is piecewise linear. */
  finest: number;
  /** g is known for |x| below this. */
  reach: number;
}

const MAX_BREAKS = 64;
const width = ({ from, to }: Piece): number => to - from;
const straight = ({ powers }: Piece): boolean => powers.length <= 2;

/** Whether the left piece, continued a little way, misses the right one. */
function breaksBetween(left: Piece, right: Piece): boolean {
  const x = right.from + 0.05 * Math.min(width(left), width(right));
  return Math.abs(pieceValue(left, x) - pieceValue(right, x)) > 1e4 * (left.tolerance + right.tolerance);
}

/** The jump in slope between two pieces, or 0 if the error of the fit could explain it. */
function slopeJump(left: Piece, right: Piece): number {
  const jump = pieceValue(differentiate(right), right.from) - pieceValue(differentiate(left), right.from);
  return Math.abs(jump) > 2e4 * (left.tolerance / width(left) + right.tolerance / width(right)) ? jump : 0;
}

/** Fits g and finds its kinks. An `InputError` gives the reason if g cannot be an activation. */
export function findShape(g: (x: number) => number): Shape {
  const pieces = fitActivation(g);
  const joints = pieces.slice(1).map((right, i) => ({ at: right.from + 0, left: pieces[i], right }));
  const kinks = joints.map(({ at, left, right }) => ({ at, jump: slopeJump(left, right) })).filter(({ jump }) => jump);
  const breaks = joints
    .filter(({ at, left, right }) => breaksBetween(left, right) || kinks.some((kink) => kink.at === at))
    .map(({ at }) => at);
  if (breaks.filter((at) => Math.abs(at) <= 32).length > MAX_BREAKS) {
    throw new InputError(`has more than ${MAX_BREAKS} kinks between x = -32 and 32`);
  }
  const slopes = pieces.map(differentiate);
  const ends = [pieces[0], pieces[pieces.length - 1]];
  const endless = ends.every((piece) => straight(piece) && width(piece) >= 16);
  return {
    value: joinPieces(pieces),
    slope: joinPieces(slopes),
    bend: joinPieces(slopes.map(differentiate)),
    kinks,
    breaks,
    edges: pieces.every(straight) ? breaks : joints.map(({ at }) => at),
    finest: Math.min(...pieces.filter((piece) => !straight(piece)).map(width)),
    reach: endless ? Number.POSITIVE_INFINITY : ends[1].to,
  };
}

export function tooWide(variance: number): ComputationError {
  return new ComputationError(
    `The activation grows or oscillates too much to be averaged at a squared norm of ${formatNumber(variance, 3)}.`,
  );
}

/** How many deviations, at least `least`, to integrate over so that (g's growth)^power e^(−z²/2) is as small as there. */
export function spanOf({ value, reach }: Shape, deviation: number, least: number, power: number): number {
  const size = (z: number): number =>
    Math.hypot(value(-deviation * z), value(deviation * z), value(0.7 * deviation * z));
  // Linear growth is allowed for in `least`.
  const usual = Math.max(size(1), size(2) / 2, size(least / 2) / least);
  for (let span = least; span < 36 && span * deviation <= reach; span += 0.5) {
    const growth = size(span) / (1.5 * least * usual);
    if (!(power * Math.log(growth) > (span * span - least * least) / 2)) return span;
  }
  throw tooWide(deviation ** 2);
}
