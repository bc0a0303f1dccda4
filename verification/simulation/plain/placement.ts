// Vectors that have a run's starting overlaps.
import { matrix, tabulate } from "../../../lib/arrays.js";
import type { Random } from "../../../lib/random.js";
import type { Model } from "../../../theory/model/model.js";
import type { Overlaps } from "../../../theory/model/overlaps.js";
import { coordinates, type Setting } from "../learner.js";
import { isPool } from "../parts.js";
import { Space } from "./space.js";
import { addTo, orthonormalize, pad, scale, type Vector } from "./vectors.js";

/** The pieces in one space of `count` orthonormal directions, which each have the space's share of their square there. */
function evenFrame(space: Space, count: number): Vector[] {
  // The axes of a pool differ, so none of them is preferred.
  const frame = isPool(space.part)
    ? orthonormalize(space.normalVectors(count))
    : matrix(count, count, (a, b) => Number(a === b));
  for (const direction of frame) scale(direction, Math.sqrt(space.part.share));
  return frame;
}

/** The same frames, in which the directions after the teachers' M are uniformly random in all N dimensions. */
function withRandomStudents(spaces: readonly Space[], frames: readonly Vector[][], { K, M }: Model): Vector[][] {
  const pieces = spaces.map((space, j) => [...frames[j].slice(0, M), ...space.normalVectors(K)]);
  const whole = tabulate(M + K, (a) => spaces.flatMap((space, j) => pad(pieces[j][a], space.axes)));
  orthonormalize(whole.slice(M), whole.slice(0, M));
  return spaces.map((space) => whole.map((direction) => direction.splice(0, space.axes)));
}

/** Each part gets its share of every overlap, but that random students lie wherever chance puts them. */
export function placedSpaces(
  { model, parts, isRandom }: Setting,
  start: Overlaps,
  random: Random,
  isFull = false,
): Space[] {
  const spaces = parts.map((part) => new Space(part, model, random, isFull || isPool(part)));
  const even = spaces.map((space) => evenFrame(space, model.K + model.M));
  const frames = isRandom && spaces.length > 1 ? withRandomStudents(spaces, even, model) : even;
  const rows = coordinates(model, start);
  for (const [j, { vectors }] of spaces.entries()) {
    for (const [a, u] of vectors.entries()) {
      for (const [b, direction] of frames[j].entries()) addTo(u, rows[a][b], direction);
    }
  }
  return spaces;
}
