// The kernel of the fixed-set theory. Addresses and widths count words of 8 bytes, and a width is a multiple of 8.
// In a row, a word holds one double or, while floats are in use, two floats.
import { fillFloatNormals, fillNormals } from "../../../lib/random.as";
import { activateDoubles, activateFloats, activateLines } from "./activate.as";
import * as relabel from "./relabel.as";
import * as rows from "./rows.as";
import { fillSobol, takeShare } from "./sobol.as";

export { seed, uniform } from "../../../lib/random.as";
export { solveLower, solveUpper } from "./triangles.as";

let floats = false;

export function useFloats(wanted: bool): void {
  floats = wanted;
}

export function drawNormals(out: usize, width: usize): void {
  if (floats) fillFloatNormals(8 * out, 2 * width);
  else fillNormals(8 * out, width);
}

export function drawSobol(out: usize, width: usize, directions: usize, quantiles: usize, shift: u32, index: u32): void {
  if (floats) fillSobol<f32>(8 * out, 8 * width, 8 * directions, 8 * quantiles, shift, index);
  else fillSobol<f64>(8 * out, 8 * width, 8 * directions, 8 * quantiles, shift, index);
}

export function drawShare(out: usize, sums: usize, length: f64, left: f64, width: usize): void {
  drawNormals(out, width);
  if (floats) takeShare<f32>(8 * out, 8 * sums, length, left, 8 * width);
  else takeShare<f64>(8 * out, 8 * sums, length, left, 8 * width);
}

export function activate(table: usize, x: usize, values: usize, slopes: usize, width: usize): bool {
  if (floats) return activateFloats(8 * table, 8 * x, 8 * values, 8 * slopes, 8 * width);
  return activateDoubles(8 * table, 8 * x, 8 * values, 8 * slopes, 8 * width);
}

export function bend(left: f64, right: f64, x: usize, values: usize, slopes: usize, width: usize): void {
  if (floats) activateLines<f32>(left, right, 8 * x, 8 * values, 8 * slopes, 8 * width);
  else activateLines<f64>(left, right, 8 * x, 8 * values, 8 * slopes, 8 * width);
}

export function clear(out: usize, width: usize): void {
  rows.clear(8 * out, 8 * width);
}

/** Brings words into the cache by reading each of its lines in order, ahead of work that would wait for each. */
export function fetch(from: usize, count: usize): u32 {
  let read: u32 = 0;
  for (let at = from * 8, end = at + count * 8; at < end; at += 64) read |= load<u32>(at);
  return read;
}

export function dot(a: usize, b: usize, width: usize): f64 {
  return floats ? rows.dot<f32>(8 * a, 8 * b, 8 * width) : rows.dot<f64>(8 * a, 8 * b, 8 * width);
}

/** out += factor · a. */
export function addScaled(out: usize, factor: f64, a: usize, width: usize): void {
  if (floats) rows.addScaled<f32>(8 * out, 8 * out, factor, 8 * a, 8 * width);
  else rows.addScaled<f64>(8 * out, 8 * out, factor, 8 * a, 8 * width);
}

/** out = base + factor · a. */
export function setSum(out: usize, base: usize, factor: f64, a: usize, width: usize): void {
  if (floats) rows.addScaled<f32>(8 * out, 8 * base, factor, 8 * a, 8 * width);
  else rows.addScaled<f64>(8 * out, 8 * base, factor, 8 * a, 8 * width);
}

export function moveInto(out: usize, from: usize, width: usize): void {
  if (floats) rows.moveInto<f32>(8 * out, 8 * from, 8 * width);
  else rows.moveInto<f64>(8 * out, 8 * from, 8 * width);
}

/** out = factor · a · b, entry by entry. */
export function multiply(out: usize, factor: f64, a: usize, b: usize, width: usize): void {
  if (floats) rows.multiply<f32>(8 * out, factor, 8 * a, 8 * b, 8 * width);
  else rows.multiply<f64>(8 * out, factor, 8 * a, 8 * b, 8 * width);
}

/** out += Σ_j weights_j from_j. */
export function combine(out: usize, weights: usize, from: usize, count: usize, width: usize): void {
  if (floats) rows.combine<f32>(8 * out, 8 * weights, 8 * from, count, 8 * width);
  else rows.combine<f64>(8 * out, 8 * weights, 8 * from, count, 8 * width);
}

/** out_j = vector · onto_j. */
export function project(out: usize, vector: usize, onto: usize, count: usize, width: usize): void {
  if (floats) rows.project<f32>(8 * out, 8 * vector, 8 * onto, count, 8 * width);
  else rows.project<f64>(8 * out, 8 * vector, 8 * onto, count, 8 * width);
}

export function stretch(weights: usize, z: usize, a: f64, b: f64, count: usize, width: usize): void {
  if (floats) relabel.stretch<f32>(8 * weights, 8 * z, a, b, count, 8 * width);
  else relabel.stretch<f64>(8 * weights, 8 * z, a, b, count, 8 * width);
}

export function weigh(
  total: usize,
  mean: usize,
  z: usize,
  delta: usize,
  pull: usize,
  count: usize,
  width: usize,
): void {
  if (floats) relabel.weigh<f32>(8 * total, 8 * mean, 8 * z, 8 * delta, 8 * pull, count, 8 * width);
  else relabel.weigh<f64>(8 * total, 8 * mean, 8 * z, 8 * delta, 8 * pull, count, 8 * width);
}

export function normalize(total: usize, mean: usize, count: usize, width: usize): void {
  if (floats) relabel.normalize<f32>(8 * total, 8 * mean, count, 8 * width);
  else relabel.normalize<f64>(8 * total, 8 * mean, count, 8 * width);
}

/** out_i = Σ_j A_ij from_j, for a matrix A of `height` × `count`. */
export function transform(out: usize, A: usize, height: usize, from: usize, count: usize, width: usize): void {
  for (const end = out + height * width; out < end; out += width, A += count) {
    if (floats) rows.mix<f32>(8 * out, 8 * A, 8 * from, count, 8 * width);
    else rows.mix<f64>(8 * out, 8 * A, 8 * from, count, 8 * width);
  }
}
