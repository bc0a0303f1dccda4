import { cached } from "../../../lib/cache.js";
import type { Piece } from "../../../lib/piecewise.js";
import { type Break, type Shape, shapeFrom } from "./shape.js";

/** Σ_j jumps[j − 1] max(x − at, 0)^j/j!. */
export interface Ramp {
  at: number;
  jumps: number[];
}

/** An activation as the ramps of its breaks, which have closed forms, and a smooth rest. */
export interface Split {
  whole: Shape;
  ramps: Ramp[];
  rest: Shape;
}

function rampOf({ at, jump, bendJump, higherJumps }: Break, order: number): Ramp {
  const jumps = [jump, bendJump, ...higherJumps].slice(0, order);
  return { at, jumps: jumps.slice(0, jumps.findLastIndex(Boolean) + 1) };
}

/** The nth derivative of a ramp with these `jumps`, at a `distance` beyond its start. */
function derivativeOf(jumps: readonly number[], n: number, distance: number): number {
  let derivative = 0;
  for (let j = jumps.length; j >= n; j--) derivative = (j ? jumps[j - 1] : 0) + (derivative * distance) / (j - n + 1);
  return derivative;
}

function lessRamps(piece: Piece, ramps: readonly Ramp[]): Piece {
  const [powers, half] = [[...piece.powers], (piece.to - piece.from) / 2];
  for (const { at, jumps } of ramps.filter((ramp) => ramp.at <= piece.from)) {
    const distance = piece.from + half - at;
    // Taylor's series about the middle of the piece.
    for (let n = 0, scale = 1; n <= jumps.length; n++, scale *= half / n)
      powers[n] = (powers[n] ?? 0) - scale * derivativeOf(jumps, n, distance);
  }
  return { ...piece, powers };
}

function split(whole: Shape, breaks: readonly Break[], order: number): Split {
  const ramps = breaks.map((point) => rampOf(point, order)).filter(({ jumps }) => jumps.length);
  if (!ramps.length) return { whole, ramps, rest: whole };
  const pieces = whole.pieces.map((piece) => lessRamps(piece, ramps));
  const left = whole.breaks.map((point) => (breaks.includes(point) ? { ...point, jump: 0, bendJump: 0 } : point));
  return { whole, ramps, rest: shapeFrom(pieces, left, whole) };
}

const splitsOf = cached(16, (whole: Shape) =>
  cached(16, (key: string) => {
    const [order, ...places] = key.split(",").map(Number);
    const breaks = places.map((place) => whole.breaks[place]);
    return split(whole, breaks, order);
  }),
);

/** Takes the jumps in the first `order` derivatives out of g, at the breaks that are `wanted`. */
export function splitAt(whole: Shape, wanted: (point: Break) => boolean, order: number): Split {
  const places = whole.breaks.flatMap((point, place) => (wanted(point) ? [place] : []));
  return splitsOf(whole)([order, ...places].join());
}
